"""Keeps a visitor's annotations: on this computer under ``serve``, else in their own browser."""

from __future__ import annotations

from collections.abc import Callable
from typing import Concatenate, ParamSpec

import streamlit as st

from twcore.analysis import ledger
from twcore.analysis.documents import document_row
from twcore.analysis.merging import with_merges
from twcore.analysis.names import topic_labels
from twcore.annotations import (
    changes,
    edited,
    from_json,
    merged,
    restored,
    starred_rows,
    to_json,
    with_junk,
    with_merge,
    with_stars,
)
from twcore.errors import TopicloomError
from twcore.schema import Annotations, TopicData
from twcore.storage import local_store
from twcore.ui import browser, models
from twcore.ui.markup import plain
from twcore.ui.place import Link

Arguments = ParamSpec("Arguments")


def annotated(data: TopicData) -> TopicData:
    """The shared model under this visitor's annotations."""
    return data.overlay(annotations=merged(data.annotations, _own(data)))


def _own(data: TopicData) -> Annotations:
    """Only these are stored. A colleague's bundle must not overwrite the visitor's work, and a
    site's owner must be able to withdraw theirs."""
    return st.session_state.get("annotations", {}).get(data.fingerprint, Annotations())


def edit(
    data: TopicData,
    change: Callable[Concatenate[TopicData, Arguments], Annotations],
    *args: Arguments.args,
    **options: Arguments.kwargs,
) -> None:
    """Make a change of ``twcore.annotations``, or tell the visitor why it cannot be made."""
    try:
        _remember_changes(data, change(annotated(data), *args, **options))
    except TopicloomError as error:
        st.toast(plain(error), duration="long")


def merge(data: TopicData, topics: list[int]) -> None:
    before = annotated(data).annotations
    edit(data, with_merge, topics)
    if (now := with_merges(annotated(data))).annotations != before:
        label = plain(topic_labels(now)[now.row_of(topics[0])])
        st.toast(
            f"Merged as **{label}**. Rename it, or undo this under Judge › Annotations.",
            duration="long",
        )


def act(data: TopicData, click: Link) -> None:
    """Make the change that a click asks for. An address never gets here, so no link can."""
    if "star" in click:
        row = document_row(data, int(click["star"][0]))
        edit(data, with_stars, [row], row not in starred_rows(data))
    if "junk" in click:
        edit(data, with_junk, map(int, click["junk"]))
    if "merge" in click:
        merge(data, list(map(int, click["merge"])))
    if "undo" in click:
        kind, key = click["undo"][0], click["key"][0]
        if value := data.annotations.current(ledger.KINDS[kind]).get(key):
            undone(data).append((kind, key, value))
        edit(data, ledger.undone, kind, [key])


def undone(data: TopicData) -> list[tuple[str, str, str]]:
    """The kind, key and value of what this visitor has undone, the latest last."""
    return st.session_state.setdefault(f"undone {data.fingerprint}", [])


def put_back(data: TopicData) -> None:
    kind, key, value = undone(data).pop()
    _remember_changes(data, edited(annotated(data).annotations, ledger.KINDS[kind], {key: value}))


def restore(data: TopicData, content: bytes) -> None:
    _remember_changes(data, restored(annotated(data), content))


def _remember_changes(data: TopicData, after: Annotations) -> None:
    _remember(data, changes(annotated(data).annotations, after))


def _remember(data: TopicData, edits: Annotations) -> None:
    st.session_state.setdefault("annotations", {})[data.fingerprint] = merged(_own(data), edits)


def begin_run() -> None:
    st.session_state["synchronised"] = set()


def synchronise(data: TopicData) -> str | None:
    """Merge the session's annotations with the stored ones, both ways. Returns why it could not."""
    if data.fingerprint in st.session_state["synchronised"]:  # the same model with another corpus
        return None
    st.session_state["synchronised"].add(data.fingerprint)
    try:
        (_with_disk if models.is_local() else _with_browser)(data)
    except TopicloomError as error:
        return f"Your names and notes are not being kept; download them from the sidebar. {error}"
    return None


def _with_disk(data: TopicData) -> None:
    stored = local_store.read_annotations(data.fingerprint)
    _remember(data, stored)
    if _own(data) != stored:
        local_store.add_annotations(data.fingerprint, _own(data))


def _with_browser(data: TopicData) -> None:
    def merge(stored: str | None) -> str | None:
        if stored:
            _remember(data, from_json(stored, data.fingerprint))
        return to_json(_own(data), data.fingerprint) if _own(data) != Annotations() else None

    # Browsers hold users' work under this key, so it must never change.
    is_kept = browser.keep(f"topicloom-names-{data.fingerprint}", merge)
    if not is_kept and _own(data) != Annotations():
        raise TopicloomError("This browser refuses to store them.")
