"""The user's work on a model, as data. ``twcore.annotations`` edits, merges and stores it."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields


@dataclass(frozen=True, order=True)
class Edit:
    """A value and when it was set, so that the later of two edits wins. "" is a reset."""

    time: float
    value: str


def topic_key(topics: Iterable[int]) -> str:
    """Stands for one topic ("3") or for several taken together ("3+7")."""
    return "+".join(map(str, sorted(set(topics))))


def topics_of_key(key: str) -> tuple[int, ...]:
    return tuple(map(int, key.split("+")))


@dataclass(frozen=True)
class Hidden:
    topics: frozenset[int]
    words: frozenset[str]


@dataclass(frozen=True)
class Annotations:
    """Each kind maps a subject to its latest edit."""

    names: Mapping[str, Edit] = field(default_factory=dict)  # by topic key
    notes: Mapping[str, Edit] = field(default_factory=dict)  # by topic key
    junk: Mapping[str, Edit] = field(default_factory=dict)  # by the key of one topic
    merges: Mapping[str, Edit] = field(default_factory=dict)  # by the key of those merged
    hidden_words: Mapping[str, Edit] = field(default_factory=dict)  # by term
    stars: Mapping[str, Edit] = field(default_factory=dict)  # by document key
    answers: Mapping[str, Edit] = field(default_factory=dict)  # by question of the quiz

    def of(self, kind: str) -> Mapping[str, Edit]:
        return getattr(self, kind)

    def current(self, kind: str) -> dict[str, str]:
        """The subjects of one kind that have not been reset, with their values."""
        return {subject: edit.value for subject, edit in self.of(kind).items() if edit.value}

    @functools.cached_property
    def hidden(self) -> Hidden:
        junk = (topic for key in self.current("junk") for topic in topics_of_key(key))
        return Hidden(frozenset(junk), frozenset(self.current("hidden_words")))


KINDS = tuple(kind.name for kind in fields(Annotations))
