"""How strongly documents lean to any topic, also where the model puts each in one cluster."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from twcore.analysis import shares
from twcore.analysis.arrays import ratio, unit_rows
from twcore.analysis.documents import document_vectors
from twcore.errors import MissingInputError
from twcore.schema import Array, TopicData, dense, invariant

_EMBEDDINGS, _STORED, _WORDS = (
    "Cosine to the topic's mean embedding",
    "Stored probability",
    "Cosine to the topic's words",
)


def measure(data: TopicData) -> str:
    """What ``affinities`` gives for this model."""
    shares.require_documents(data)
    if not data.clustering:
        return "Score" if data.signed_documents else "Share of the document"
    if data.embeddings is not None:
        return _EMBEDDINGS
    if data.counts is not None:
        return _WORDS
    if data.original.document_topic is not None:
        return _STORED
    raise MissingInputError(
        "This model only says which cluster each document is in. Add the corpus's texts or "
        "embeddings to see how near a document is to other topics."
    )


def is_share(data: TopicData) -> bool:
    return measure(data) == _STORED if data.clustering else not data.signed_documents


def affinities(data: TopicData, documents: Array, rows: Array) -> Array:
    """(documents, rows) Θ or, for a clustering model, the best stand-in that it offers."""
    basis = measure(data)
    if basis == _EMBEDDINGS:
        return np.asarray(document_vectors(data)[documents] @ _centres(data)[rows].T)
    if basis == _STORED:
        assert data.original.document_topic is not None
        stored = np.nan_to_num(dense(data.original.document_topic[documents]))
        return (shares.pooled(stored, data.merging.rows) if data.merging else stored)[:, rows]
    if basis == _WORDS:
        counts = sparse.csr_array(data.counts)[documents].astype(float)
        lengths = np.sqrt(counts.multiply(counts).sum(axis=1))
        return ratio(counts @ unit_rows(shares.term_mass(data)[rows]).T, lengths[:, None])
    theta = shares.theta(data)
    return (
        theta[:, rows][documents]
        if len(documents) > len(theta) / 4
        else theta[np.ix_(documents, rows)]
    )


@invariant
def _centres(data: TopicData) -> Array:
    assert data.embeddings is not None
    return unit_rows(shares.theta(data).T @ data.embeddings).astype(np.float32)
