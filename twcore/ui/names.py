"""Keeps a visitor's topic names: on this computer under ``serve``, else in their own browser."""

from __future__ import annotations

from collections.abc import Mapping

import streamlit as st

from twcore.annotations import from_json, merged, renamed, restored, to_json
from twcore.errors import TopicloomError
from twcore.schema import Annotations, TopicData
from twcore.storage import local_store
from twcore.ui import browser, models


def named(data: TopicData) -> TopicData:
    """The shared model under this visitor's names."""
    own = st.session_state.get("annotations", {}).get(data.fingerprint, Annotations())
    return data.overlay(annotations=merged(data.annotations, own))


def rename(data: TopicData, names: Mapping[int, str]) -> None:
    _remember(data, renamed(named(data), names))


def restore(data: TopicData, content: bytes) -> None:
    _remember(data, restored(named(data), content))


def _remember(data: TopicData, edits: Annotations) -> None:
    everything = st.session_state.setdefault("annotations", {})
    everything[data.fingerprint] = merged(everything.get(data.fingerprint, Annotations()), edits)


def synchronise(data: TopicData) -> str | None:
    """Merge the session's names with the stored ones, both ways. Returns why it could not."""
    try:
        (_with_disk if models.is_local() else _with_browser)(data)
    except TopicloomError as error:
        return f"Your names are not being kept; download them from the sidebar. {error}"
    return None


def _with_disk(data: TopicData) -> None:
    stored = local_store.read_annotations(data.fingerprint)
    _remember(data, stored)
    if (everything := named(data).annotations) != stored:
        local_store.add_annotations(data.fingerprint, everything)


def _with_browser(data: TopicData) -> None:
    def merge(stored: str | None) -> str | None:
        if stored:
            _remember(data, from_json(stored, data.fingerprint))
        everything = named(data).annotations
        return to_json(everything, data.fingerprint) if everything.names else None

    is_kept = browser.keep(f"topicloom-names-{data.fingerprint}", merge)
    if not is_kept and named(data).annotations != data.annotations:
        raise TopicloomError("This browser refuses to store them.")
