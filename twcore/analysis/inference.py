"""The topics of texts that the model has no stored rows for."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from twcore import registry
from twcore.adapter import Infers
from twcore.analysis.arrays import chunks, normalised, ratio, side_by_side
from twcore.analysis.shares import MANY_DOCUMENTS, as_shares, phi, pooled
from twcore.errors import TopicloomError
from twcore.schema import Array, Batch, Kind, Matrix, TopicData

_ROUNDS, _RUN = 30, 25_000
_one_at_a_time = threading.Lock()  # no library promises that its models are safe in threads


def _live_inference(data: TopicData) -> Callable[[Batch], Array] | None:
    return None if data.live is None else data.live.infer


def has_own_inference(data: TopicData) -> bool:
    return registry.inferrer(data) is not None or _live_inference(data) is not None


def _own_kind(data: TopicData) -> Kind:
    return (data.live.kind if data.live else None) or data.document_kind


def gives_scores(data: TopicData) -> bool:
    """Whether ``mixtures`` are signed scores and not shares."""
    return _own_kind(data.original) == Kind.SCORES if has_own_inference(data) else data.signed_terms


def mixtures(data: TopicData, batch: Batch) -> Array:
    """Rows of Θ for new texts: by the model's own inference if it is at hand, else estimated."""
    if data.merging is not None:
        return pooled(mixtures(data.original, batch), data.merging.rows)
    adapter, live = registry.inferrer(data), _live_inference(data)
    if adapter is not None:
        raw = adapter.infer(data, batch.counts)
    elif live is not None:
        raw = run_live(live, batch)
    else:
        return estimate(data, batch.counts)
    shares = as_shares(data, raw, _own_kind(data))
    shares[np.ravel(batch.counts.sum(axis=1)) == 0] = 0
    return shares


def by_adapter(
    adapter: Infers, data: TopicData, counts: Matrix, say: Callable[[str], object]
) -> Array:
    """A large corpus goes in runs, side by side, which bounds the memory and uses every core."""
    size = counts.shape[0]
    if size < MANY_DOCUMENTS:
        return adapter.infer(data, counts)
    rows, firsts = np.empty((size, data.n_topics), dtype=np.float32), range(0, size, _RUN)

    def fill(first: int) -> None:
        rows[first : first + _RUN] = adapter.infer(data, counts[first : first + _RUN])

    for first, _ in zip(firsts, side_by_side(fill, firsts), strict=True):
        if not (done := first + _RUN) % MANY_DOCUMENTS:
            say(f"Found the topics of {min(done, size):,} of {size:,} documents")
    return rows


def run_live(method: Callable[[Any], Any], argument: Any) -> Array:
    try:
        with _one_at_a_time:
            return np.asarray(method(argument))
    except TopicloomError:
        raise
    except Exception as error:  # this is the model's own code, which can raise anything
        reason = f"{type(error).__name__}: {error}"
        raise TopicloomError(f"The model's own inference failed ({reason}).") from error


def estimate(data: TopicData, counts: Matrix) -> Array:
    """(D, K) from φ alone: the mixture that makes the words likeliest, or a signed projection."""
    counts = sparse.csr_array(counts)
    if data.signed_terms:
        return np.asarray(counts @ phi(data).T)
    by_term = np.ascontiguousarray(phi(data).T)
    parts = chunks(counts.shape[0], counts.nnz * data.n_topics // max(1, counts.shape[0]))
    return np.vstack([_fold_in(counts[part], by_term) for part in parts])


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
    """Load what an adapter's inference needs, ahead of the first text."""
    if (adapter := registry.inferrer(data)) is not None:
        adapter.infer(data, sparse.eye_array(1, len(data.vocab), dtype=np.int32, format="csr"))
