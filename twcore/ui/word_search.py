"""Finding words in the vocabulary as one types.

A list of all terms in a multiselect would cost a tenth of a second on every click.
"""

from __future__ import annotations

import streamlit as st

from twcore.analysis import words
from twcore.schema import TopicData
from twcore.ui import browser, markup, panels, session
from twcore.ui.markup import plain
from twcore.ui.session import View

_SUGGESTIONS = 12


def draw(view: View) -> None:
    _search(view.data)
    if chosen := view.place.words:
        columns = words.columns_of(view.data, chosen)
        panels.chips(
            markup.word_chips(view.data, columns, ["✕"] * len(chosen), True), "chosen-words"
        )
    else:
        st.caption("Until you choose a word, the current topic's first is shown.")


@st.fragment
def _search(data: TopicData) -> None:
    typed = st.text_input(
        "Search the vocabulary",
        key="word-search",
        max_chars=100,
        placeholder="Search the vocabulary",
        icon=":material/search:",
        label_visibility="collapsed",
        live=True,
    )
    if not typed.strip():
        return
    if len(found := words.suggestions(data, typed, _SUGGESTIONS)):
        browser.rich_text(
            markup.chips(markup.word_chips(data, found, adding=True)), "matches", _add
        )
    else:
        st.caption(f"No term holds “{plain(typed)}”. It may be too rare, or a stop word.")


def _add(target: str) -> None:
    session.follow(target)
    st.session_state["word-search"] = ""
    st.rerun()
