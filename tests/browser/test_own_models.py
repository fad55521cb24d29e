"""A user's own saved models, served from the command line."""

import http.client
import pickle
import socket
import warnings

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

import twcore
from scripts import browser as driver
from scripts.browser import chart, mark
from tests.browser.actions import go_to, name_box, part, select, visit
from tests.odd_models import MARKUP, with_markup

FIRST_UMAP_MILLISECONDS = 400_000


def test_lda_and_nmf_with_their_maps(page, home, paragraphs, tmp_path):
    paragraphs = paragraphs[::7].reset_index(drop=True)
    vectorizer = CountVectorizer(min_df=10, max_df=0.5, stop_words="english")
    counts = vectorizer.fit_transform(paragraphs["text"])
    models = {
        "lda": LatentDirichletAllocation(20, max_iter=2, random_state=0),
        "nmf": NMF(20, max_iter=30, random_state=0),
    }
    for name, model in models.items():
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            pipeline = make_pipeline(vectorizer, model.fit(counts))
        (tmp_path / f"{name}.pkl").write_bytes(pickle.dumps(pipeline))
    paragraphs[["id", "text", "party"]].to_csv(tmp_path / "corpus.csv", index=False)
    files = [tmp_path / f"{name}.pkl" for name in models]
    command = driver.serve_command(*files, "--corpus", tmp_path / "corpus.csv")

    with driver.running(command, home) as server:
        visit(page, f"{server.url}/documents")
        expect(page.get_by_text("A linear layout is shown while UMAP")).to_be_visible()
        expect(chart(page, "document-map").locator("canvas")).to_be_visible()
        expect(page.get_by_text("UMAP: near documents")).to_be_visible(
            timeout=FIRST_UMAP_MILLISECONDS
        )
        for name, model in models.items():
            go_to(page, "Topics")
            select(page, "model", name)
            mark(page, "topic-map", "19 · ").click()
            top = vectorizer.get_feature_names_out()[np.argsort(-model.components_[19])[:20]]
            expect(chart(page, "terms").locator("g.role-mark > text")).to_have_text(list(top))
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                theta = model.transform(counts) * (
                    model.components_.sum(axis=1) if name == "nmf" else 1
                )
            documents = ((theta.argmax(axis=1) == 19) & (counts.getnnz(axis=1) > 0)).sum()
            expect(page.get_by_text(f"the topic of {documents:,} documents")).to_be_visible()
            for title, drawn in [("Words", "word-topics"), ("Groups", "heat-map")]:
                go_to(page, title)
                expect(chart(page, drawn).locator("g.role-mark > path").first).to_be_attached()
        page.goto("about:blank")

    with driver.running(command, home) as server:
        visit(page, f"{server.url}/documents?model=lda")
        assert page.get_by_text("UMAP: near documents").is_visible()


@pytest.fixture(scope="module")
def marked_up(tmp_path_factory):
    folder = tmp_path_factory.mktemp("markup")
    twcore.save(with_markup(), folder / "markup.loom")
    with driver.running(driver.serve_command(folder / "markup.loom"), folder) as server:
        yield server


def test_markup_stays_text(page, marked_up):
    visit(page, f"{marked_up.url}/?topic=0")
    expect(name_box(page)).to_have_value(MARKUP)
    select(page, "by", "<img")
    for title in ("Topics", "Words", "Groups", "Documents"):
        go_to(page, title)
        assert page.locator("img, a[href*=':9/'], strong:text-is('b')").count() == 0
        assert page.evaluate("window.ran") is None
    expect(part(page, "text")).to_contain_text(MARKUP)


def test_serve_answers_on_loopback_only_and_to_its_own_name(marked_up):
    with socket.socket() as probe:  # another loopback address stands in for the network's
        assert probe.connect_ex(("127.0.0.2", marked_up.port)) != 0

    def handshake(host):
        connection = http.client.HTTPConnection("127.0.0.1", marked_up.port)
        headers = {
            "Host": host,
            "Origin": f"http://{host}",
            "Connection": "Upgrade",
            "Upgrade": "websocket",
        }
        headers |= {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ=="}
        connection.request("GET", "/_stcore/stream", headers=headers)
        return connection.getresponse().status

    assert handshake(f"localhost:{marked_up.port}") == 101
    assert handshake(f"elsewhere.example:{marked_up.port}") >= 400
