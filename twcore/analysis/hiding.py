"""What the user has hidden. Junk topics and hidden words are left out, and change no number."""

from __future__ import annotations

import numpy as np

from twcore.analysis import shares
from twcore.schema import Array, Filter, TopicData, derived


@derived
def is_shown(data: TopicData) -> Array:
    """(K,) whether each topic is free of the mark of junk."""
    junk = data.annotations.hidden.topics
    shown = np.array([not junk.issuperset(data.members(row)) for row in range(data.n_topics)])
    # Two tabs can between them mark every topic, which would leave the pages nothing to show.
    return shown if shown[shares.real_topics(data)].any() else np.ones(data.n_topics, dtype=bool)


def shown_topics(data: TopicData) -> Array:
    return np.flatnonzero(is_shown(data))


def kept_topics(data: TopicData) -> Array:
    """The rows that are neither junk nor the outliers'."""
    return np.flatnonzero(is_shown(data) & (data.topic_ids != data.outlier_id))


def unless_junk(data: TopicData, scores: Array) -> Array:
    """(K,) scores for ``best``, in which junk does not rank."""
    return np.where(is_shown(data), scores, -np.inf)


@derived
def is_shown_term(data: TopicData) -> Array:
    """(V,)"""
    if not (hidden := data.annotations.hidden.words):
        return np.ones(len(data.vocab), dtype=bool)
    return ~np.fromiter(map(hidden.__contains__, data.vocab), bool, len(data.vocab))


def unless_hidden(data: TopicData, scores: Array) -> Array:
    """(V,) scores for ``best``, in which hidden words do not rank."""
    return np.where(is_shown_term(data), scores, -np.inf)


def denominator_note(data: TopicData, where: Filter | None = None) -> str:
    """What shares are shares of, if any topic is hidden."""
    if not (count := int((~is_shown(data)).sum())):
        return ""
    hidden = "1 junk topic is hidden." if count == 1 else f"{count:,} junk topics are hidden."
    if not data.n_documents:
        return hidden
    junk = shares.topic_shares(data, where)[~is_shown(data)].sum()
    whole = "all importance" if data.signed_documents else "the whole corpus"
    whole = whole.replace("whole", "filtered") if where else whole
    return f"{hidden} Percentages are still of {whole}, of which junk is {junk:.1%}."
