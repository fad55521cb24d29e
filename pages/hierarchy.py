"""Which topics belong together, and what larger themes do they make?"""

import streamlit as st

from twcore import figures
from twcore.analysis import hierarchy
from twcore.analysis.notes import tree_note
from twcore.annotations.subjects import merge_obstacle
from twcore.figures.figure import target
from twcore.figures.hierarchy import MOST_LEAVES
from twcore.ui import annotating, charts, panels, shell, theme_table
from twcore.ui.markup import Chip
from twcore.ui.session import bound, choose

MOST_THEMES, STEPS_SHOWN = 40, 4

view = shell.enter()
data, branch = view.data, view.place.branch
path = hierarchy.branch_of(data, branch)
topics = data.topic_ids[hierarchy.tree(data).items(path[-1])].tolist()
most = min(len(topics), MOST_THEMES)
count = min(view.place.themes or hierarchy.default_themes(len(topics)), most)

left, right = st.columns(2, vertical_alignment="center")
with left, st.container(horizontal=True, vertical_alignment="center"):
    steps = hierarchy.branches(data, path[1:][-STEPS_SHOWN:], view.where)
    trail = [
        Chip(f"› {name}", "", target(branch=hierarchy.ends_of(data, node)))
        for node, name in zip(steps["node"], steps["name"], strict=True)
    ]
    panels.chips([Chip("All topics", "", target(branch="")), *trail], "trail")
    if len(path) > 1 and len(topics) > 1:

        def merge() -> None:
            annotating.merge(data, topics)
            choose(branch=(), themes=None)

        obstacle = merge_obstacle(data, tuple(topics))
        label = f"Merge these {len(topics):,} topics"
        st.button(label, help=obstacle, disabled=obstacle is not None, on_click=merge)
if most > 1:
    cut = bound("themes", count, lambda themes: choose(themes=themes))
    right.slider("Cut it into this many themes", 1, most, count, **cut)

left, right = st.columns(2)
with left, st.card("Tree"):
    tree = figures.dendrogram.parts(data, branch, themes=count, where=view.where)
    charts.draw(tree, "dendrogram", "Tree of the topics")
    folded = " Small branches are folded." * (len(topics) > MOST_LEAVES)
    st.caption(f"{tree_note(data)} Each theme has a colour.{folded} Click a joint to zoom in.")

with right, st.card("Themes and their topics"):
    boxes = figures.icicle.parts(data, branch, themes=count, where=view.where)
    charts.draw(boxes, "icicle", "Icicle of themes and topics")
    size = "importance" if data.signed_documents else "share of the corpus"
    height = f"Height is {size}." if data.n_documents else "Heights need the corpus."
    st.caption(f"{height} Click a theme to zoom in, or a topic to open it.")

theme_table.draw(view, hierarchy.themes(data, count, path[-1]))
