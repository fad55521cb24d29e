"""The table of all topics, in which names can be edited."""

from __future__ import annotations

import streamlit as st

from twcore import tables
from twcore.analysis.names import short_names
from twcore.annotations import MAX_NAME_LENGTH
from twcore.ui import names
from twcore.ui.session import View, choose

_ROW_HEIGHT, _MOST_ROWS = 33, 20


def draw(view: View) -> None:
    data, config = view.data, st.column_config
    table = tables.topics(data, where=view.where).drop(columns="importance")
    table["name"] = short_names(data)
    table.insert(0, "show", ":material/visibility:")
    key = _editor_key(view, table["name"].tolist())
    share = "Importance" if data.signed_documents else "Share"
    st.data_editor(
        table if data.n_documents else table.drop(columns=["share", "documents"]),
        key=key,
        on_change=lambda: _apply_edits(view, key),
        hide_index=True,
        disabled=[name for name in table if name not in ("name", "show")],
        row_height=_ROW_HEIGHT,
        height=_ROW_HEIGHT * min(len(table), _MOST_ROWS) + 36,
        column_config={
            "show": config.ButtonColumn(
                "",
                width=40,
                type="tertiary",
                key="show-topic",
                on_click=lambda: choose(
                    topic=int(data.topic_ids[st.session_state["show-topic"].row])
                ),
            ),
            "topic": config.NumberColumn("Topic", width=55, format="%d"),
            "name": config.TextColumn("Name", width=230, max_chars=MAX_NAME_LENGTH),
            "share": config.ProgressColumn(
                share,
                width=140,
                format="percent",
                max_value=float(table["share"].fillna(1).max()) or 1,
            ),
            "documents": config.NumberColumn(
                "Documents", width=90, format="localized", help="Documents whose topic this is"
            ),
            "words": config.TextColumn("Top words", width=500),
        },
    )


def _editor_key(view: View, current: list[str]) -> str:
    """The editor lays its own edits over the data. If one is out of date, it must start afresh."""
    state = st.session_state.setdefault("topic table", {"resets": 0, "applied": {}})
    if any(current[row] != name for row, name in state["applied"].items() if row < len(current)):
        state.update(resets=state["resets"] + 1, applied={})
    return f"topic-table-{view.data.fingerprint}-{state['resets']}"


def _apply_edits(view: View, key: str) -> None:
    edits = {int(row): e["name"] for row, e in st.session_state[key]["edited_rows"].items() if e}
    applied = st.session_state["topic table"]["applied"]
    new = {row: name for row, name in edits.items() if row not in applied or applied[row] != name}
    applied.update(new)
    names.rename(view.data, {view.data.topic_ids[row]: name or "" for row, name in new.items()})
