"""From the model's own numbers to φ, Θ, each document's topic and each topic's importance."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from twcore.analysis.arrays import chunks, normalised, product, ratio
from twcore.analysis.selection import selected
from twcore.errors import MissingInputError
from twcore.schema import Array, Filter, Kind, Matrix, TopicData, dense, invariant, storable
from twcore.schema.checks import ROUNDING

_USUAL_TERMS = 50  # in a document
NO_TOPIC = -1  # a row number, not a topic id
MANY_DOCUMENTS = 100_000  # from here Θ is in single precision, and a bundle holds it ready


def require_documents(data: TopicData) -> None:
    if not data.n_documents:
        raise MissingInputError(
            "This model was opened without documents. Open it again with its corpus, on the "
            "Upload page or with --corpus FILE."
        )


@invariant
def phi(data: TopicData) -> Array:
    """(K, V) each topic's share of each term; the loadings as they are if they are signed."""
    weights = dense(data.topic_term)
    return weights if data.signed_terms else normalised(weights)


@invariant
def term_mass(data: TopicData) -> Array:
    """(K, V) φ for measures that need a distribution: squared loadings, if those are signed."""
    return normalised(phi(data) ** 2) if data.signed_terms else phi(data)


@invariant
def real_topics(data: TopicData) -> Array:
    """The rows of all topics but the outliers'."""
    return np.flatnonzero(data.topic_ids != data.outlier_id)


def as_shares(data: TopicData, raw: Matrix, kind: Kind) -> Array:
    """Rows of the model's own document-topic numbers as rows of Θ. A row with a NaN becomes 0."""
    values = dense(raw)
    values = np.where(np.isnan(values).any(axis=1, keepdims=True), 0.0, values)
    if kind == Kind.SCORES:
        return values
    if kind == Kind.FACTORS:
        values *= np.ravel(data.topic_term.sum(axis=1, dtype=np.float64))
    totals = values.sum(axis=1, keepdims=True)
    if kind == Kind.PROBABILITIES:  # what a row really lacks stays unassigned
        totals[totals < 1 - ROUNDING] = 1
    return ratio(values, totals)


def pooled(values: Array, rows: Array) -> Array:
    """The last axis of ``values`` summed into the merged topics that ``rows`` assigns it to."""
    return values @ sparse.csr_array((np.ones(len(rows)), (np.arange(len(rows)), rows)))


@storable("lengths")
def lengths(data: TopicData) -> Array:
    """(D,) |d|: the vocabulary tokens in each document, or 1 where that is unknown."""
    if data.document_lengths is not None:
        return dense(data.document_lengths)
    if data.counts is not None and lengths_known(data):
        parts = chunks(data.counts.shape[0], _USUAL_TERMS)
        return np.concatenate(
            [np.ravel(data.counts[p].sum(axis=1, dtype=float)) for p in parts] or [np.zeros(0)]
        )
    return np.ones(data.n_documents)


def lengths_known(data: TopicData) -> bool:
    """Counts of a model's top terms alone say little about how long a text is."""
    is_counted = data.counts is not None and not data.partial_terms
    return is_counted or data.document_lengths is not None


@storable("theta")
def theta(data: TopicData) -> Array:
    """(D, K) Θ. The row of an unassigned document is all 0."""
    require_documents(data)
    precision = np.float32 if data.n_documents >= MANY_DOCUMENTS else np.float64
    shares = np.empty((data.n_documents, data.n_topics), dtype=precision)
    for part in chunks(*shares.shape):
        if data.clustering:
            shares[part] = np.asarray(data.assignments)[part, None] == data.topic_ids
        else:
            assert data.document_topic is not None
            shares[part] = as_shares(data, data.document_topic[part], data.document_kind)
    if not data.clustering:
        shares[lengths(data) == 0] = 0  # LDA would call an empty text an even mix of all topics
    return shares


@storable("document topics")
def document_topics(data: TopicData) -> Array:
    """(D,) the row of each document's topic, or NO_TOPIC."""
    require_documents(data)
    rows = np.empty(data.n_documents, dtype=np.int64)
    for part in chunks(data.n_documents, data.n_topics):
        if data.assignments is None:
            weights = np.abs(theta(data)[part])
        else:
            weights = data.assignments[part, None] == data.topic_ids
        rows[part] = np.where(weights.any(axis=1), weights.argmax(axis=1), NO_TOPIC)
    return rows


@invariant
def included(data: TopicData, where: Filter | None) -> Array:
    """(D,) the documents that count: those that pass the filter and have a topic."""
    return np.asarray(selected(data, where) & (document_topics(data) != NO_TOPIC))


def document_counts(data: TopicData, where: Filter | None) -> tuple[int, int]:
    """How many documents pass the filter, and how many of those have no topic."""
    passing = int(selected(data, where).sum())
    return passing, passing - int(included(data, where).sum())


@invariant
def importance(data: TopicData, where: Filter | None) -> Array:
    """(K,) s_t = Σ_d |Θ_dt|·|d|."""
    return _total(data, lengths(data) * included(data, where), data.signed_documents)


def _total(data: TopicData, weights: Array, is_absolute: bool = False) -> Array:
    """(K,) Σ_d weight_d·Θ_dt."""
    total = np.zeros(data.n_topics)
    for part in chunks(data.n_documents, 20 * data.n_topics):  # small enough for the cache
        if weights[part].any():
            total += weights[part] @ (
                np.abs(theta(data)[part]) if is_absolute else theta(data)[part]
            )
    return total


@invariant
def topic_shares(data: TopicData, where: Filter | None) -> Array:
    """(K,) s_t over the total, which includes any probability that no topic took."""
    sizes = importance(data, where)
    total = sizes.sum() if data.signed_documents else lengths(data) @ included(data, where)
    return ratio(sizes, total)


@invariant
def topic_prior(data: TopicData, where: Filter | None) -> Array:
    """(K,) P(t), summing to 1. Without documents all topics weigh the same."""
    if data.merging is not None:
        return pooled(topic_prior(data.original, where), data.merging.rows)
    sizes = importance(data, where) if data.n_documents else np.zeros(data.n_topics)
    return normalised(sizes if sizes.any() else np.ones(data.n_topics))


def topic_weights(data: TopicData, row: int, pole: int = 1) -> Array:
    """(D,) how far each document counts for a topic: its share, or its score at one pole."""
    return (theta(data)[:, row] * pole).clip(0)


def summed(data: TopicData, weights: Matrix) -> Array:
    """(n, K) for sparse (n, D) weights of documents, the weighted sums of their rows of Θ."""
    return np.asarray(product(weights, theta(data)))


def mean_shares(data: TopicData, documents: Array) -> Array:
    """(K,) the mean of Θ over the documents of a (D,) mask, unassigned ones aside."""
    counted = documents & included(data, None)
    return ratio(_total(data, counted.astype(float)), float(counted.sum()))
