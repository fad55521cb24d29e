"""The table of the themes that the tree is cut into."""

from __future__ import annotations

import streamlit as st

from twcore.analysis import hierarchy
from twcore.figures.figure import target
from twcore.schema import topics_of_key
from twcore.ui import name_editor, panels
from twcore.ui.session import View
from twcore.ui.topic_table import EYE, show_column


def draw(view: View, nodes: list[int]) -> None:
    data, config = view.data, st.column_config
    table = hierarchy.theme_table(data, nodes, view.where)
    targets = [target(branch=hierarchy.ends_of(data, node)) for node in nodes]
    columns = {
        "show": show_column(targets, "show-theme"),
        "topics": config.TextColumn("Topics", width=180),
        "words": config.TextColumn("Top words", width=480),
    }
    with st.card("Themes", height="content") as card:
        with card.header_extras:
            panels.table_button(view, "themes", lambda: table)
        shown = table.assign(show=EYE)[["show", "name", "share", "topics", "words"]]
        subjects = list(map(topics_of_key, table["topics"]))
        name_editor.draw(data, shown, subjects, "theme-table", columns)
        st.caption("Double-click a name to change it. It stays with exactly these topics.")
