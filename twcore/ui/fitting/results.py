"""A running fit, and what a fitted model offers: its record, its spreadsheets and a lesson."""

from __future__ import annotations

import time

import numpy as np
import streamlit as st

from twcore.analysis import generating, recipe
from twcore.analysis.hiding import kept_topics
from twcore.analysis.names import topic_labels
from twcore.figures.colours import topic_colours
from twcore.ui import downloads, markup, panels, session
from twcore.ui.fitting.job import Job
from twcore.ui.markup import plain
from twcore.ui.session import View

_WORDS, _MOST_TOPICS = 60, 4


@st.fragment(run_every=0.5)
def progress(job: Job) -> None:
    if job.is_done:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        seconds = time.monotonic() - job.began
        st.markdown(f":material/hourglass_top: {plain(job.stage)} … {seconds:.0f} s")
        st.button("Cancel", on_click=setattr, args=(job, "is_cancelled", True))
    st.caption("You can use the other pages meanwhile. The models will appear in the sidebar.")


def record(view: View, is_several: bool) -> None:
    with st.card(f"How {plain(view.data.title)} was fitted", height="content"):
        with st.container(horizontal=True):
            st.button(
                "See its topics", type="primary", on_click=session.follow, args=["page=topics"]
            )
            if is_several:
                st.button("Compare the models", on_click=session.follow, args=["page=compare"])
            downloads.spreadsheets_button(view)
        st.code(recipe.paragraph(view.data), None, wrap_lines=True)
        st.code(recipe.command(view.data), None, wrap_lines=True)


def lesson(view: View) -> None:
    data, labels = view.data, topic_labels(view.data)
    rows = {labels[row]: row for row in kept_topics(data).tolist()}
    generating.draw(data, np.ones(data.n_topics), 0, 0)  # which says if the model cannot
    st.caption(
        "For each word, the model picks a topic from your mixture, and then one of its words."
    )
    chosen = st.multiselect("Topics", list(rows), list(rows)[:2], max_selections=_MOST_TOPICS)
    mixture = np.zeros(data.n_topics)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for label in chosen:
            mixture[rows[label]] = st.slider(plain(label), 0, 100, 50, 5)
        if st.button("Draw again"):
            st.session_state["draws"] = st.session_state.get("draws", 0) + 1
    topics, columns = generating.draw(data, mixture, _WORDS, st.session_state.get("draws", 0))
    panels.rich_text(markup.drawn_text(data, topics, columns), "drawn")
    colours = topic_colours(data)
    panels.chips([markup.Chip(label, colours[rows[label]]) for label in chosen], "drawn-topics")
