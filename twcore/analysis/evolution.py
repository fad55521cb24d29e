"""A topic's words in each period, by class-based TF-IDF or from a dynamic model's own slices."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import sparse

from twcore.analysis import shares, words
from twcore.analysis.arrays import best, membership, normalised, positive, ratio
from twcore.analysis.hiding import is_shown_term, unless_hidden
from twcore.analysis.periods import MODEL, Division, periods
from twcore.schema import (
    Array,
    ClassWeighting,
    Filter,
    Matrix,
    TopicData,
    dense,
    derived,
    invariant,
)

TOP = 10
_CELLS_PER_BATCH = 4_000_000


class Wording(NamedTuple):
    """All that the words of a topic's periods depend on."""

    division: Division
    where: Filter | None = None
    evolution_tuning: bool = True
    global_tuning: bool = True
    pole: int = 1


def has_words(data: TopicData, division: Division) -> bool:
    return division.period == MODEL or data.counts is not None


def period_terms(data: TopicData, row: int, wording: Wording) -> list[Array]:
    """For each period, the columns of its TOP terms; none where the topic has no document."""
    known = _known_terms(data, wording)
    if row not in known:
        if wording.division.period == MODEL:
            known[row] = _own_terms(data, row, wording.pole)
        else:
            # Each document of a clustering model is in one topic, so many cost as much as one.
            size = max(1, _CELLS_PER_BATCH // len(data.vocab)) if data.clustering else 1
            rows = np.arange(row - row % size, min(row - row % size + size, data.n_topics))
            known.update(zip(rows.tolist(), _terms(data, rows, wording), strict=True))
    return known[row]


@derived
def _known_terms(_data: TopicData, _wording: Wording) -> dict[int, list[Array]]:
    return {}


def _own_terms(data: TopicData, row: int, pole: int) -> list[Array]:
    assert data.time_slices is not None
    slices = data.time_slices.topic_term[:, row] * pole
    return [best(unless_hidden(data, positive(w)), TOP) for w in slices]


@invariant
def _weighting(data: TopicData) -> ClassWeighting:
    if data.class_weighting is not None:
        return data.class_weighting
    counts = words.term_counts(data, None)
    return ClassWeighting(np.log1p(ratio(np.array(counts.sum() / data.original.n_topics), counts)))


def _class_weights(data: TopicData, counts: Matrix) -> Matrix:
    """(n, V) L1-normalised class-based TF-IDF, in the place of each class's counts."""
    weights, weighting = sparse.csr_array(counts), _weighting(data)
    if weighting.is_rooted:  # a row's scale is lost below, so counts can stand for frequencies
        weights.data = np.sqrt(weights.data)
    weights.data *= weighting.idf[weights.indices]
    weights.data *= ratio(np.array(1.0), weights.sum(axis=1)).repeat(np.diff(weights.indptr))
    return weights


def _terms(data: TopicData, rows: Array, wording: Wording) -> list[list[Array]]:
    found = periods(data, wording.division)
    assert found.codes is not None
    count = len(found.labels)
    if data.clustering:
        places, weights = shares.document_topics(data) - rows[0], np.ones(data.n_documents)
    else:
        places, weights = 0 * found.codes, shares.topic_weights(data, rows[0], wording.pole)
    counted = shares.included(data, None) & (places >= 0) & (places < len(rows)) & (weights > 0)
    is_dated = counted & shares.included(data, wording.where) & (found.codes >= 0)
    cells = np.where(is_dated, places * count + found.codes, -1)
    counts = words.weighted_counts(data, membership(cells, len(rows) * count, weights))
    overall = np.zeros((len(rows), len(data.vocab)))
    if wording.global_tuning and data.class_weighting is not None:
        overall = shares.phi(data)[rows]
    elif wording.global_tuning:  # the periods' counts are used again, which saves a pass
        rest = membership(np.where(counted & ~is_dated, places, -1), len(rows), weights)
        whole = membership(np.arange(len(rows)).repeat(count), len(rows)) @ counts
        overall = normalised(dense(_class_weights(data, whole + words.weighted_counts(data, rest))))
    local = _class_weights(data, counts)
    present = np.flatnonzero(np.bincount(cells[is_dated], minlength=local.shape[0]))
    if wording.evolution_tuning:
        local = _with_previous(local, present, count)
    terms = [np.zeros(0, dtype=int)] * local.shape[0]
    for place in np.unique(present // count):
        own = present[present // count == place].tolist()
        for cell, columns in zip(own, _leading(data, local, own, overall[place]), strict=True):
            terms[cell] = columns
    return [terms[first : first + count] for first in range(0, len(terms), count)]


def _with_previous(local: Matrix, present: Array, count: int) -> Matrix:
    """Each cell averaged with its topic's last earlier one that has documents, if there is one."""
    previous = np.r_[present[:1], present[:-1]]
    previous = np.where(previous // count == present // count, previous, present)
    entries = np.tile(present, 2), np.r_[present, previous]
    return sparse.csr_array((np.full(2 * len(present), 0.5), entries), local.shape[:1] * 2) @ local


def _leading(data: TopicData, local: Matrix, cells: list[int], overall: Array) -> list[Array]:
    """A term that a period lacks can rank only if it leads overall, so few others are tried."""
    shown = is_shown_term(data)
    leaders = best(np.where((overall > 0) & shown, overall, -np.inf), TOP)
    floor = overall[leaders[-1]] if len(leaders) == TOP else 0
    found, scores = [], np.where(shown, overall, -np.inf)
    for cell in cells:
        span = slice(*local.indptr[cell : cell + 2])
        own = local.indices[span]
        before = scores[own]
        scores[own] = after = before + local.data[span]
        rivals = np.flatnonzero(after >= max(floor, 1e-300))
        if len(rivals) > TOP:
            rivals = rivals[after[rivals] >= np.partition(after[rivals], -TOP)[-TOP]]
        columns = np.array(sorted({*own[rivals].tolist(), *leaders.tolist()}), dtype=int)
        found.append(columns[np.argsort(-scores[columns], kind="stable")[:TOP]])
        scores[own] = before
    return found
