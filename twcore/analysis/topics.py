"""Topics as wholes: their sizes and the distances between them."""

from __future__ import annotations

import numpy as np
import pandas as pd

from twcore.analysis import shares
from twcore.analysis.arrays import best
from twcore.analysis.names import topic_names
from twcore.analysis.terms import top_words
from twcore.schema import Array, Filter, TopicData, derived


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


def largest_topic(data: TopicData) -> int:
    rows = shares.real_topics(data)
    return int(data.topic_ids[rows[shares.topic_prior(data, None)[rows].argmax()]])


@derived
def distances(data: TopicData) -> Array:
    """(R, R) Jensen-Shannon distances in [0, 1] between the rows of ``real_topics``."""
    mass = shares.term_mass(data)[shares.real_topics(data)]
    halves = _entropy(mass) / 2
    divergence = np.zeros((len(mass), len(mass)))
    for row in range(len(mass) - 1):
        mixtures = (mass[row] + mass[row + 1 :]) / 2
        divergence[row, row + 1 :] = _entropy(mixtures) - halves[row] - halves[row + 1 :]
    empty = ~mass.any(axis=1)
    divergence += divergence.T
    divergence[empty[:, None] != empty] = 1  # a topic with no words resembles no other
    return np.asarray(np.sqrt(divergence.clip(0, 1)))


def _entropy(rows: Array) -> Array:
    logs = np.log2(rows + np.finfo(float).tiny)
    return np.asarray(-np.einsum("ij,ij->i", rows, logs))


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
