"""How do the topics differ between groups of documents?"""

import streamlit as st

from twcore import figures
from twcore.analysis import groups, maps, shares
from twcore.analysis.names import topic_labels
from twcore.analysis.selection import grouping
from twcore.errors import MissingInputError
from twcore.figures.groups import GROUPS_PER_PAGE, MOST_BARS, MOST_HEAT_TOPICS, measure
from twcore.schema import Filter
from twcore.ui import charts, panels, shell
from twcore.ui.markup import plain
from twcore.ui.session import choice, choose

view = shell.enter()
data, by = view.data, view.place.by
shares.require_documents(data)
if by is None:
    raise MissingInputError(
        "The corpus has no metadata to group by. Open the model with a table that has, beside "
        "the texts, columns such as author or year."
    )
sizes = groups.group_sizes(data, by, view.where)
if not sizes:
    raise MissingInputError(
        "No document in these groups has a topic. Choose others in the sidebar."
    )
group = view.place.focus if view.place.focus in sizes else max(sizes, key=sizes.__getitem__)

left, right = st.columns([9, 11])
with left, st.card(f"Groups by {plain(by)}") as card:
    with card.header_extras:
        panels.reset_button("group-map")
    view = panels.umap_status(view, maps.group_map(by), "group-map")
    points = figures.group_map.parts(
        view.data, by, group, where=view.where, view=charts.zoom("group-map")
    )
    charts.draw(points, "group-map", "Map of the groups")
    st.caption(
        f"{panels.layout_name(view, maps.group_map(by))}: near groups have similar topics. Colour "
        "is the largest topic, size the number of documents. Click a group to choose it."
    )

with right, st.card(f"Topics of {sizes[group]:,} documents") as card:
    card.header_extras.selectbox(
        "Group",
        label_visibility="collapsed",
        width=230,
        **choice("focus", list(sizes), group, lambda focus: choose(focus=focus)),
    )
    charts.draw(figures.group_topics.parts(data, by, group), "group-topics", "The group's topics")
    st.caption(
        "Colour is this group; grey, the whole corpus. Both are means over documents, so they "
        "differ from the topics' sizes, which count each document by its length."
        + f" Its {MOST_BARS} largest topics are shown."
        * (data.n_topics > MOST_BARS)
    )

left, right = st.columns([9, 11])
with left, st.card(f"What sets {plain(group)} apart", height="content"), panels.explained():
    if len(grouping(data, by).labels) < 2:
        raise MissingInputError("All documents are in one group, so there is nothing to compare.")
    charts.draw(figures.group_cloud.parts(data, by, group), "group-cloud", "Distinctive words")
    st.caption(
        "Words that this group uses more than all other documents do; the surer the difference, "
        "the larger the word. Colour is the word's main topic."
    )

with right, st.card(f"Its documents of {plain(topic_labels(data)[view.row])}"):
    panels.topic_documents(view, Filter(by, (group,)), "group-documents")

with st.card("Every group and topic", height="content"):
    page = panels.page_number(len(sizes), GROUPS_PER_PAGE, "heat-page", (by, view.where))
    cells = figures.group_heat_map.parts(data, by, where=view.where, page=page)
    charts.draw(cells, "heat-map", "Heat map of groups and topics")
    sampled = f" The {MOST_HEAT_TOPICS} topics that reach highest are shown."
    st.caption(
        f"{measure(data)} of each topic in each group. Click a cell to list its documents above."
        + sampled * (data.n_topics > MOST_HEAT_TOPICS)
    )
