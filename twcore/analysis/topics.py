"""Topics as wholes: their sizes and the distances between them."""

from __future__ import annotations

import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd

from twcore.analysis import shares
from twcore.analysis.arrays import best
from twcore.analysis.names import topic_names
from twcore.analysis.terms import top_words
from twcore.schema import Array, Filter, TopicData, derived

# Past this much work, single precision is used, which is right to three decimals.
_EXACT_CELLS, _CELLS_IN_CACHE = 200_000_000, 100_000


def topic_table(data: TopicData, where: Filter | None = None) -> pd.DataFrame:
    """``topic, name, importance, share, documents, words``; sizes are empty without documents."""
    table = {"topic": data.topic_ids, "name": topic_names(data)}
    if data.n_documents:
        table["importance"] = shares.importance(data, where)
        table["share"] = shares.topic_shares(data, where)
        table["documents"] = document_totals(data, where)
    else:
        table |= dict.fromkeys(["importance", "share", "documents"], np.nan)
    return pd.DataFrame(table | {"words": top_words(data, 10)})


@derived
def document_totals(data: TopicData, where: Filter | None) -> Array:
    """(K,) how many documents have each topic as theirs."""
    rows = shares.document_topics(data)[shares.included(data, where)]
    return np.bincount(rows, minlength=data.n_topics)


def commonest_topic(data: TopicData) -> int:
    """The topic of the most documents. The one with the most words is often the vaguest."""
    rows = shares.real_topics(data)
    commonest = document_totals(data, None)[rows].argmax() if data.n_documents else 0
    return int(data.topic_ids[rows[commonest]])


@derived
def distances(data: TopicData) -> Array:
    """(R, R) Jensen-Shannon distances in [0, 1] between the rows of ``real_topics``."""
    if data.topic_distances is not None:
        return data.topic_distances
    mass = shares.term_mass(data)[shares.real_topics(data)]
    size = len(mass)
    mass = mass.astype(np.float32) if size * np.count_nonzero(mass) > _EXACT_CELLS else mass
    # JSD = 1 - Σ [f(p + q) - f(p) - f(q)] / 2 with f(x) = x·log₂x. A term that either topic
    # lacks adds nothing, so only the first topic's own terms are visited.
    own = _x_log_x(mass)
    overlap = np.zeros((size, size))

    def fill(row: int) -> None:
        support: Any = slice(None) if mass[row].all() else np.flatnonzero(mass[row])
        p, f_p = mass[row, support], own[row, support]
        step = max(1, _CELLS_IN_CACHE // max(len(p), 1))
        for first in range(row + 1, size, step):
            others = slice(first, first + step)
            terms = _x_log_x(mass[others, support] + p)
            terms -= own[others, support]
            terms -= f_p
            overlap[row, others] = terms.sum(axis=1)

    with ThreadPoolExecutor(os.cpu_count()) as threads:  # NumPy lets go of the interpreter's lock
        list(threads.map(fill, range(size)))
    return np.sqrt((1 - (overlap + overlap.T) / 2 - np.eye(size)).clip(0, 1))


def _x_log_x(values: Array) -> Array:
    logs = np.log2(np.maximum(values, np.finfo(values.dtype).tiny))
    logs *= values
    return logs


def nearest_topics(data: TopicData, row: int, count: int = 5) -> pd.DataFrame:
    """``row, distance``, nearest first. The outliers' topic has no neighbours and is none."""
    rows = shares.real_topics(data)
    apart = distances(data)[rows == row].ravel()
    nearest = best(np.where(rows[: len(apart)] == row, -np.inf, -apart), count)
    return pd.DataFrame({"row": rows[nearest], "distance": apart[nearest]})


def size_summary(data: TopicData, row: int, where: Filter | None) -> str:
    if not data.n_documents:
        return "Its size is unknown without the corpus."
    whole = "corpus" if where is None else "filtered corpus"
    whole = f"the importance in the {whole}" if data.signed_documents else f"the {whole}"
    share, documents = shares.topic_shares(data, where)[row], document_totals(data, where)[row]
    return f"**{share:.1%}** of {whole} · the topic of **{documents:,}** documents"
