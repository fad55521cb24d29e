"""What can be done to the current topic without refitting: a note, a merge, junk, hidden words."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import streamlit as st

from twcore.analysis import shares
from twcore.analysis.hiding import is_shown
from twcore.analysis.names import topic_keys, topic_labels, topic_notes
from twcore.analysis.terms import term_table
from twcore.analysis.topics import nearest_topics
from twcore.annotations import MAX_NOTE_LENGTH, with_hidden_words, with_junk, with_notes
from twcore.annotations.subjects import merge_obstacle
from twcore.schema import Annotations, TopicData
from twcore.ui import annotating
from twcore.ui.annotating import edit
from twcore.ui.session import View, bound

_WORDS_OFFERED = 40


def text_box(
    view: View, kind: str, text: str, change: Callable[[TopicData, dict[Any, str]], Annotations]
) -> dict[str, Any]:
    """``bound`` for a box of the current topic's own, so that typed text cannot land on another."""
    data = view.data
    name = f"{kind}-{data.fingerprint}-{topic_keys(data)[view.row]}"
    return bound(name, text, lambda typed: edit(data, change, {view.topic: typed}))


def draw(view: View) -> None:
    data, topic, note = view.data, view.topic, topic_notes(view.data)[view.row]
    st.text_area(
        "Note",
        note,
        max_chars=MAX_NOTE_LENGTH,
        width=380,
        placeholder="What it means, and any doubts",
        **text_box(view, "note", note, with_notes),
    )
    is_junk = not is_shown(data)[view.row]
    if not is_junk:
        _merging(view)
    _hiding(view)
    st.button(
        "It is not junk" if is_junk else "Mark it as junk",
        on_click=lambda: edit(data, with_junk, [topic], not is_junk),
    )
    st.caption("Each of these can be undone under Judge › Annotations.")


def _merging(view: View) -> None:
    data, labels = view.data, topic_labels(view.data)
    rows = nearest_topics(data, view.row, len(shares.real_topics(data)))["row"]
    ids = {labels[row]: int(data.topic_ids[row]) for row in rows}
    if obstacle := merge_obstacle(data, (view.topic, *ids.values())):
        st.caption(obstacle)
        return
    key = f"merge-{topic_keys(data)[view.row]}"

    def merge() -> None:
        if (label := st.session_state[key]) in ids:
            annotating.merge(data, [view.topic, ids[label]])
        st.session_state[key] = None

    hint = "Another topic; the nearest come first"
    st.selectbox("Merge it with", list(ids), None, key=key, placeholder=hint, on_change=merge)


def _hiding(view: View) -> None:
    data, place = view.data, view.place
    terms = term_table(data, view.row, _WORDS_OFFERED, place.relevance, ranking=place.ranking)

    def hide() -> None:
        if (term := st.session_state["hide-word"]) is not None:
            edit(data, with_hidden_words, [term])
        st.session_state["hide-word"] = None

    hint = "It leaves every topic's list"
    st.selectbox(
        "Hide a word", terms["term"], None, key="hide-word", placeholder=hint, on_change=hide
    )
