"""Topics as wholes: their sizes and the distances between them."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from twcore.analysis import shares
from twcore.analysis.arrays import best, side_by_side, x_log_x
from twcore.analysis.hiding import is_shown, kept_topics
from twcore.analysis.names import topic_keys, topic_names, topic_notes
from twcore.analysis.terms import top_words
from twcore.schema import Array, Filter, TopicData, invariant

# Past this much work, single precision is used, which is right to three decimals.
_EXACT_CELLS, _CELLS_IN_CACHE = 200_000_000, 100_000


def topic_table(data: TopicData, where: Filter | None = None) -> pd.DataFrame:
    """A row for each topic that is shown. Sizes are empty without documents."""
    table = {"topic": data.topic_ids, "name": topic_names(data)}
    if data.n_documents:
        table["importance"] = shares.importance(data, where)
        table["share"] = shares.topic_shares(data, where)
        table["documents"] = document_totals(data, where)
    else:
        table |= dict.fromkeys(["importance", "share", "documents"], np.nan)
    table |= {"words": top_words(data, 10), "members": topic_keys(data), "note": topic_notes(data)}
    return pd.DataFrame(table)[is_shown(data)].reset_index(drop=True)


@invariant
def document_totals(data: TopicData, where: Filter | None) -> Array:
    """(K,) how many documents have each topic as theirs."""
    rows = shares.document_topics(data)[shares.included(data, where)]
    return np.bincount(rows, minlength=data.n_topics)


def commonest_topic(data: TopicData) -> int:
    """The topic of the most documents. The one with the most words is often the vaguest."""
    rows = kept_topics(data)
    commonest = document_totals(data, None)[rows].argmax() if data.n_documents else 0
    return int(data.topic_ids[rows[commonest]])


@invariant
def distances(data: TopicData) -> Array:
    """(R, R) Jensen-Shannon distances in [0, 1] between the rows of ``real_topics``."""
    if data.topic_distances is not None:
        return data.topic_distances
    rows = shares.real_topics(data)
    if data.merging is None:
        return _distances(shares.term_mass(data)[rows], len(rows))
    # Only the merged topics' distances are new, so those topics go first.
    model, is_single = data.original, [len(data.members(row)) == 1 for row in rows]
    order = np.argsort(is_single, kind="stable")
    new = is_single.count(False)
    apart = _distances(shares.term_mass(data)[rows[order]], new)
    old = [model.row_of(topic) for topic in data.topic_ids[rows[order[new:]]]]
    known = np.searchsorted(shares.real_topics(model), old)
    apart[new:, new:] = distances(model)[np.ix_(known, known)]
    return apart[np.ix_(np.argsort(order), np.argsort(order))]


def _distances(mass: Array, first_rows: int) -> Array:
    """Between the first rows of a stack of distributions and all others."""
    size = len(mass)
    mass = mass.astype(np.float32) if size * np.count_nonzero(mass) > _EXACT_CELLS else mass
    # JSD = 1 - Σ [f(p + q) - f(p) - f(q)] / 2 with f(x) = x·log₂x. A term that either topic
    # lacks adds nothing, so only the first topic's own terms are visited.
    own = x_log_x(mass)
    overlap = np.zeros((size, size))

    def fill(row: int) -> None:
        support: Any = slice(None) if mass[row].all() else np.flatnonzero(mass[row])
        p, f_p = mass[row, support], own[row, support]
        step = max(1, _CELLS_IN_CACHE // max(len(p), 1))
        for first in range(row + 1, size, step):
            others = slice(first, first + step)
            terms = x_log_x(mass[others, support] + p)
            terms -= own[others, support]
            terms -= f_p
            overlap[row, others] = terms.sum(axis=1)

    list(side_by_side(fill, range(first_rows)))
    return np.sqrt((1 - (overlap + overlap.T) / 2 - np.eye(size)).clip(0, 1))


def distances_between(data: TopicData, rows: Array) -> Array:
    """The square of distances between some of ``real_topics``."""
    positions = np.searchsorted(shares.real_topics(data), rows)
    return distances(data)[np.ix_(positions, positions)]


def nearest_topics(data: TopicData, row: int, count: int = 5) -> pd.DataFrame:
    """``row, distance``, nearest first. The outliers' topic has no neighbours and is none."""
    rows = shares.real_topics(data)
    apart = distances(data)[rows == row].ravel()
    is_other = ((rows != row) & is_shown(data)[rows])[: len(apart)]
    nearest = best(np.where(is_other, -apart, -np.inf), count)
    return pd.DataFrame({"row": rows[nearest], "distance": apart[nearest]})


def size_summary(data: TopicData, row: int, where: Filter | None) -> str:
    if not data.n_documents:
        return "Its size is unknown without the corpus."
    whole = "corpus" if where is None else "filtered corpus"
    whole = f"the importance in the {whole}" if data.signed_documents else f"the {whole}"
    share, documents = shares.topic_shares(data, where)[row], document_totals(data, where)[row]
    if data.topic_ids[row] == data.outlier_id:
        return f"**{documents:,}** documents are in no topic: **{share:.1%}** of {whole}, by length"
    return f"**{share:.1%}** of {whole} · the topic of **{documents:,}** documents"
