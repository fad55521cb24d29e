"""Which topics and documents the subjects of annotations stand for."""

from __future__ import annotations

import hashlib

import numpy as np

from twcore.schema import Array, TopicData, invariant, topics_of_key


def merge_obstacle(data: TopicData, topics: tuple[int, ...]) -> str | None:
    """Why these topics of the model cannot be one."""
    if data.signed_terms or data.signed_documents:
        return "Signed topics cannot be merged: their weights would cancel, not add up."
    if data.outlier_id in topics:
        return "The outliers are not a topic, so they cannot be merged with one."
    if len(topics) < 2 or not np.isin(topics, data.original.topic_ids).all():
        return "A merge needs two or more of the model's topics."
    return None


def merged_topics(data: TopicData) -> tuple[tuple[int, ...], ...]:
    """The ids of each merged topic's members. Merges that share a topic make one."""
    groups: list[set[int]] = []
    for topics in map(topics_of_key, data.annotations.current("merges")):
        if merge_obstacle(data, topics) is None:
            joined = set(topics).union(*(group for group in groups if group & set(topics)))
            groups = [*(group for group in groups if not group & joined), joined]
    return tuple(sorted(tuple(sorted(group)) for group in groups))


def members_of(data: TopicData, topic: int) -> tuple[int, ...]:
    """The topic with all that it is merged with."""
    data.row_of(topic)
    return next((group for group in merged_topics(data) if topic in group), (int(topic),))


def document_key(data: TopicData, row: int) -> str:
    """A sign of the text, then the id. An id alone may be another text's in another corpus."""
    return _document_keys(data, row)[-1]


def _document_keys(data: TopicData, row: int) -> list[str]:
    """Without texts the sign is the row, which still holds once the texts are added."""
    name = str(row) if data.corpus is None else data.corpus.ids.iloc[row]
    signs = [f"row{row}"]
    if data.texts is not None:
        signs.append(hashlib.sha256(data.texts.iloc[row].encode()).hexdigest()[:12])
    return [f"{sign} {name}" for sign in signs]


def starred_rows(data: TopicData) -> dict[int, str]:
    """The starred documents of this corpus, in its order, each with the key of its star."""
    keys = frozenset(data.annotations.current("stars"))
    return _rows_of_keys(data, keys) if keys else {}


@invariant
def _rows_of_keys(data: TopicData, keys: frozenset[str]) -> dict[int, str]:
    names = {key.partition(" ")[2] for key in keys}
    if data.corpus is None:
        rows: Array = np.array(sorted(int(n) for n in names if n.isascii() and n.isdigit()))
    else:
        rows = np.flatnonzero(data.corpus.ids.isin(names))
    candidates = rows[rows < data.n_documents].tolist()
    return {row: key for row in candidates for key in _document_keys(data, row) if key in keys}
