"""The topics of texts that the model has no stored rows for."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from twcore import registry
from twcore.analysis.arrays import normalised, ratio
from twcore.analysis.shares import as_shares, phi
from twcore.schema import Array, Matrix, TopicData

_ROUNDS = 30
_CELLS_PER_CHUNK = 2_000_000


def has_own_inference(data: TopicData) -> bool:
    return registry.inferrer(data) is not None


def gives_scores(data: TopicData) -> bool:
    """Whether ``mixtures`` are signed scores and not shares."""
    return data.signed_documents if has_own_inference(data) else data.signed_terms


def mixtures(data: TopicData, counts: Matrix) -> Array:
    """Rows of Θ for new counts: by the model's own inference if it is at hand, else estimated."""
    adapter = registry.inferrer(data)
    if adapter is None:
        return estimate(data, counts)
    shares = as_shares(data, adapter.infer(data, counts))
    shares[np.ravel(counts.sum(axis=1)) == 0] = 0
    return shares


def estimate(data: TopicData, counts: Matrix) -> Array:
    """(D, K) from φ alone: the mixture that makes the words likeliest, or a signed projection."""
    counts = sparse.csr_array(counts)
    if data.signed_terms:
        return np.asarray(counts @ phi(data).T)
    by_term = np.ascontiguousarray(phi(data).T)
    cells_per_document = max(1, counts.nnz * data.n_topics // max(1, counts.shape[0]))
    step = max(1, _CELLS_PER_CHUNK // cells_per_document)
    chunks = (counts[first : first + step] for first in range(0, counts.shape[0], step))
    return np.vstack([_fold_in(chunk, by_term) for chunk in chunks])


def _fold_in(counts: Matrix, by_term: Array) -> Array:
    """Expectation-maximisation with the topics held fixed."""
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    weights, surprise = by_term[counts.indices], counts.astype(float)
    shares = np.ones((counts.shape[0], by_term.shape[1]))
    for _ in range(_ROUNDS):
        surprise.data = ratio(counts.data, np.einsum("ij,ij->i", shares[rows], weights))
        shares = normalised(shares * (surprise @ by_term))
    return shares


def warm_up(data: TopicData) -> None:
    """Load the model's library ahead of the first text that needs it."""
    mixtures(data, sparse.eye_array(1, len(data.vocab), dtype=np.int32, format="csr"))
