"""Gensim's inference for many documents at once, dense and without its random start."""

from __future__ import annotations

import warnings

import numpy as np
from scipy import sparse

from twcore.schema import Array, Matrix, TopicData
from twcore_adapters.sklearn.estimators import MAX_ITERATIONS

_CELLS_PER_CHUNK = 400_000


def infer(data: TopicData, counts: Matrix) -> Array:
    assert data.inference is not None
    settings, arrays = data.inference.settings, data.inference.arrays
    values = sparse.csr_array(counts).astype(np.float64)
    if "idf" in arrays and counts.dtype.kind != "f":
        values.data *= arrays["idf"][values.indices]
        norms = np.sqrt(np.ravel(values.multiply(values).sum(axis=1))) * settings["unit_rows"]
        values.data /= np.repeat(np.where(norms > 0, norms, 1), np.diff(values.indptr))
    if settings["method"] == "projection":
        return values @ data.topic_term.T
    if settings["method"] == "least squares":
        rows = _least_squares(values, data.topic_term)
        totals = rows.sum(axis=1, keepdims=True)
        return rows / np.where(totals > 0, totals, 1) if settings["normalise"] else rows
    by_term = np.ascontiguousarray(arrays["terms"].T, dtype=np.float64)
    step = max(1, _CELLS_PER_CHUNK * values.shape[0] // max(1, values.nnz * data.n_topics))
    limits = min(settings["iterations"], MAX_ITERATIONS), settings["tolerance"], settings["floor"]
    chunks = (values[first : first + step] for first in range(0, values.shape[0], step))
    gamma = np.vstack([_variational(chunk, by_term, arrays["prior"], *limits) for chunk in chunks])
    return gamma / gamma.sum(axis=1, keepdims=True)


def _variational(
    counts: Matrix, by_term: Array, prior: Array, iterations: int, tolerance: float, floor: float
) -> Array:
    """LDA's γ (Hoffman, Blei and Bach, 2010). Each document stops when its own γ has settled."""
    from scipy.special import digamma

    gamma = np.ones((counts.shape[0], len(prior)))
    active, moving = np.arange(len(gamma)), np.ones(len(gamma), dtype=bool)
    terms, scaled = by_term[counts.indices], counts.copy()
    for _ in range(iterations):
        last = gamma[active]
        expected = np.exp(digamma(last) - digamma(last.sum(axis=1, keepdims=True)))
        by_token = np.repeat(expected, np.diff(counts.indptr), axis=0)
        scaled.data = counts.data / (np.einsum("ij,ij->i", by_token, terms) + floor)
        updated = prior + expected * (scaled @ by_term)
        gamma[active[moving]] = updated[moving]
        moving &= np.abs(updated - last).mean(axis=1) >= tolerance
        if not moving.any():
            break
        if moving.mean() < 0.7:  # dropping settled documents costs about one round
            counts, active, moving = counts[moving], active[moving], moving[moving]
            terms, scaled = by_term[counts.indices], counts.copy()
    return gamma


def _least_squares(values: Matrix, topics: Array) -> Array:
    from sklearn.decomposition import non_negative_factorization

    if not values.nnz:
        return np.zeros((values.shape[0], len(topics)))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        basis = np.ascontiguousarray(topics, dtype=np.float64)
        return non_negative_factorization(values, H=basis, update_H=False, tol=1e-6)[0]
