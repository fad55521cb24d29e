"""The charts and tables of the page that is being drawn, so that each can be downloaded."""

from __future__ import annotations

from collections.abc import Callable

import pandas as pd
import streamlit as st

from twcore.figures.figure import Figure

Offer = Figure | Callable[[], pd.DataFrame]


def clear() -> None:
    st.session_state["offers"] = {}


def add(title: str, offer: Offer) -> None:
    on_this_page()[title] = offer


def on_this_page() -> dict[str, Offer]:
    offers: dict[str, Offer] = st.session_state["offers"]
    return offers
