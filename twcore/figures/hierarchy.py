"""The tree of the topics, as a dendrogram and as an icicle."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from twcore.analysis import hierarchy, shares
from twcore.analysis.arrays import normalised
from twcore.analysis.names import topic_labels
from twcore.figures.bars import amount
from twcore.figures.colours import GREY, topic_colours
from twcore.figures.figure import (
    FIXED_SIZE,
    INK,
    NO_PADDING,
    PAPER,
    Figure,
    click_selections,
    clickable,
    figure,
    own_colour,
    source,
    target,
    unit_axes,
)
from twcore.schema import Filter, TopicData

MOST_LEAVES = 40
_LINE, _LEAST_HEIGHT, _NAMES_WIDTH = 19, 560, 235


def _height(leaves: int) -> int:
    return max(_LEAST_HEIGHT, _LINE * min(leaves, MOST_LEAVES) + 60)


def _described(data: TopicData, nodes: Sequence[int], where: Filter | None) -> pd.DataFrame:
    """``hierarchy.branches``, as marks. A branch has the colour of its largest topic."""
    found, labels = hierarchy.branches(data, nodes, where), topic_labels(data)
    prior, marks = shares.topic_prior(data, None), []
    for node, name, share, words, rows in found[["node", "name", "share", "words", "rows"]].values:
        size = "" if np.isnan(share) else amount(share, False)
        is_topic = len(rows) == 1
        marks.append(
            {
                "label": labels[rows[0]] if is_topic else f"{name} ({len(rows):,} topics)",
                "detail": " · ".join(filter(None, [size, words])),
                "colour": topic_colours(data)[rows[prior[rows].argmax()]],
                "value": share,
                "is_branch": not is_topic,
                "target": target(page="topics", topic=data.topic_ids[rows[0]])
                if is_topic
                else target(branch=hierarchy.ends_of(data, node)),
            }
        )
    return pd.DataFrame(marks, index=list(nodes))


@figure
def dendrogram(
    data: TopicData,
    branch: Sequence[int] = (),
    *,
    themes: int | None = None,
    where: Filter | None = None,
) -> Figure:
    """The tree, or its smallest branch with the topics of ``branch``, coloured by theme."""
    tree, root = hierarchy.tree(data), hierarchy.branch_of(data, branch)[-1]
    tips = tree.cut(MOST_LEAVES, root)
    nodes, ys = [root], {tip: (place + 0.5) / len(tips) for place, tip in enumerate(tips)}
    for node in nodes:  # which grows, parents first
        nodes += tree.children[node] * (node not in ys)
    joints = [node for node in reversed(nodes) if node not in ys]
    for node in joints:
        ys[node] = (ys[tree.children[node][0]] + ys[tree.children[node][-1]]) / 2
    top = max(tree.heights[node] for node in nodes) or 1.0
    xs = dict.fromkeys(tips, 1.0) | {node: 1 - tree.heights[node] / top for node in joints}
    marks, cut = _described(data, nodes, where), set(hierarchy.themes(data, themes, root))
    shades, edges = {root: marks["colour"][root] if root in cut else GREY}, []
    for node in reversed(joints):
        for child in tree.children[node]:
            shades[child] = marks["colour"][child] if child in cut else shades[node]
            edges.append((xs[node], ys[node], xs[node], ys[child], shades[node]))
            edges.append((xs[node], ys[child], xs[child], ys[child], shades[child]))
    is_tip = marks.index.isin(tips)
    marks = marks.assign(x=pd.Series(xs), y=pd.Series(ys), is_tip=is_tip)
    marks["colour"] = marks["colour"].where(~marks["is_branch"], pd.Series(shades))
    lines = pd.DataFrame(edges, columns=["x", "y", "x2", "y2", "colour"])
    return Figure(_tree_template, (), {"nodes": marks, "edges": lines}, _height(len(tips)))


def _tree_template() -> alt.LayerChart:
    at = unit_axes(down=True)
    edges = source("edges").mark_rule(strokeWidth=2, strokeCap="round", aria=False)
    nodes = source("nodes").encode(**at, **clickable())
    dots = nodes.mark_circle(size=95, opacity=1, strokeWidth=2, cursor="pointer").encode(
        stroke=alt.Stroke("colour:N", scale=None),
        color=alt.when("datum.is_branch").then(alt.value(PAPER)).otherwise(own_colour()),
    )
    names = nodes.transform_filter("datum.is_tip").mark_text(
        dx=11, align="left", fontSize=12.5, color=INK, cursor="pointer", limit=_NAMES_WIDTH - 14
    )
    layers = [
        edges.encode(x2="x2:Q", y2="y2:Q", color=own_colour(), **at),
        dots.add_params(*click_selections()),
        names.encode(text="label:N"),
    ]
    padding = NO_PADDING | {"left": 8, "right": _NAMES_WIDTH}
    return alt.LayerChart(layer=layers, autosize=FIXED_SIZE, padding=padding)


@figure
def icicle(
    data: TopicData,
    branch: Sequence[int] = (),
    *,
    themes: int | None = None,
    where: Filter | None = None,
) -> Figure:
    """A branch's themes, their topics and any subtopics, each as tall as its share."""
    tree, root = hierarchy.tree(data), hierarchy.branch_of(data, branch)[-1]
    rows, first = tree.items(root), tree.spans[root].start
    edges = np.r_[0, normalised(shares.topic_prior(data, where)[rows] + 1e-12).cumsum()]
    leaves = tree.cut(len(rows), root)
    nodes = [node for node in hierarchy.themes(data, themes, root) if tree.children[node]]
    boxes = _described(data, nodes + leaves, where)
    spans = np.array([(tree.spans[n].start, tree.spans[n].stop) for n in nodes + leaves]) - first
    in_theme = np.isin(rows, [row for node in nodes for row in tree.items(node)])
    left = np.r_[np.zeros(len(nodes)), in_theme]
    right = np.r_[np.ones(len(nodes)), np.full(len(leaves), 2)]
    boxes = boxes.assign(x=left, x2=right, y=edges[spans[:, 0]], y2=edges[spans[:, 1]])
    if data.original.subtopics is not None and len(rows) <= MOST_LEAVES:
        topics = zip(rows, boxes.tail(len(leaves)).to_dict("records"), strict=True)
        boxes = pd.concat([boxes, *(_subtopics(data, row, box) for row, box in topics)])
    boxes[["x", "x2"]] /= boxes["x2"].max()
    return Figure(_icicle_template, (), {"boxes": boxes.reset_index(drop=True)}, _height(len(rows)))


def _subtopics(data: TopicData, row: int, box: dict[Any, Any]) -> pd.DataFrame:
    parts, height = hierarchy.subtopics(data, row), box["y2"] - box["y"]
    starts, depths = parts["start"].astype(float), parts["depth"].astype(float)
    sizes = parts["size"].astype(float)
    table = {
        "label": parts["name"] + " · " + parts["words"],
        "detail": [f"{size:.0%} of topic {box['label']}" for size in sizes],
        "value": box["value"] * sizes,
        "x": depths + 1,
        "x2": depths + 2,
        "y": box["y"] + height * starts,
        "y2": box["y"] + height * (starts + sizes),
    }
    return pd.DataFrame(box | table)


def _icicle_template() -> alt.LayerChart:
    boxes = source("boxes").encode(**unit_axes(down=True), **clickable())
    opacity = alt.expr("datum.is_branch ? 0.42 : 0.26")
    gap = alt.expr("min(2, (datum.y2 - datum.y) * height / 4)")
    rectangles = boxes.mark_rect(
        cursor="pointer", fillOpacity=opacity, stroke=PAPER, strokeWidth=gap
    )
    rectangles = rectangles.encode(x2="x2:Q", y2="y2:Q", color=own_colour())

    def line(field: str, top: int, **style: Any) -> Any:
        # Text is as wide as its box, and only there if the box is tall enough for it.
        room = f"((datum.y2 - datum.y) * height >= {top + 12})"
        text = boxes.transform_filter("datum.y2 - datum.y > 0.01").mark_text(
            align="left",
            baseline="top",
            dx=6,
            dy=top,
            color=INK,
            cursor="pointer",
            aria=False,
            opacity=alt.expr(f"{room} ? 1 : 0"),
            limit=alt.expr(f"{room} ? (datum.x2 - datum.x) * width - 10 : 1"),
            **style,
        )
        return text.encode(text=f"{field}:N")

    texts = [line("label", 2, fontSize=12, fontWeight=600), line("detail", 17, fontSize=11)]
    layers = [rectangles.add_params(*click_selections()), *texts]
    return alt.LayerChart(layer=layers, autosize=FIXED_SIZE, padding=NO_PADDING)
