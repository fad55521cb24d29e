"""What two matrices hold, for a model that does not say."""

from __future__ import annotations

import numpy as np

from twcore.schema.checks import ROUNDING
from twcore.schema.parts import Array, Kind, Matrix, stored_values

_MEANINGS = {
    Kind.WEIGHTS: "Document-topic rows were read as weights, and each is divided by its sum.",
    Kind.FACTORS: (
        "Neither matrix has a fixed scale, so they were read as the factors of a factorisation "
        "such as NMF. If they are not, divide each document's row by its sum first."
    ),
}


def guess_kinds(topic_term: Matrix, document_topic: Matrix | None) -> tuple[Kind, Kind, str]:
    """The kinds of both matrices, and a note on any choice that the user should know of."""
    if _has_negatives(topic_term):
        term_kind = Kind.SCORES
    else:
        is_distribution = (abs(_row_sums(topic_term) - 1) <= ROUNDING).all()
        term_kind = Kind.PROBABILITIES if is_distribution else Kind.WEIGHTS
    if document_topic is None:
        return term_kind, Kind.PROBABILITIES, ""
    kind = _document_kind(topic_term, term_kind, document_topic)
    if kind == Kind.PROBABILITIES and (_row_sums(document_topic) < 1 - ROUNDING).any():
        return term_kind, kind, "Some probabilities sum to less than 1; the rest is unassigned."
    return term_kind, kind, _MEANINGS.get(kind, "")


def _document_kind(topic_term: Matrix, term_kind: Kind, document_topic: Matrix) -> Kind:
    if _has_negatives(document_topic):
        return Kind.SCORES
    totals = _row_sums(document_topic)
    has_fixed_scale = not len(totals) or np.ptp(totals) <= 2 * ROUNDING * totals.max()
    if term_kind == Kind.WEIGHTS and not has_fixed_scale:
        return Kind.WEIGHTS if _count_the_same_tokens(topic_term, document_topic) else Kind.FACTORS
    return Kind.PROBABILITIES if (totals <= 1 + ROUNDING).all() else Kind.WEIGHTS


def _count_the_same_tokens(topic_term: Matrix, document_topic: Matrix) -> bool:
    """In a sampler's counts each topic has one total in both matrices, give or take its priors."""
    by_terms = np.ravel(topic_term.sum(axis=1))
    complete = np.flatnonzero(np.isfinite(document_topic.sum(axis=1)))
    by_documents = np.ravel(document_topic[complete].sum(axis=0))
    if by_terms.shape != by_documents.shape:
        return False
    is_whole = (
        not (stored_values(document_topic) % 1 > 0).any()
        and not (stored_values(topic_term) % 1).any()
    )
    return bool(is_whole or np.ptp(by_terms - by_documents) <= 0.1 * np.ptp(by_terms))


def _has_negatives(matrix: Matrix) -> bool:
    return bool((stored_values(matrix) < 0).any())


def _row_sums(matrix: Matrix) -> Array:
    """The sums of the rows that hold anything."""
    sums = np.ravel(matrix.sum(axis=1))
    return sums[sums > 0]
