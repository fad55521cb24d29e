"""Buttons that download a model's results."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from twcore.export import images, workbooks
from twcore.export.table_files import table_bytes
from twcore.figures.figure import Figure
from twcore.figures.style import Style
from twcore.ui import offers
from twcore.ui.panels import file_name
from twcore.ui.session import View

_TABLE_FORMATS = {
    "CSV": ".csv",
    "Excel": ".xlsx",
    "Parquet": ".parquet",
    "Markdown": ".md",
    "LaTeX": ".tex",
}
_LOOKS = {
    "Colour": Style(),
    "Colour-blind safe": Style(palette="okabe-ito"),
    "Grey": Style(theme="print"),
}


@st.dialog("Download from this page", width="medium")
def from_this_page(view: View) -> None:
    if not (found := offers.on_this_page()):
        st.caption("This page has no chart or table.")
        return
    title = st.selectbox("What", list(found), label_visibility="collapsed")
    offer = found[title]
    if isinstance(offer, Figure):
        figure_buttons(view, title, offer, "sidebar")
    else:
        table_buttons(view, title, offer, "sidebar")


def _button(
    view: View, label: str, name: str, suffix: str, make: Callable[[], bytes], place: str
) -> None:
    ending = "-" + re.sub(r"\W+", "-", name.lower()) + suffix
    key = f"download-{place}-{label}"
    st.download_button(label, make, file_name(view.data, ending), key=key, on_click="ignore")


def figure_buttons(view: View, name: str, figure: Figure, key: str = "page") -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        look = st.selectbox(
            "Look", list(_LOOKS), key=f"look-{key}", width=190, persist_state="session"
        )
        width = st.number_input(
            "Width",
            300,
            3000,
            int(np.clip(figure.width, 300, 3000)),
            20,
            key=f"width-{key}-{name}",
            width=150,
        )
    style = replace(_LOOKS[look], width=width)

    def drawn(suffix: str) -> bytes:
        return images.rendered([figure.styled(style)], suffix)[0]

    with row:
        for suffix in images.SUFFIXES:
            _button(view, suffix[1:].upper(), name, suffix, partial(drawn, suffix), key)
        _button(view, "Its data", name, ".csv", lambda: table_bytes(figure.table(), ".csv"), key)


def table_buttons(
    view: View, name: str, make: Callable[[], pd.DataFrame], key: str = "page"
) -> None:
    def written(suffix: str) -> bytes:
        return table_bytes(make(), suffix)

    with st.container(horizontal=True):
        for label, suffix in _TABLE_FORMATS.items():
            _button(view, label, name, suffix, partial(written, suffix), key)


def spreadsheets_button(view: View) -> None:
    st.download_button(
        "Spreadsheets",
        lambda: workbooks.spreadsheets(view.data),
        file_name(view.data, ".xlsx"),
        help="An Excel file with each topic's ranked words, and each document's topics",
        icon=":material/download:",
        on_click="ignore",
    )
