"""The Groups page's first view: all groups on a map, and the topics and words of one."""

from __future__ import annotations

from typing import Any

import streamlit as st

from twcore import figures
from twcore.analysis import groups, maps
from twcore.analysis.names import topic_labels
from twcore.analysis.selection import grouping
from twcore.errors import MissingInputError
from twcore.figures.groups import GROUPS_PER_PAGE, MOST_BARS, MOST_HEAT_TOPICS, measure
from twcore.schema import Filter
from twcore.ui import charts, panels
from twcore.ui.markup import plain
from twcore.ui.session import View, choice, choose


def group_choice(view: View, by: str, group: str) -> dict[str, Any]:
    names = list(groups.group_sizes(view.data, by, view.where))
    return choice("focus", names, group, lambda focus: choose(focus=focus))


def draw(view: View, by: str, group: str) -> None:
    data, (left, right) = view.data, st.columns([9, 11])
    with left:
        _map(view, by, group)
    with right:
        _topics(view, by, group)
    left, right = st.columns([9, 11])
    with left, st.card(f"What sets {plain(group)} apart", height="content"), panels.explained():
        if len(grouping(data, by).labels) < 2:
            raise MissingInputError(
                "All documents are in one group, so there is nothing to compare."
            )
        charts.draw(figures.group_cloud.parts(data, by, group), "group-cloud", "Distinctive words")
        st.caption(
            "Words that this group uses more than all other documents do; the surer the "
            "difference, the larger the word. Colour is the word's main topic."
        )
    with right, st.card(f"Its documents of {plain(topic_labels(data)[view.row])}"):
        panels.topic_documents(view, Filter(by, (group,)), "group-documents")
    _heat_map(view, by)


def _map(view: View, by: str, group: str) -> None:
    with st.card(f"Groups by {plain(by)}") as card:
        with card.header_extras:
            panels.reset_button("group-map")
        view = panels.umap_status(view, maps.group_map(by), "group-map")
        points = figures.group_map.parts(
            view.data, by, group, where=view.where, view=charts.zoom("group-map")
        )
        charts.draw(points, "group-map", "Map of the groups")
        st.caption(
            f"{panels.layout_name(view, maps.group_map(by))}: near groups have similar topics. "
            "Colour is the largest topic, size the number of documents. Click a group to choose it."
        )


def _topics(view: View, by: str, group: str) -> None:
    data, size = view.data, groups.group_sizes(view.data, by, view.where)[group]
    with st.card(f"Topics of {size:,} documents") as card:
        card.header_extras.selectbox(
            "Group", label_visibility="collapsed", width=230, **group_choice(view, by, group)
        )
        bars = figures.group_topics.parts(data, by, group)
        charts.draw(bars, "group-topics", "The group's topics")
        st.caption(
            "Colour is this group; grey, the whole corpus. Both are means over documents, so they "
            "differ from the topics' sizes, which count each document by its length."
            + f" Its {MOST_BARS} largest topics are shown."
            * (data.n_topics > MOST_BARS)
        )


def _heat_map(view: View, by: str) -> None:
    data, count = view.data, len(groups.group_sizes(view.data, by, view.where))
    with st.card("Every group and topic", height="content"):
        page = panels.page_number(count, GROUPS_PER_PAGE, "heat-page", (by, view.where))
        cells = figures.group_heat_map.parts(data, by, where=view.where, page=page)
        charts.draw(cells, "heat-map", "Heat map of groups and topics")
        sampled = f" The {MOST_HEAT_TOPICS} topics that reach highest are shown."
        st.caption(
            f"{measure(data)} of each topic in each group. Click a cell for its documents above."
            + sampled * (data.n_topics > MOST_HEAT_TOPICS)
        )
