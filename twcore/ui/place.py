"""What the visitor has chosen, and the links that carry it. Links hold ids, never names."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from twcore.analysis.dates import time_column
from twcore.analysis.documents import corpus_of, document_row, rows_with_id
from twcore.analysis.periods import CALENDAR, MODEL, Timing
from twcore.analysis.search import MAX_QUERY_LENGTH
from twcore.analysis.selection import default_column, grouping
from twcore.analysis.terms import RELEVANCE, check_ranking, term_index
from twcore.errors import TopicloomError
from twcore.schema import Filter, TopicData

Link = Mapping[str, Sequence[str]]
MAX_WORDS, _MOST_CONTROLS = 20, 10
_COMPARING, _TIMING = ("view", "against", "cluster"), ("time", "period", "bins", "when")
# A link's name for each field that it holds as it is, and only if it is not the default.
_SINGLE_VALUES = {
    name: name for name in ("topic", "term", "other", "themes", "focus", *_COMPARING, *_TIMING)
} | {
    "lambda": "relevance",
    "rank": "ranking",
    "q": "query",
    "dates": "date_format",
}


@dataclass(frozen=True)
class Place:
    model: str
    topic: int | None = None
    term: str | None = None  # the term whose distribution sizes the topics' circles
    relevance: float = 1.0
    ranking: str = RELEVANCE
    other: int | None = None  # the topic to compare with
    branch: tuple[int, ...] = ()  # the tree is zoomed to the smallest branch with these topics
    themes: int | None = None
    words: tuple[str, ...] = ()
    document: int | None = None  # a row; links hold its id
    by: str | None = None  # the grouping column
    groups: tuple[str, ...] = ()  # the filter; none means all
    focus: str | None = None  # the group that the Groups page describes
    query: str = ""
    view: str | None = None  # which of a page's views is shown
    against: str | None = None  # the group to compare with; none means all others
    cluster: str | None = None
    adjust: tuple[str, ...] = ()
    time: str | None = None
    period: str | None = None
    bins: int | None = None
    date_format: str | None = None
    when: str | None = None  # the label of a period

    @property
    def timing(self) -> Timing:
        return Timing(
            time=self.time, period=self.period, bins=self.bins, date_format=self.date_format
        )

    @property
    def where(self) -> Filter | None:
        return Filter(self.by, self.groups) if self.by is not None and self.groups else None


def start(model: str, data: TopicData) -> Place:
    return Place(model, by=default_column(data))


def to_link(place: Place, data: TopicData) -> dict[str, list[str]]:
    link = {"model": [place.model], "word": list(place.words)}
    link |= {"branch": list(map(str, place.branch)), "adjust": list(place.adjust)}
    for name, field in _SINGLE_VALUES.items():
        if (value := getattr(place, field)) != getattr(Place, field):
            link[name] = [str(value)]
    if place.document is not None:
        link["doc"] = [corpus_of(data).ids.iloc[place.document]]
        if earlier := int(np.searchsorted(rows_with_id(data, link["doc"][0]), place.document)):
            link["nth"] = [str(earlier + 1)]
    if place.by is not None:
        link |= {"by": [place.by], "group": list(place.groups)}
    return {name: values for name, values in link.items() if values}


def follow(place: Place, link: Link, data: TopicData) -> tuple[Place, list[str]]:
    """The place with a link's choices made, and those of them that this model does not have."""
    unknown = []
    for name, read in _READERS.items():
        if values := link.get(name):
            try:
                place = replace(place, **read(data, place, values))
            except (TopicloomError, ValueError, LookupError, OverflowError):
                unknown.append(f"{name} {', '.join(values)[:80]}")
    return place, unknown


def _topic_id(data: TopicData, value: str) -> int | None:
    return int(data.topic_ids[data.row_of(int(value))]) if value else None


def _branch(data: TopicData, _place: Place, values: Sequence[str]) -> dict[str, Any]:
    topics = [_topic_id(data, value) for value in values[:2] if value]
    return {"branch": tuple(topics), "themes": None}


def _term(data: TopicData, _place: Place, values: Sequence[str]) -> dict[str, Any]:
    return {"term": _all_in(term_index(data), values)[0] if values[0] else None}


def _ranked(data: TopicData, relevance: float, ranking: str) -> dict[str, Any]:
    check_ranking(data, relevance, ranking)
    return {"relevance": relevance, "ranking": ranking}


def _words(data: TopicData, _place: Place, values: Sequence[str]) -> dict[str, Any]:
    return {"words": _all_in(term_index(data), values)[:MAX_WORDS]}


def _nth(data: TopicData, place: Place, values: Sequence[str]) -> dict[str, Any]:
    """Tells apart documents that share an id."""
    if place.document is None or int(values[0]) < 1:
        raise ValueError(values)
    namesakes = rows_with_id(data, corpus_of(data).ids.iloc[place.document])
    return {"document": int(namesakes[int(values[0]) - 1])}


def _column(data: TopicData, place: Place, values: Sequence[str]) -> dict[str, Any]:
    grouping(data, values[0])
    return {} if values[0] == place.by else regrouped(values[0])


def regrouped(by: str) -> dict[str, Any]:
    """The choices that go with another grouping column."""
    return {"by": by, "groups": (), "focus": None, "against": None, "adjust": ()}


def _columns(data: TopicData, values: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for name in dict.fromkeys(values[:_MOST_CONTROLS]) if grouping(data, name))


def _period(_data: TopicData, _place: Place, values: Sequence[str]) -> dict[str, Any]:
    if values[0] not in (*CALENDAR, MODEL):
        raise ValueError(values)
    return {"period": values[0], "bins": None}


def _groups_of(data: TopicData, place: Place, values: Sequence[str]) -> tuple[str, ...]:
    return _all_in({} if place.by is None else grouping(data, place.by).position, values)


def _all_in(known: Mapping[str, int], values: Sequence[str]) -> tuple[str, ...]:
    if not all(value in known for value in values):
        raise LookupError(values)
    return tuple(dict.fromkeys(values))


# In the order in which they apply: groups belong to the column that "by" names.
_READERS: dict[str, Callable[[TopicData, Place, Sequence[str]], dict[str, Any]]] = {
    "topic": lambda data, _, values: {"topic": _topic_id(data, values[0]), "term": None},
    "term": _term,
    "lambda": lambda data, place, values: _ranked(data, float(values[0]), place.ranking),
    "rank": lambda data, place, values: _ranked(data, place.relevance, values[0]),
    "other": lambda data, _, values: {"other": _topic_id(data, values[0])},
    "branch": _branch,
    "themes": lambda _data, _, values: {"themes": max(1, int(values[0]))},
    "word": _words,
    "doc": lambda data, _, values: {"document": document_row(data, values[0])},
    "row": lambda data, _, values: {"document": document_row(data, int(values[0]))},
    "nth": _nth,
    "by": _column,
    "group": lambda data, place, values: {"groups": _groups_of(data, place, values)},
    "focus": lambda data, place, values: {"focus": _groups_of(data, place, values)[0]},
    "against": lambda data, place, values: {"against": _groups_of(data, place, values)[0]},
    "cluster": lambda data, _, values: {"cluster": _columns(data, values)[0]},
    "adjust": lambda data, _, values: {"adjust": _columns(data, values)},
    "time": lambda data, _, values: {"time": time_column(data, values[0])},
    "period": _period,
    "bins": lambda _data, _, values: {
        "bins": int(np.clip(int(values[0]), 1, 1000)),
        "period": None,
    },
    "dates": lambda _data, _, values: {"date_format": values[0][:60] or None},
    "when": lambda _data, _, values: {"when": values[0][:60] or None},
    "view": lambda _data, _, values: {"view": values[0][:20]},
    "q": lambda _data, _, values: {"query": values[0][:MAX_QUERY_LENGTH]},
}
