"""The Groups page's view of how well the topics predict a document's group."""

from __future__ import annotations

from typing import Any

import streamlit as st

from twcore import figures, tables
from twcore.analysis import shares
from twcore.analysis.prediction import FOLDS
from twcore.ui import assumptions, charts, panels
from twcore.ui.group_profile import group_choice
from twcore.ui.markup import plain
from twcore.ui.session import View


def draw(view: View, by: str, group: str) -> None:
    data, config = view.data, st.column_config
    with st.container(horizontal=True):
        st.selectbox("Group", width=260, **group_choice(view, by, group))
        assumptions.cluster_choice(view, "Keep together in one fold")
    assumptions.suggestions(view, harm="the classifier is tested on what it has nearly seen")
    design: dict[str, Any] = {"cluster": view.place.cluster, "where": view.where}
    with st.spinner("Cross-validating"):
        table = tables.prediction(data, by=by, **design)
    whole, (left, right) = table.iloc[0], st.columns([11, 9])
    with left, st.card(f"Predicting {plain(by)} from the topics", height="content") as card:
        with card.header_extras:
            panels.table_button(view, "prediction", lambda: table)
        one, two, three = st.columns(3)
        one.metric("Right", f"{whole['accuracy']:.1%}")
        two.metric("Right by guessing the largest", f"{whole['baseline']:.1%}")
        three.metric("Mean AUC", f"{whole['auc']:.2f}", help="0.5 is chance, and 1 is perfect.")
        columns: dict[str, Any] = {
            "group": "Group",
            "documents": config.NumberColumn("Documents", format="localized"),
            "accuracy": config.NumberColumn("Found", format="percent"),
            "auc": config.NumberColumn("AUC", format="%.2f"),
            "topics": "Telling topics",
        }
        st.dataframe(table.iloc[1:][list(columns)], hide_index=True, column_config=columns)
        counted = shares.included(data, view.where).sum()
        st.caption(
            f"Logistic regression under {FOLDS}-fold cross-validation, on {whole['documents']:,} "
            f"of {counted:,} documents. Tiny groups are left out, and a large corpus is sampled."
        )
    with right, st.card(f"Topics that tell {plain(group)}", height="content"), panels.explained():
        bars = figures.telling_topics.parts(data, by, group, **design)
        charts.draw(bars, "telling", "The topics that predict the group")
        st.caption("To the right, more of the topic makes this group likelier.")
