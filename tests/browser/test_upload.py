"""From a visitor's own files to the Topics page."""

import pickle

import pytest
from playwright.sync_api import expect

import twcore
from scripts import browser as driver
from scripts.browser import chart
from tests.browser.actions import go_to, link, name_box, rename, select, visit
from tests.canary import Canary
from tests.odd_models import MARKUP

COMMANDS = {"serve": driver.serve_command(), "streamlit run": driver.streamlit_command()}


def drop(page, zone, files):
    page.locator("input[type=file]").nth(zone).set_input_files(files)


@pytest.mark.parametrize("start", COMMANDS)
def test_a_pickle_and_a_csv_open_and_stay_open(
    start, visitor, home, pipelines, prepared, sample, tmp_path
):
    (tmp_path / "my model.pkl").write_bytes(pickle.dumps(pipelines["nmf"]))
    sample.rename(columns={"text": "body"}).to_csv(tmp_path / "corpus.csv", index=False)
    topics, page = twcore.tables.topics(prepared["nmf"]), visitor()
    largest = topics.iloc[topics["documents"].argmax()]
    with driver.running(COMMANDS[start], home) as server:
        visit(page, f"{server.url}/upload")
        drop(page, 0, tmp_path / "my model.pkl")
        expect(page.get_by_text("scikit-learn NMF: 6 topics")).to_be_visible()
        drop(page, 1, tmp_path / "corpus.csv")
        expect(page.get_by_role("combobox", name="Text")).to_have_value("body")
        page.get_by_role("button", name="Open the model").click()
        expect(page.get_by_text("Most salient terms")).to_be_visible()
        driver.settle(page)
        select(page, "topic", f"{largest['topic']} · ")
        expect(page.get_by_text(f"{largest['share']:.1%} of the corpus · ")).to_be_visible()
        expect(chart(page, "topic-map").locator("text[aria-label]")).to_have_count(6)
        rename(page, "Mine")
        page.reload()
        expect(name_box(page)).to_have_value("Mine")
        address = page.url
        if start == "streamlit run":
            assert page.evaluate("localStorage['topicloom-visitor']") not in address
            visit(stranger := visitor(), address)
            expect(stranger.get_by_text("An upload opens only in the browser")).to_be_visible()
            assert link(stranger)["model"] == ["example"]
        page.goto("about:blank")
    with driver.running(COMMANDS[start], home, server.port):
        visit(page, address)
        expect(name_box(page)).to_have_value("Mine")
        go_to(page, "Upload")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the bundle").click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
        page.get_by_role("button", name="Remove").click()
        expect(page.get_by_role("combobox", name="Model")).to_have_value("State of the Union")
    assert not list(home.rglob("*.loom"))
    kept = twcore.tables.topics(twcore.load(tmp_path / "my-model.loom"))
    assert kept["name"][largest["topic"]] == "Mine"
    assert kept["share"].tolist() == topics["share"].tolist()


def test_a_bad_file_gets_a_message_and_a_folder_opens(page, home, tmp_path):
    canary = Canary(tmp_path / "ran")
    with driver.running(COMMANDS["streamlit run"], home) as server:
        visit(page, f"{server.url}/upload")
        name = MARKUP.replace("/", "").replace('"', "")
        drop(page, 0, {"name": name, "mimeType": "text/plain", "buffer": pickle.dumps(canary)})
        expect(page.get_by_text("not a whole, fitted model")).to_be_visible()
        expect(page.get_by_role("button", name="Open the model")).to_be_disabled()
        assert page.locator("img").count() == 0
        page.get_by_text("Browse for a folder").first.click()
        driver.settle(page)
        drop(page, 0, driver.ROOT / "tests" / "data" / "other_tools" / "mallet")
        expect(page.get_by_text("MALLET: 6 topics")).to_be_visible()
        page.get_by_role("button", name="Open the model").click()
        expect(page.get_by_text("400 of 400 documents")).to_be_visible()
    assert not canary.path.exists()
