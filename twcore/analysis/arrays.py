"""Array operations that stay finite on empty rows and break ties the same way every time."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from twcore.schema import Array


def ratio(numerator: Array, denominator: Array | float) -> Array:
    """The quotient, and 0 where the denominator is 0."""
    shape = np.broadcast_shapes(np.shape(numerator), np.shape(denominator))
    return np.divide(numerator, denominator, out=np.zeros(shape), where=denominator != 0)


def normalised(weights: Array) -> Array:
    """Rows that sum to 1, or to 0 if they hold nothing."""
    return ratio(weights, weights.sum(axis=-1, keepdims=True))


def unit_rows(vectors: Array) -> Array:
    """Rows of length 1 (or 0), whose dot products are cosines."""
    return ratio(vectors, np.linalg.norm(vectors, axis=-1, keepdims=True))


def x_log_x(values: Array) -> Array:
    """x·log₂x, and 0 at 0."""
    logs = np.log2(np.maximum(values, np.finfo(values.dtype).tiny))
    logs *= values
    return logs


def best(scores: Array, count: int) -> Array:
    """Positions of the highest scores, ties in position order. -inf marks what must not rank."""
    candidates = np.flatnonzero(scores > -np.inf)
    if 0 < count < len(candidates):
        threshold = np.partition(scores[candidates], -count)[-count]
        candidates = candidates[scores[candidates] >= threshold]
    return candidates[np.argsort(-scores[candidates], kind="stable")[: max(count, 0)]]


def membership(codes: Array, count: int, weights: Array | float = 1.0) -> sparse.csr_array:
    """(count, n) with each item's weight in the row of its code. Code -1 is in no row."""
    items = np.flatnonzero(codes >= 0)
    values = np.broadcast_to(weights, codes.shape)[items].astype(float)
    return sparse.csr_array((values, (codes[items], items)), (count, len(codes)))
