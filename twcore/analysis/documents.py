"""Finding documents: by topic, by id and by likeness."""

from __future__ import annotations

import numpy as np

from twcore.analysis import shares
from twcore.analysis.arrays import best, chunks, normalised, ratio, unit_rows
from twcore.analysis.selection import selected
from twcore.errors import TopicloomError
from twcore.schema import Array, Corpus, Filter, TopicData, dense, invariant

LEAST_SHARE = 0.05  # below this, a share is mostly a prior or a solver's residue
_DOUBTS = (0.02, 0.1, 0.2, 0.35, 0.6, 1.0)  # candidates for m, in median lengths
_TOP_DOCUMENTS, _CALIBRATION_CELLS = 10, 2_000_000


@invariant
def corpus_of(data: TopicData) -> Corpus:
    shares.require_documents(data)
    return Corpus.numbered(data.n_documents) if data.corpus is None else data.corpus


def rows_with_id(data: TopicData, document_id: str) -> Array:
    """Usually one row; several if the corpus repeats the id."""
    return np.flatnonzero((corpus_of(data).ids == document_id).to_numpy())


def document_row(data: TopicData, document: str | int) -> int:
    """The row of the first document with this id, or this row itself if it is a number."""
    rows = rows_with_id(data, document) if isinstance(document, str) else [document]
    if not len(rows) or not 0 <= rows[0] < data.n_documents:
        raise TopicloomError(f"There is no document {document!r}.")
    return int(rows[0])


@invariant
def evidence(data: TopicData) -> Array:
    """(D,) |d| / (|d| + m): near 1 for any text of fair length, and small for a few words.

    Ranking by share alone favours short texts in NMF, but not in LDA, whose prior already doubts
    them. So m is the candidate that makes the topics' top documents as long as the corpus's.
    """
    if data.merging is not None:  # so that a merge reorders no other topic's documents
        return evidence(data.original)
    sizes = shares.lengths(data)
    rows = np.flatnonzero(shares.included(data, None) & (sizes > 0))
    if not len(rows):
        return np.ones(len(sizes))
    rows = rows[:: 1 + len(rows) * data.n_topics // _CALIBRATION_CELLS]
    typical, top = np.median(sizes[rows]), min(_TOP_DOCUMENTS, len(rows))
    strengths = np.ascontiguousarray(np.abs(_strengths(data, rows)).T)

    def mismatch(doubt: float) -> float:
        scores = strengths * (sizes[rows] / (sizes[rows] + doubt * typical))
        winners = rows[np.argpartition(-scores, top - 1, axis=1)[:, :top]]
        return float(abs(np.log(np.median(sizes[winners]) / typical)))

    doubt = _DOUBTS[1] if data.clustering else min(_DOUBTS, key=mismatch)
    return np.asarray(sizes / (sizes + doubt * typical))


def _strengths(data: TopicData, rows: Array) -> Array:
    """Signed scores grow with length, so they are taken relative to the document's others."""
    weights = shares.theta(data)[rows]
    return unit_rows(weights) if data.signed_documents else weights


@invariant
def ranked_documents(data: TopicData, row: int, where: Filter | None, pole: int = 1) -> Array:
    """The topic's documents, by its share of each times the evidence of their length.

    They are those whose topic it is, and any other of which it makes up LEAST_SHARE.
    """
    weights = shares.topic_weights(data, row, pole)
    counts = (
        data.signed_documents | (weights >= LEAST_SHARE) | (shares.document_topics(data) == row)
    )
    members = np.flatnonzero(counts & (weights > 0) & shares.included(data, where))
    if data.clustering:
        scores = _typicality(data, row, members)
    elif data.signed_documents:
        scores = _strengths(data, members)[:, row] * pole
    else:
        scores = weights[members]
    return members[np.argsort(-scores * evidence(data)[members], kind="stable")]


def _typicality(data: TopicData, row: int, members: Array) -> Array:
    """How well each member fits its cluster, by the best sign that the model offers."""
    if data.embeddings is not None and len(members):
        vectors = document_vectors(data)[members]
        return np.asarray(vectors @ unit_rows(vectors.mean(axis=0))).clip(0)
    if data.counts is not None:
        counts = data.counts[members].astype(float)
        sizes = np.sqrt(np.ravel(counts.multiply(counts).sum(axis=1)))
        return np.asarray(counts @ shares.term_mass(data)[row] / np.maximum(sizes, 1))
    if data.assignment_strengths is not None:
        return dense(data.assignment_strengths)[members]
    return np.ones(len(members))


@invariant
def document_vectors(data: TopicData) -> Array:
    """(D, any) unit rows: the model's embeddings where it has them, else Θ.

    One-hot rows would put a whole cluster on one point, so its words' topics are added to each.
    """
    vectors = shares.theta(data) if data.embeddings is None else data.embeddings
    if data.embeddings is None and data.clustering and data.counts is not None:
        vectors = vectors + unit_rows(data.counts @ normalised(shares.term_mass(data).T))
    units = np.empty(vectors.shape, dtype=np.float32)
    for part in chunks(*vectors.shape):
        units[part] = unit_rows(vectors[part])
    return units


def similar_documents(
    data: TopicData, to: int | Array, where: Filter | None, count: int = 5
) -> tuple[Array, Array]:
    """Rows and cosines of the documents nearest to a document's row, or to a (K,) mixture."""
    if isinstance(to, np.ndarray):  # a pasted text has no embedding
        is_mixed = data.embeddings is None and data.clustering
        cosines = (
            document_vectors(data) @ unit_rows(to).astype(np.float32)
            if is_mixed
            else _cosines(data, to)
        )
    else:
        if data.embeddings is None and not data.clustering:
            cosines = _cosines(data, shares.theta(data)[to])
        else:
            cosines = document_vectors(data) @ document_vectors(data)[to]
        cosines[to] = -np.inf
    nearest = best(np.where(shares.included(data, where) & (cosines > 0), cosines, -np.inf), count)
    return nearest, cosines[nearest].clip(max=1)


def _cosines(data: TopicData, mixture: Array) -> Array:
    theta = shares.theta(data)
    return np.asarray(theta @ unit_rows(mixture).astype(theta.dtype) * _inverse_norms(data))


@invariant
def _inverse_norms(data: TopicData) -> Array:
    theta = shares.theta(data)
    return ratio(np.array(1.0), np.sqrt(np.einsum("ij,ij->i", theta, theta)))


@invariant
def unassigned_ids(data: TopicData, where: Filter | None, count: int) -> list[str]:
    rows = np.flatnonzero(selected(data, where) & ~shares.included(data, where))
    return list(corpus_of(data).ids.iloc[rows[:count]])
