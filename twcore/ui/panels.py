"""Pieces that several pages share."""

from __future__ import annotations

import functools
import io
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pandas as pd
import streamlit as st

from twcore.analysis import maps, shares, words
from twcore.analysis.ahead import ready
from twcore.analysis.documents import ranked_documents
from twcore.analysis.notes import ranking_note
from twcore.analysis.paging import page_of
from twcore.errors import MissingInputError, TopicloomError
from twcore.export.table_files import table_bytes
from twcore.figures.bars import amount
from twcore.figures.figure import target
from twcore.schema import Array, Filter, TopicData
from twcore.storage import bundle
from twcore.ui import browser, charts, markup, offers, session
from twcore.ui.map_jobs import MAKER
from twcore.ui.markup import Chip, Spans, plain
from twcore.ui.session import View

_DOCUMENTS_PER_PAGE = 5
_SLOW_MAP_SECONDS = 20


@contextmanager
def explained() -> Iterator[None]:
    """In place of a panel that cannot be drawn, say what it lacks."""
    try:
        yield
    except TopicloomError as error:
        show = st.info if isinstance(error, MissingInputError) else st.error
        show(plain(error))


def rich_text(html: str, key: str) -> None:
    browser.rich_text(html, key, session.follow)


def chips(items: Sequence[Chip], key: str) -> None:
    rich_text(markup.chips(items), key)


def page_number(items: int, per_page: int, key: str, subject: object = None) -> int:
    """A pager, if there is more than one page. It goes back to 1 when its subject changes."""
    pages = math.ceil(items / per_page)
    if st.session_state.get(f"{key} subject") != (subject, pages):
        st.session_state[f"{key} subject"] = (subject, pages)
        if st.session_state.get(key, 1) != 1:
            st.session_state[key] = 1
    return st.pagination(pages, key=key, max_visible_pages=5) if pages > 1 else 1


def document_list(
    data: TopicData,
    rows: Array,
    key: str,
    subject: object,
    note: Callable[[int], str] = lambda _row: "",
    find: Callable[[str], Spans] | None = None,
) -> None:
    """All of ``rows``, a page at a time. ``subject`` is what they are the documents of."""
    listing = st.container()
    page = page_number(len(rows), _DOCUMENTS_PER_PAGE, f"{key}-page", subject)
    shown = page_of(rows, page, _DOCUMENTS_PER_PAGE)
    with listing:
        rich_text(markup.document_list(data, shown, [note(row) for row in shown], find), key)


def item_list(lines: Sequence[markup.Item], key: str, per_page: int) -> None:
    listing, page = st.container(), page_number(len(lines), per_page, f"{key}-page")
    with listing:
        rich_text(markup.items(page_of(lines, page, per_page)), key)


def topic_documents(view: View, where: Filter | None, key: str) -> None:
    """The current topic's documents, best first."""
    data, row = view.data, view.row
    if data.texts is None and data.sample_texts and where is None:
        st.caption("The texts that the model kept of this topic. Its corpus is not here.")
        rich_text(markup.loose_texts(data.sample_texts[row]), key)
        return
    pole = pole_choice(data)
    rows = ranked_documents(data, row, where, pole)
    hint = "Click a text to unfold it, or its id" if data.texts is not None else "Click an id"
    st.caption(f"{len(rows):,} {ranking_note(data)}. {hint} to open it.")
    document_list(data, rows, key, (row, where, pole), _share_note(view))


def documents_among(view: View, among: Array, key: str, subject: object, pole: int = 1) -> None:
    """The current topic's documents within a (D,) mask that use the chosen term, if any."""
    data, row, term = view.data, view.row, view.place.term
    rows, find = ranked_documents(data, row, view.where, pole), None
    rows = rows[among[rows]]
    if term is not None:
        rows = rows[np.isin(rows, words.documents_using(data, (term,), view.where))]
        find = functools.partial(words.term_spans, data, columns=words.columns_of(data, [term]))
    using = [] if term is None else [Chip(f"with “{term}”", "", target(term=""), "✕")]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{len(rows):,} documents, the best examples first", width="content")
        chips(using, f"{key}-term")
    document_list(data, rows, key, (subject, row, term, pole), _share_note(view), find)


def pole_choice(data: TopicData) -> int:
    if not data.signed_documents:
        return 1
    poles = {"Positive pole": 1, "Negative pole": -1}
    return poles[st.radio("Pole", list(poles), horizontal=True, label_visibility="collapsed")]


def _share_note(view: View) -> Callable[[int], str]:
    data, weights = view.data, shares.theta(view.data)[:, view.row]
    return lambda row: "" if data.clustering else amount(weights[row], data.signed_documents)


def file_name(data: TopicData, ending: str) -> str:
    return (re.sub(r"\W+", "-", data.title).strip("-")[:60] or "model") + ending


def bundle_button(view: View, label: str) -> None:
    """Download the open model with this visitor's annotations and the maps that are ready."""

    def content() -> bytes:
        file = io.BytesIO()
        model = view.data.original.overlay(maps=view.model.data.maps)
        bundle.write(model, file, ready(model))
        return file.getvalue()

    st.download_button(label, content, file_name(view.data, bundle.SUFFIX), on_click="ignore")


def table_button(view: View, name: str, make: Callable[[], pd.DataFrame]) -> None:
    def content() -> bytes:
        return table_bytes(make(), ".csv")

    offers.add(f"The {name} table", make)
    path, icon = file_name(view.data, f"-{name}.csv"), ":material/download:"
    st.download_button("CSV", content, path, key=f"csv-{name}", icon=icon, on_click="ignore")


def reset_button(chart: str) -> None:
    st.button("Reset", icon=":material/zoom_out_map:", on_click=charts.reset, args=[chart])


def umap_status(view: View, name: str, chart: str) -> View:
    """Ask for a UMAP map and show its progress. Returns the view with the map, if it is ready."""
    progress, now = MAKER.need(view.model, name), session.view()
    layout = (view.place.model, name, name in now.data.maps)
    if st.session_state.setdefault(f"{chart} layout", layout) != layout:
        st.session_state[f"{chart} layout"] = layout
        charts.reset(chart)  # a zoom or a region means nothing on another layout
    with st.container():
        if progress is not None and progress.failed:
            st.warning(
                "UMAP failed, so this stays a linear layout. The server's log has the cause."
            )
        elif progress is not None:
            _progress(view, name)
    return now


def layout_name(view: View, name: str) -> str:
    if name in view.data.maps:
        return "UMAP"
    if name == maps.DOCUMENTS and maps.has_only_assignments(view.data):
        return "Scattered around their topics, for want of texts"
    return "Linear layout (principal components)"


@st.fragment(run_every=1)
def _progress(view: View, name: str) -> None:
    progress = MAKER.need(view.model, name)
    if progress is None or progress.failed:
        st.rerun()
    stage = "finishes another map" if progress.ahead else "works on this map"
    text = f"A linear layout is shown while UMAP {stage} ({progress.seconds:.0f} s)."
    if progress.seconds > _SLOW_MAP_SECONDS:
        text += " Its first use on a computer takes a few minutes."
    wanted = maps.map_names(view.data)
    st.progress(sum(done in view.model.data.maps for done in wanted) / len(wanted), text)
