"""Array operations that stay finite on empty rows and break ties the same way every time."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from twcore.schema import Array, Matrix

_CELLS_PER_CHUNK, _MOST_THREADS, _SAMPLED_EVERY = 2_000_000, 4, 64
Result = TypeVar("Result")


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
    is_candidate = scores > -np.inf
    if 0 < _SAMPLED_EVERY * count < len(scores):
        # As many of a sample are at least this high, so nothing lower can rank.
        sample = np.where(is_candidate[::_SAMPLED_EVERY], scores[::_SAMPLED_EVERY], -np.inf)
        is_candidate &= scores >= np.sort(sample)[-count]
    candidates = np.flatnonzero(is_candidate)
    if 0 < count < len(candidates):
        threshold = np.partition(scores[candidates], -count)[-count]
        candidates = candidates[scores[candidates] >= threshold]
    return candidates[np.argsort(-scores[candidates], kind="stable")[: max(count, 0)]]


def positive(scores: Array) -> Array:
    """The scores for ``best``, of which only those above 0 may rank."""
    return np.where(scores > 0, scores, -np.inf)


def membership(codes: Array, count: int, weights: Array | float = 1.0) -> sparse.csr_array:
    """(count, n) with each item's weight in the row of its code. Code -1 is in no row."""
    items = np.flatnonzero(codes >= 0)
    values = np.broadcast_to(weights, codes.shape)[items].astype(float)
    return sparse.csr_array((values, (codes[items], items)), (count, len(codes)))


def chunks(rows: int, width: int) -> Iterator[slice]:
    """Runs of rows that are few enough to be copied."""
    step = max(1, _CELLS_PER_CHUNK // max(width, 1))
    return (slice(first, first + step) for first in range(0, rows, step))


def side_by_side(work: Callable[[Any], Result], items: Iterable[Any]) -> Iterator[Result]:
    """``map`` on several cores, for work that NumPy, SciPy or Arrow does outside Python's lock."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
        yield from threads.map(work, items)


def product(weights: Matrix, matrix: Matrix) -> Matrix:
    """Sparse (n, D) weights times (D, any), in double precision without a copy of the matrix."""
    is_sparse, weights = sparse.issparse(matrix), sparse.csr_array(weights)
    width = 1 + matrix.nnz // max(matrix.shape[0], 1) if is_sparse else matrix.shape[1]
    if matrix.shape[0] * width <= 4 * _CELLS_PER_CHUNK or (matrix.dtype == float and not is_sparse):
        return weights @ matrix
    if not weights.nnz:
        return weights[:, :0] @ matrix[:0]
    rows = np.arange(weights.shape[0]).repeat(np.diff(weights.indptr))

    def summed(part: slice) -> tuple[Array, Matrix]:
        starts = np.flatnonzero(np.diff(rows[part], prepend=-1))
        own, ends = rows[part][starts], np.r_[starts, len(rows[part])]
        block, values = matrix[weights.indices[part]], weights.data[part]
        if is_sparse and len(own) == 1:  # a product with a vector takes half the time
            return own, sparse.csr_array((values.astype(float) @ block)[None])
        return own, sparse.csr_array((values.astype(float), np.arange(len(values)), ends)) @ block

    owners, blocks = zip(*side_by_side(summed, chunks(weights.nnz, width)), strict=True)
    stacked = sparse.vstack(blocks, format="csr") if is_sparse else np.vstack(blocks)
    return membership(np.concatenate(owners), weights.shape[0]) @ stacked


def pearson(blocks: Iterable[Array], width: int) -> Array:
    """r between the columns of a matrix that comes in runs of rows; 0 for one that never varies."""
    products, sums, count, origin = np.zeros((width, width)), np.zeros(width), 0, None
    for block in filter(len, blocks):
        # From the first row, so that a constant column is exactly 0 and rounding cannot correlate.
        origin = block[0].astype(float) if origin is None else origin
        moved = block - origin
        products, sums, count = products + moved.T @ moved, sums + moved.sum(0), count + len(block)
    products -= np.outer(sums, sums) / max(count, 1)
    spread = np.sqrt(products.diagonal().clip(0))
    spread = np.where(spread > 1e-9 * np.abs(0 if origin is None else origin), spread, 0)
    return ratio(products, np.outer(spread, spread)).clip(-1, 1)
