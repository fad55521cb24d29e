"""Small components: the browser's storage, address and keys, and text with parts to click."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

_ASSETS = Path(__file__).with_name("assets")


@st.cache_resource(show_spinner=False)
def _component(name: str) -> Any:
    files = {kind: _ASSETS / f"{name}.{kind}" for kind in ("js", "css")}
    code = {kind: file.read_text(encoding="utf-8") for kind, file in files.items() if file.exists()}
    return st.components.v2.component(f"topicloom_{name}", js=code["js"], css=code.get("css"))


def keep(key: str, merge: Callable[[str | None], str | None], must_report: bool = False) -> bool:
    """Keep ``merge(what the browser holds)`` in the browser's storage; false if it refuses.

    The browser writes only over the text that the server has seen. If another tab has changed it
    since, the browser reports that instead, and the next run merges again. With
    ``must_report`` it also reports that it holds nothing, as "".
    """
    report = st.session_state.get(key, {})
    seen, wanted = report.get("stored"), None
    try:
        wanted = merge(seen)
    finally:
        _component("storage")(
            key=key,
            data={"key": key, "seen": seen, "wanted": wanted, "mustReport": must_report},
            on_stored_change=lambda: None,
            on_failed_change=lambda: None,
        )
    return not report.get("failed")


def watch_address() -> None:
    _component("address")(key="topicloom-address", on_reconnected_change=lambda: None)


def help_the_keyboard() -> None:
    _component("keys")(key="topicloom-keys")


def rich_text(html: str, key: str, on_click: Callable[[str], None]) -> None:
    """Show HTML from ``twcore.ui.markup``, and report clicks on elements with a data-target."""
    _component("rich_text")(
        key=key,
        data=html,
        on_clicked_change=lambda: on_click(st.session_state[key]["clicked"] or ""),
    )
