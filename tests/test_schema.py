import dataclasses
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import twcore
from tests.odd_models import CORPUS, PHI, THETA, VOCAB, toy
from twcore import Kind, TopicloomError, TopicloomWarning, tables
from twcore.errors import InvalidDataError
from twcore.schema import Hierarchy


def test_all_problems_are_reported_together():
    with pytest.raises(InvalidDataError) as caught:
        toy(vocab=VOCAB[:-1], document_topic=THETA[:, :3], topic_ids=[1, 1, 2, 3], corpus=None)
    assert set(caught.value.problems) == {
        "Some topic ids are repeated.",
        "The vocabulary has 6 terms, but topic_term has 7 columns.",
        "document_topic has 3 columns for 4 topics.",
    }


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"topic_term": PHI * np.nan}, "not finite"),
        ({"topic_term": PHI[0]}, "must be a matrix"),
        ({"topic_term": [["a"]]}, "numbers only"),
        ({"vocab": ["a"] * 7}, "repeats terms, such as 'a'"),
        ({"assignments": [0, 1, 2, 3, 9]}, r"do not exist: \[9\]"),
        ({"document_lengths": [1, 2]}, "document_topic has 5, document_lengths has 2"),
        ({"corpus": CORPUS.head(4)}, "has 5 documents, but the corpus has 4"),
        ({"vocab": set(VOCAB)}, "has no order"),
        ({"embeddings": [[1], [1, 2]]}, "same length"),
        ({"time": "kind"}, "holds no dates"),
        ({"document_kind": "odds"}, "must be one of"),
        ({"document_topic": THETA * 2, "document_kind": "probabilities"}, "more than 1"),
        ({"embeddings": np.ones((3, 2))}, "3 rows of embeddings for 5 documents"),
        ({"counts": np.full((5, 7), 0.5)}, "not TF-IDF"),
        (
            {"topic_term": PHI[:1], "topic_ids": [-1], "outlier_id": -1, "document_topic": None},
            "found no topics: every document is an outlier",
        ),
    ],
)
def test_bad_parts_are_named(changes, message):
    with pytest.raises(TopicloomError, match=message):
        toy(**changes)


def test_a_hierarchy_with_a_cycle_is_refused():
    with pytest.raises(InvalidDataError, match="before its parent"):
        dataclasses.replace(toy(), hierarchy=Hierarchy(np.array([4, 4, 5, 5, 5, 4])))


def test_the_fingerprint_follows_the_model_alone():
    # Stored names are found by this value, so it may never change.
    assert toy().fingerprint == "9b40f7817d4e4fdf1a1e4e229d4e6e6e"
    assert toy(corpus=None, topic_term=sparse.csr_array(PHI)).fingerprint == toy().fingerprint
    assert toy(topic_term=PHI[::-1]).fingerprint != toy().fingerprint
    assert toy(vocab=VOCAB[::-1]).fingerprint != toy().fingerprint


def test_the_users_arrays_are_copied():
    weights = PHI.copy()
    data = toy(topic_term=weights)
    weights[:] = 0
    assert data.topic_term.sum() == pytest.approx(4)


@pytest.mark.parametrize(
    ("total", "kind", "expected"),
    [(0.998, Kind.PROBABILITIES, 1), (0.5, Kind.PROBABILITIES, 0.5), (40, Kind.WEIGHTS, 1)],
)
def test_rows_of_any_total_are_accepted(total, kind, expected):
    data = toy(document_topic=THETA * total)
    assert data.document_kind == kind
    assert tables.topics(data)["share"].sum() == pytest.approx(expected)
    bars = twcore.figures.document_topics.parts(data, "b").datasets["rows"]
    leftover = bars.loc[bars["label"] == "Unassigned", "value"].sum()
    assert leftover == pytest.approx(1 - expected)


def test_bare_factors_of_an_nmf_give_the_adapters_shares(pipelines, prepared, sample):
    vectorizer, nmf = pipelines["nmf"]
    data = twcore.from_matrices(
        topic_term=nmf.components_,
        vocab=vectorizer.get_feature_names_out(),
        document_topic=pipelines["nmf"].transform(sample["text"]),
        corpus=sample,
    )
    assert data.document_kind == Kind.FACTORS
    np.testing.assert_allclose(
        tables.topics(data)["share"], tables.topics(prepared["nmf"])["share"]
    )


def test_a_samplers_counts_are_not_taken_for_factors():
    tokens = np.random.default_rng(0).poisson([[[1], [2], [5], [9]]], size=(5, 4, 7))
    by_document = tokens.sum(axis=2) + 0.1
    data = toy(topic_term=tokens.sum(axis=0) + 0.01, document_topic=by_document, corpus=None)
    shares = tables.document_topics(data).drop(columns="id")
    np.testing.assert_allclose(shares, by_document / by_document.sum(axis=1, keepdims=True))


def test_a_corpus_is_joined_by_id_and_its_embeddings_follow():
    order = [3, 0, 4, 2, 1]
    shuffled = CORPUS.iloc[order].reset_index(drop=True)
    data = toy(
        document_topic=THETA[:4],
        document_ids=CORPUS["id"][:4],
        corpus=shuffled,
        embeddings=np.c_[order],
    )
    assert data.texts.tolist() == CORPUS["text"][:4].tolist()
    assert data.embeddings.ravel().tolist() == [0, 1, 2, 3]
    with pytest.raises(TopicloomError, match="1 of the model's 5 documents, such as 'z'"):
        toy(document_ids=["007", "b", "c", "d", "z"])


def test_a_corpus_in_another_order_is_noticed(prepared, sample):
    for model in prepared.values():
        parts = {name: getattr(model, name) for name in ("topic_term", "vocab", "document_topic")}
        assert twcore.from_matrices(**parts, corpus=sample).warnings == ()
        with pytest.warns(TopicloomWarning, match="another order"):
            twcore.from_matrices(**parts, corpus=sample.sample(frac=1, random_state=1))
        slipped = sample.iloc[[*range(400), *range(401, 600), 400]]
        with pytest.warns(TopicloomWarning, match="another order"):
            wrong = twcore.from_matrices(**parts, corpus=slipped)
        mended = twcore.prepare(wrong, sample)
        assert mended.warnings == ()
        assert (mended.counts != model.counts).nnz == 0


def test_labels_decide_the_order_of_terms_and_topics():
    columns = {term: VOCAB.index(term) for term in sorted(VOCAB)}
    assert toy(vocab=columns).vocab == toy(vocab=dict(enumerate(VOCAB))).vocab == tuple(VOCAB)
    terms = pd.DataFrame(PHI, [1, 2, 3, 4], VOCAB).iloc[:, ::-1]
    data = toy(
        topic_term=terms, document_topic=pd.DataFrame(THETA, columns=terms.index).iloc[:, ::-1]
    )
    assert data.topic_ids.tolist() == [1, 2, 3, 4]
    assert tables.topics(data)["share"].equals(tables.topics(toy())["share"])
    counts = pd.DataFrame(toy().counts.toarray(), columns=VOCAB).iloc[:, ::-1]
    assert (toy(counts=counts).counts != toy().counts).nnz == 0


def test_a_missing_list_of_tokens_is_an_unassigned_document():
    data = toy(tokens=[None, np.nan, ["piano"], ["dollar"], ["ball"]])
    assert tables.documents(data)["topic"].isna().tolist() == [True, True, False, False, False]


def test_repeated_ids_are_kept_and_reported():
    with pytest.warns(TopicloomWarning, match="1 documents repeat an earlier id, such as 'b'"):
        data = toy(corpus=CORPUS.assign(id=list("abbcd")))
    assert tables.documents(data)["id"].tolist() == list("abbcd")


@pytest.mark.filterwarnings("ignore::twcore.TopicloomWarning")
def test_a_warning_outlasts_new_metadata():
    data = replace(toy(), warnings=("The tokenizer is lost.",))
    assert twcore.prepare(data, CORPUS[["kind"]]).warnings == data.warnings
    assert twcore.prepare(data, CORPUS).warnings == ()
