"""The table of all topics."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from twcore import tables
from twcore.analysis import periods, timeline
from twcore.analysis.hiding import shown_topics
from twcore.analysis.names import short_names
from twcore.errors import TopicloomError
from twcore.figures.figure import target
from twcore.ui import name_editor, session
from twcore.ui.session import View

EYE = ":material/visibility:"
_MOST_BARS = 130


def draw(view: View) -> None:
    data, config = view.data, st.column_config
    table = tables.topics(data, where=view.where).drop(columns="importance")
    names, ids = short_names(data), table["topic"].tolist()
    table["name"] = [names[row] for row in shown_topics(data)]
    table.insert(0, "show", EYE)
    if (lines := _sparklines(view)) is not None:
        table.insert(5, "time", lines)
    unused = ["members"] * (data.merging is None) + ["note"] * (table["note"] == "").all().item()
    columns = {
        "show": show_column([target(topic=topic) for topic in ids], "show-topic"),
        "topic": config.NumberColumn("Topic", width=55, format="%d"),
        "documents": config.NumberColumn(
            "Documents", width=90, format="localized", help="Documents whose topic this is"
        ),
        "time": config.BarChartColumn(
            "Over time",
            width=130,
            y_min=None if data.signed_documents else 0,
            help="Each on its own scale",
        ),
        "words": config.TextColumn("Top words", width=500),
        "members": config.TextColumn("Made of"),
        "note": config.TextColumn("Note"),
    }
    name_editor.draw(data, table.drop(columns=unused), ids, "topic-table", columns)


def _sparklines(view: View) -> list[list[float]] | None:
    """As bars, since only those can leave a gap for a period without documents."""
    try:
        division = periods.division(view.data, **view.place.timing)
        means = timeline.course(view.data, division, view.where).means
    except TopicloomError:
        return None
    means = np.nan_to_num(means[:, shown_topics(view.data)]).T
    return means.round(4).tolist() if means.any() and means.shape[1] <= _MOST_BARS else None


def show_column(targets: Sequence[str], key: str) -> Any:
    """For a column of EYE, each of which leads to its row's target."""

    def follow() -> None:
        session.follow(targets[st.session_state[key].row])

    return st.column_config.ButtonColumn("", width=40, type="tertiary", key=key, on_click=follow)
