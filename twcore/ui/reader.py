"""The close reading of one text: a document of the corpus, or one that the visitor pasted."""

from __future__ import annotations

import streamlit as st

from twcore import figures
from twcore.analysis import reading, shares
from twcore.analysis.documents import similar_documents
from twcore.analysis.notes import text_note
from twcore.analysis.reading import Passage
from twcore.schema import TopicData
from twcore.ui import charts, markup, panels
from twcore.ui.session import View

MAX_PASTED_CHARACTERS = 200_000
_SIMILAR = 25


def document(view: View, row: int) -> Passage:
    data = view.data
    passage = reading.document_passage(data, row)
    panels.rich_text(markup.document_facts(data, row), "facts")
    if shares.document_topics(data)[row] == shares.NO_TOPIC:
        st.info("This document is unassigned: it has no word that the model knows, or no weight.")
    _read(data, passage, row)
    return passage


def pasted(view: View) -> Passage | None:
    text = st.text_area(
        "A text of your own",
        key="pasted",
        max_chars=MAX_PASTED_CHARACTERS,
        placeholder="Paste a text and press Ctrl+Enter. It is not stored.",
        label_visibility="collapsed",
        persist_state="session",
    )
    if not text.strip():
        return None
    passage = reading.pasted_passage(view.data, text)
    if not passage.shares.any():
        st.info("No word of this text has any weight in the model, so it has no topics.")
        return None
    if passage.assigned is not None:
        panels.chips(markup.topic_chips(view.data, [passage.assigned], ["assigned"]), "facts")
    _read(view.data, passage, None)
    return passage


def _read(data: TopicData, passage: Passage, row: int | None) -> None:
    if row is not None and data.texts is None:
        st.info("Open the model with its corpus to read this document's text.")
    else:
        text = st.container()
        page = panels.page_number(len(passage.text), markup.CHARACTERS_PER_PAGE, "text-page", row)
        with text:
            panels.rich_text(markup.coloured_text(data, passage, page), "text")
        note = text_note(data, pasted=row is None)
        st.caption(f"Each term has the colour of the topic that explains it here. {note}")
    # A clustering model's stored probabilities come first, since its shares are only inferred.
    label, first = "The model's own numbers", data.clustering
    raw = passage.raw is not None and st.toggle(label, first, key=f"raw-{first}")
    if passage.shares.any() or raw:
        topics = figures.document_topics.parts(data, passage, raw=raw)
        charts.draw(topics, "document-topics", "The text's topics")


def timeline(view: View, passage: Passage) -> None:
    terms = len(passage.terms.columns)
    if terms < 3:
        st.info("A timeline needs a text with at least three of the model's terms.")
        return
    chart = st.container()
    window = st.slider(
        "Terms in a window", 2, terms, reading.default_window(passage), key=f"window-{terms}"
    )
    with chart, panels.explained():
        lines = figures.document_timeline.parts(view.data, passage, window=window)
        charts.draw(lines, "timeline", "Topics through the text")


def similar(view: View, to: int | Passage) -> None:
    wanted = to.shares if isinstance(to, Passage) else to
    rows, cosines = similar_documents(view.data, wanted, view.where, _SIMILAR)
    likeness = dict(zip(rows.tolist(), cosines.tolist(), strict=True))
    subject = (getattr(to, "text", to), view.where)
    panels.document_list(view.data, rows, "similar", subject, lambda row: f"{likeness[row]:.2f}")
