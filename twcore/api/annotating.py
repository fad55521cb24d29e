"""Naming and tidying topics from Python. Each function returns the model with the change made."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from twcore.analysis import ledger
from twcore.analysis.documents import document_row
from twcore.annotations import (
    with_hidden_words,
    with_junk,
    with_merge,
    with_names,
    with_notes,
    with_stars,
)
from twcore.annotations.editing import Topics
from twcore.errors import TopicloomError
from twcore.schema import TopicData


def rename(data: TopicData, names: Mapping[Topics, str]) -> TopicData:
    """Names by topic id, or by a tuple of ids for a theme. An empty name restores the default."""
    return data.overlay(annotations=with_names(data, names))


def annotate(
    data: TopicData,
    *,
    merge: Iterable[int] | Iterable[Iterable[int]] = (),
    junk: int | Iterable[int] = (),
    notes: Mapping[int, str] | None = None,
    hide_words: str | Iterable[str] = (),
    stars: str | int | Iterable[str | int] = (),
) -> TopicData:
    """Merge topics (a list of ids, or several lists), mark junk, write notes, hide words and star
    documents (by id as text, or by row as a number), in that order."""
    merges = _several(merge)
    for topics in merges if all(isinstance(item, Iterable) for item in merges) else [merges]:
        data = data.overlay(annotations=with_merge(data, topics))
    data = data.overlay(annotations=with_junk(data, _several(junk)))
    data = data.overlay(annotations=with_notes(data, notes or {}))
    data = data.overlay(annotations=with_hidden_words(data, _several(hide_words)))
    rows = [document_row(data, document) for document in _several(stars)]
    return data.overlay(annotations=with_stars(data, rows))


def _several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def undo(data: TopicData, kind: str, subject: str | int) -> TopicData:
    """Take back one row of ``tables.annotations``."""
    rows = ledger.ledger(data)
    keys = rows["key"][(rows["kind"] == kind) & (rows["subject"] == str(subject))]
    if keys.empty:
        raise TopicloomError(
            f"No annotation of kind {kind!r} is on {subject!r}; tables.annotations lists them."
        )
    return data.overlay(annotations=ledger.undone(data, kind, keys))
