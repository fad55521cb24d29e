"""The table of all topics."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import streamlit as st

from twcore import tables
from twcore.analysis.hiding import shown_topics
from twcore.analysis.names import short_names
from twcore.figures.figure import target
from twcore.ui import name_editor, session
from twcore.ui.session import View

EYE = ":material/visibility:"


def draw(view: View) -> None:
    data, config = view.data, st.column_config
    table = tables.topics(data, where=view.where).drop(columns="importance")
    names, ids = short_names(data), table["topic"].tolist()
    table["name"] = [names[row] for row in shown_topics(data)]
    table.insert(0, "show", EYE)
    unused = ["members"] * (data.merging is None) + ["note"] * (table["note"] == "").all().item()
    columns = {
        "show": show_column([target(topic=topic) for topic in ids], "show-topic"),
        "topic": config.NumberColumn("Topic", width=55, format="%d"),
        "documents": config.NumberColumn(
            "Documents", width=90, format="localized", help="Documents whose topic this is"
        ),
        "words": config.TextColumn("Top words", width=500),
        "members": config.TextColumn("Made of"),
        "note": config.TextColumn("Note"),
    }
    name_editor.draw(data, table.drop(columns=unused), ids, "topic-table", columns)


def show_column(targets: Sequence[str], key: str) -> Any:
    """For a column of EYE, each of which leads to its row's target."""

    def follow() -> None:
        session.follow(targets[st.session_state[key].row])

    return st.column_config.ButtonColumn("", width=40, type="tertiary", key=key, on_click=follow)
