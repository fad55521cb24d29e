"""The public tables. The pages, ``topicloom table`` and scripts all get their numbers here.

``where`` keeps some documents only, as the sidebar does: ``Filter("party", ["Whig"])``.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pandas as pd

from twcore.analysis import maps, shares
from twcore.analysis.documents import corpus_of
from twcore.analysis.groups import group_table
from twcore.analysis.selection import selected
from twcore.analysis.terms import term_table
from twcore.analysis.topics import topic_table
from twcore.errors import MissingInputError, TopicloomError
from twcore.schema import Filter, TopicData, dense


def topics(data: TopicData, *, where: Filter | None = None) -> pd.DataFrame:
    """Each topic's name, importance, share, number of documents and top words."""
    return topic_table(data, where)


def terms(data: TopicData, *, top: int = 10, relevance: float = 1.0) -> pd.DataFrame:
    """Each topic's top terms with their weights, ranked by relevance."""
    if top < 1:
        raise TopicloomError(f"The number of terms must be at least 1, not {top}.")
    parts = [
        term_table(data, row, top, relevance).assign(topic=topic)
        for row, topic in enumerate(data.topic_ids)
    ]
    columns = ["topic", "rank", "term", "weight"] + ["pole"] * data.signed_terms
    return pd.concat(parts, ignore_index=True)[columns]


def documents(data: TopicData, *, where: Filter | None = None) -> pd.DataFrame:
    """Each document's id, topic, place on the UMAP map and metadata, in corpus order."""
    rows = shares.document_topics(data)
    topic = pd.array(data.topic_ids[rows], dtype="Int64")
    topic[rows == shares.NO_TOPIC] = pd.NA
    table = {"id": corpus_of(data).ids, "topic": topic}
    if maps.DOCUMENTS in data.maps:
        table["x"], table["y"] = data.maps[maps.DOCUMENTS].T
    for name in data.metadata:
        heading = name
        while heading in ("id", "topic", "x", "y") or (
            heading != name and heading in data.metadata
        ):
            heading += " (metadata)"
        table[heading] = data.metadata[name]
    return _kept(data, pd.DataFrame(table), where)


def document_topics(
    data: TopicData, *, raw: bool = False, where: Filter | None = None
) -> pd.DataFrame:
    """Each document's share of each topic, empty if it is unassigned; or the raw numbers."""
    if not raw:
        values = np.where(shares.included(data, None)[:, None], shares.theta(data), np.nan)
    elif data.document_topic is None:
        shares.require_documents(data)
        raise MissingInputError("This model stores assignments only, so it has no raw numbers.")
    else:
        values = dense(data.document_topic)
    table = pd.DataFrame(values, columns=data.topic_ids.tolist())
    table.insert(0, "id", corpus_of(data).ids)
    return _kept(data, table, where)


def groups(data: TopicData, *, by: str, where: Filter | None = None) -> pd.DataFrame:
    """For each group of a metadata column and each topic: documents, summed and mean share."""
    return group_table(data, by, where)


def _kept(data: TopicData, table: pd.DataFrame, where: Filter | None) -> pd.DataFrame:
    return table if where is None else table[selected(data, where)].reset_index(drop=True)


TABLES: dict[str, Callable[..., pd.DataFrame]] = {
    "topics": topics,
    "terms": terms,
    "documents": documents,
    "document-topics": document_topics,
    "groups": groups,
}
