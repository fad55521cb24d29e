"""Coherence against Gensim, flags on planted faults, outliers, pairs and the quiz."""

import numpy as np
import pandas as pd
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel

import twcore
from tests.odd_models import CORPUS, ODD_MODELS, PHI, toy
from twcore import figures, tables
from twcore.analysis import diagnostics, intrusion, pairs
from twcore.annotations import with_answer


@pytest.mark.parametrize("name", ["lda", "nmf", "lsa"])
def test_coherence_equals_gensims(name, prepared):
    data = prepared[name]
    texts = [[data.vocab[column] for column in row.indices] for row in data.counts.tocsr()]
    terms = tables.terms(data)
    topics = terms[terms["weight"] > 0].groupby("topic")["term"].agg(list).tolist()
    common = {"topics": topics, "dictionary": Dictionary(texts), "texts": texts, "processes": 1}
    table = tables.diagnostics(data)
    # A window longer than any text makes Gensim count whole documents.
    npmi = CoherenceModel(coherence="c_npmi", window_size=10_000, **common)
    np.testing.assert_allclose(table["npmi"], npmi.get_coherence_per_topic())
    umass = CoherenceModel(coherence="u_mass", **common)
    np.testing.assert_allclose(table["umass"], umass.get_coherence_per_topic())


def test_measures_by_hand_and_an_absent_word():
    table = tables.diagnostics(toy(corpus=CORPUS.replace("Soccer ball", "ball dollar")))
    # Topic 1 is left with ball (in 2 of 5 documents) and dollar (3), which meet in one.
    assert table["npmi"][1] == pytest.approx(np.log(0.2 / (0.4 * 0.6)) / -np.log(0.2))
    assert "1 of its top words never occur" in table["flags"][1]
    assert table["exclusivity"][2] == pytest.approx((1 + 0.1 / 0.8) / 2)
    assert table["word_dominance"].tolist() == pytest.approx([0.55, 0.4, 0.9, 0.5])
    assert diagnostics.diversity(toy()) == 7 / 11


def test_planted_faults_are_flagged_and_sound_topics_are_not(example):
    assert not diagnostics.flags(example)
    phi, vocab = np.array(example.topic_term), np.array(example.vocab)
    phi[0] = phi[1] * np.random.default_rng(0).uniform(0.9, 1.1, len(vocab))
    phi[2, phi[2].argmax()] *= 30
    phi[3] = np.isin(vocab, ["program", "treaty", "jobs", "vessels", "soviet", "indians"])
    theta = np.array(example.document_topic) * (np.arange(20) != 4)
    data = twcore.from_matrices(
        topic_term=phi, vocab=vocab, document_topic=theta, counts=example.counts
    )
    flags = tables.diagnostics(data)["flags"]
    reasons = ["same as topic 1", "same as topic 0", "One word", "chance", "No document has"]
    assert all(reason in flag for reason, flag in zip(reasons, flags, strict=False)), flags[:5]
    assert set(flags[5:]) == {""}


def test_outliers_lean_to_the_topic_of_their_words_or_embeddings():
    parts = {"topic_ids": [-1, 5, 46, 52], "outlier_id": -1, "assignments": [-1, 5, 46, 52, -1]}
    assert tables.outliers(toy(**parts))["nearest_topic"].tolist() == [5, pd.NA]
    vectors = np.array([[0, 3, 4], [1, 0, 0], [0, 1, 0], [0, 0, 1], [2, 0, 0.0]])
    table = tables.outliers(toy(**parts, embeddings=vectors))
    assert table["nearest_topic"].tolist() == [52, 5]
    assert table["affinity"].tolist() == pytest.approx([0.8, 1])


def test_correlations_equal_pandas_under_a_filter(example):
    whigs = twcore.Filter("party", ["Whig"])
    expected = tables.document_topics(example, where=whigs).drop(columns="id").corr()
    rows, square = pairs.correlated(example, whigs)
    np.testing.assert_allclose(square, np.asarray(expected)[np.ix_(rows, rows)])
    assert abs(np.diff(np.argsort(pairs.correlated(example, None)[0])[[9, 11]])) == 1
    with pytest.raises(twcore.TopicloomError, match="never occur together"):
        figures.topic_correlations(ODD_MODELS["clusters"]())


def test_two_topics_by_hand():
    data = toy(topic_term=np.vstack([PHI[:3], [0, 0.3, 0, 0, 0.1, 0.5, 0.1]]))
    rows = figures.topic_pair.parts(data, 1, 3).datasets["rows"]
    assert "|".join(rows["label"]) == "|soccer||ball||dollar|computer|recession"
    assert pairs.shared_documents(data, 2, 3, None).tolist() == [2]


def test_a_round_of_the_quiz_asks_everyone_about_each_topic_once(example):
    data, top = example, tables.terms(example, top=30).groupby("topic")["term"].agg(list)
    for number in range(20):
        question = intrusion.next_question(data, "A")
        own = top[int(question.topic)]
        assert set(question.words) == {*own[:5], question.intruder}
        assert question.intruder not in own
        answer = question.answered("A", question.intruder if number < 15 else own[0])
        data = data.overlay(annotations=with_answer(data, answer))
    assert tables.quiz(data)["topic"].nunique() == 20
    assert intrusion.next_question(data, "A").round == 2
    assert intrusion.next_question(data, "B") == intrusion.next_question(example, "A")
    assert intrusion.score_table(data, "participant")["precision"].tolist() == [0.75]
