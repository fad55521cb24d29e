"""Topic ids, weights and sizes on which other tools go wrong, through every interface.

The toy's documents have 4, 2, 5, 9 and 0 known words, so the last is unassigned.
"""

import numpy as np
import pandas as pd
import pytest
from gensim.corpora import Dictionary
from gensim.models import LdaModel

import twcore
from tests.odd_models import CORPUS, PHI, THETA, VOCAB
from twcore import figures
from twcore.analysis import hierarchy, maps

LENGTHS = np.array([4, 2, 5, 9, 0])


def numbers(table):
    return table.select_dtypes("number").astype(float)


@pytest.mark.parametrize("topics", [[1, 2, 3, 4], [-1, 5, 46, 52]])
def test_the_last_and_largest_topic_keeps_its_id(way, files, topics):
    opened = way(*files(topics=topics))
    table = opened.table("topics").set_index("topic")
    assert table["share"].idxmax() == topics[3]
    assert table["share"][topics[3]] == pytest.approx((0.6 * 5 + 9) / 20)
    assert table["words"][topics[2]] == "piano, dollar"
    assert opened.table("documents")["topic"][:4].tolist() == [topics[t] for t in (0, 1, 3, 3)]
    circles = figures.topic_map.parts(opened.data).table()
    assert circles["label"].str.startswith(f"{topics[3]} · dollar").sum() == 1


@pytest.mark.parametrize(("total", "assigned"), [(0.998, 1), (0.5, 0.5), (40, 1)])
def test_rows_of_any_total(way, files, total, assigned):
    shares = way(*files(theta=THETA * total)).table("topics")["share"]
    np.testing.assert_allclose(shares, assigned * LENGTHS @ THETA / 20)


def test_signed_weights_have_two_poles_and_no_shares(way, files):
    opened = way(*files(PHI - 0.15, THETA - 0.3))
    terms = opened.table("terms", top=1).query("topic == 0")
    assert terms["weight"].tolist() == pytest.approx([0.4, -0.15])
    np.testing.assert_allclose(numbers(opened.table("document-topics"))[:4], THETA[:4] - 0.3)


def test_gensim_gives_one_dense_answer(way, sample, pickled):
    corpus = sample.head(60)
    tokens = corpus["text"].str.lower().str.findall(r"\w\w+").tolist()
    words = Dictionary(tokens)
    model = LdaModel(list(map(words.doc2bow, tokens)), 3, words, random_state=0)
    one, two = (way(*pickled(model, corpus)).table("document-topics") for _ in range(2))
    pd.testing.assert_frame_equal(one, two)
    assert (numbers(one) > 0).all(axis=None)
    np.testing.assert_allclose(numbers(one).sum(axis=1), 1)


def test_texts_without_words_and_rows_without_weight_stay_unassigned(
    way, files, pickled, pipelines, sample
):
    corpus = sample.assign(text=["", None, "It is the.", *sample["text"][3:]])
    table = way(*pickled(pipelines["lda"], corpus)).table("documents")
    assert table["id"].tolist() == sample["id"].tolist()
    assert table["topic"][:4].isna().tolist() == [True, True, True, False]
    table = way(*files(theta=THETA * [[np.nan], [0], [1], [1], [1]])).table("documents")
    assert table["topic"].fillna(-9).tolist() == [-9, -9, 3, 3, -9]


def test_zeros_a_wordless_topic_and_a_smoothed_rare_word(way, files):
    phi = np.c_[PHI * [[0.9], [1], [0], [1]], [0.1, 0, 0, 0]]
    opened = way(*files(phi, vocab=[*VOCAB, "unused"]))
    for name in ("topics", "terms", "saliency", "diagnostics"):
        assert np.isfinite(numbers(opened.table(name))).all(axis=None), name
    bars = figures.term_bars.parts(opened.data, 0).table()
    assert "unused" in bars["label"].tolist()
    assert (bars["value"] <= bars["reference"] + 1e-12).all()


@pytest.mark.parametrize("count", [1, 2, 3])
def test_few_topics_documents_groups_and_terms(way, files, count):
    phi, theta = PHI[:count] + 0.01, np.full((3, count), 1 / count)
    opened = way(*files(phi, theta, CORPUS.head(3).assign(kind=["a", "a", "ab"[count > 1]])))
    assert len(opened.table("terms", top=30)) == count * len(VOCAB)
    np.testing.assert_allclose(opened.table("groups", by="kind")["share"], 1 / count)


def test_identical_topics_and_thousands_of_identical_documents(way, files):
    corpus = pd.DataFrame({"text": [" ".join(VOCAB)] * 3000})
    opened = way(*files(np.full((4, 7), 1 / 7), np.full((3000, 4), 0.25), corpus))
    for name in (maps.TOPICS, maps.WORDS, maps.DOCUMENTS):
        assert np.isfinite(maps.layout(opened.data, name)).all()
    assert sorted(hierarchy.tree(opened.data).leaves) == [0, 1, 2, 3]
    assert opened.table("themes", count=1)["share"].tolist() == pytest.approx([1])


@pytest.mark.parametrize(
    ("topics", "terms", "documents", "words"),
    [(1000, 30, 40, 30), (2, 500_000, 4, 30), (3, 30, 1, 200_000), (3, 30, 5000, 30)],
    ids=["topics", "terms", "a book", "groups"],
)
@pytest.mark.filterwarnings("ignore::twcore.TopicloomWarning")
def test_each_size_on_its_own(way, tmp_path, topics, terms, documents, words):
    random, vocab = np.random.default_rng(0), [f"w{number}" for number in range(terms)]
    phi = random.dirichlet(np.where(np.arange(terms) < 30, 5, 1e-5), topics)
    theta = random.dirichlet(np.ones(topics), documents)
    texts = [
        " ".join(random.choice(vocab[:30], words, p=(p := row @ phi[:, :30]) / p.sum()))
        for row in theta
    ]
    corpus = pd.DataFrame({"text": texts, "group": [f"g{row}" for row in range(documents)]})
    parts = {"topic_term": phi, "vocab": vocab, "document_topic": theta, "corpus": corpus}
    twcore.save(twcore.from_matrices(**parts), tmp_path / "m.loom")
    opened = way(tmp_path / "m.loom")
    np.testing.assert_allclose(opened.table("topics")["share"], theta.mean(axis=0))
    np.testing.assert_allclose(opened.table("groups", by="group")["share"], theta.ravel())
