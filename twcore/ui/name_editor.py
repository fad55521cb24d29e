"""A table in which the names, and nothing else, can be edited."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from twcore.annotations import MAX_NAME_LENGTH, with_names
from twcore.annotations.editing import Topics
from twcore.schema import TopicData
from twcore.ui import annotating

_ROW_HEIGHT, _MOST_ROWS = 33, 20


def draw(
    data: TopicData,
    table: pd.DataFrame,
    subjects: Sequence[Topics],
    name: str,
    columns: Mapping[str, Any],
) -> None:
    """Each row names one of ``subjects``. ``table`` has a ``name`` and a ``share``."""
    # The editor lays its own edits over the data. If one is out of date, it must start afresh.
    state = st.session_state.setdefault(f"{name} edits", {"resets": 0, "applied": {}, "of": None})
    names, rows = table["name"].tolist(), (data.fingerprint, list(subjects))
    if rows != state["of"] or any(names[row] != text for row, text in state["applied"].items()):
        state = {"resets": state["resets"] + 1, "applied": {}, "of": rows}
        st.session_state[f"{name} edits"] = state  # the old editor keeps its own: see ``bound``
    key = f"{name}-{state['resets']}"

    def apply_edits() -> None:
        edits = {int(r): e["name"] for r, e in st.session_state[key]["edited_rows"].items() if e}
        new = dict(edits.items() - state["applied"].items())
        state["applied"].update(new)
        annotating.edit(data, with_names, {subjects[row]: text or "" for row, text in new.items()})

    share = st.column_config.ProgressColumn(
        "Importance" if data.signed_documents else "Share",
        width=140,
        format="percent",
        max_value=float(table["share"].fillna(1).max()) or 1,
    )
    named = st.column_config.TextColumn("Name", width=230, max_chars=MAX_NAME_LENGTH)
    st.data_editor(
        table if data.n_documents else table.drop(columns=["share", "documents"], errors="ignore"),
        key=key,
        on_change=apply_edits,
        hide_index=True,
        disabled=[column for column in table if column not in ("name", "show")],
        row_height=_ROW_HEIGHT,
        height=_ROW_HEIGHT * min(len(table), _MOST_ROWS) + 36,
        column_config={"name": named, "share": share, **columns},
    )
