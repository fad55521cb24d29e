"""Relevance, saliency and FREX."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import twcore
from tests.odd_models import ODD_MODELS, toy
from twcore import TopicloomError, figures, tables


def of_counts(counts, vocab=None):
    """A model whose topics have exactly these tokens."""
    return twcore.from_matrices(
        topic_term=counts,
        vocab=vocab or [f"w{column}" for column in range(counts.shape[1])],
        document_topic=np.eye(len(counts)),
        document_lengths=counts.sum(axis=1),
    )


def test_saliency_equals_the_table_in_mabeys_talk():
    counts = np.array([[10, 10, 50], [20, 40, 20], [1, 1, 30], [50, 5, 10]]).T
    table = tables.saliency(of_counts(counts, ["game", "apple", "angry birds", "python"]))
    assert table.round(2).to_numpy().tolist() == [
        ["python", 0.26, 0.41, 0.11, 65],
        ["angry birds", 0.13, 0.56, 0.07, 32],
        ["apple", 0.32, 0.18, 0.06, 80],
        ["game", 0.28, 0.15, 0.04, 70],
    ]


@given(arrays(int, (3, 8), elements=st.integers(1, 60)), st.floats(0, 1))
def test_relevance_follows_its_formula_and_no_part_exceeds_its_whole(counts, weight):
    data, phi = of_counts(counts), counts / counts.sum(axis=1, keepdims=True)
    overall = counts.sum(axis=0) / counts.sum()
    scores = weight * np.log(phi[1]) + (1 - weight) * np.log(phi[1] / overall)
    bars = figures.term_bars.parts(data, 1, relevance=weight).datasets["rows"]
    columns = [int(term[1:]) for term in bars["label"]]
    assert (np.diff(scores[columns]) < 1e-9).all()
    np.testing.assert_allclose(bars["value"], counts[1, columns])
    np.testing.assert_allclose(bars["reference"], counts.sum(axis=0)[columns])


def test_frex_by_hand():
    # Ranks by weight are 4, 3, 2, 1 and by exclusivity 1, 3, 4, 2: means 1.6, 3, 2.67, 1.33.
    data = of_counts(np.array([[40, 30, 20, 10], [80, 9, 1, 10]]))
    assert tables.terms(data, ranking="frex")["term"][:4].tolist() == ["w1", "w2", "w0", "w3"]


@pytest.mark.parametrize(
    ("model", "options", "reason"),
    [
        (ODD_MODELS["signed"], {"relevance": 0.5}, "logarithms"),
        (ODD_MODELS["signed"], {"ranking": "frex"}, "signed weights"),
        (toy, {"ranking": "library"}, "ranks by weight"),
        (toy, {"relevance": float("nan")}, "between 0 and 1"),
    ],
)
def test_a_ranking_that_does_not_apply_says_why(model, options, reason):
    with pytest.raises(TopicloomError, match=reason):
        tables.terms(model(), **options)
