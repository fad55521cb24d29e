"""How topics split and merge from one number of topics to the next."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from twcore.analysis import hierarchy, matching
from twcore.analysis.arrays import normalised
from twcore.analysis.hiding import kept_topics
from twcore.analysis.merging import with_merges
from twcore.analysis.names import topic_labels
from twcore.analysis.shares import real_topics
from twcore.analysis.terms import top_words
from twcore.errors import MissingInputError
from twcore.figures.colours import topic_colours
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
from twcore.figures.packing import brief
from twcore.schema import Array, TopicData

MOST_TOPICS, LEAST_PART = 100, 0.15
_LINE, _NAMES = 16, 150


@figure
def topic_flows(data: TopicData, others: Sequence[TopicData]) -> Figure:
    """A column for each number of topics, and a band wherever two topics have much in common."""
    sizes = {
        len(real_topics(model.original)): model for model in [*map(with_merges, others[::-1]), data]
    }
    models = [sizes[size] for size in sorted(sizes) if size <= MOST_TOPICS]
    if len(models) < 2:
        raise MissingInputError(
            f"Flows need models with different numbers of topics, of {MOST_TOPICS} at most."
        )
    first, leaves = kept_topics(models[0]), hierarchy.tree(models[0]).leaves
    ys = (np.argsort(np.searchsorted(first, leaves)) + 0.5) / len(first)
    colours, xs = topic_colours(models[0])[first], np.linspace(0, 1, len(models))
    height = _LINE * max(len(kept_topics(model)) for model in models) + 20
    nodes, bands = [_nodes(models[0], 0, ys, colours, data)], []
    for (one, two), (left, right) in zip(pairwise(models), pairwise(xs), strict=True):
        flow = matching.flows(one, two)
        places = np.argsort(np.argsort(normalised(flow.T**3) @ ys, kind="stable"))
        ends = (places + 0.5) / len(places)
        is_large = np.maximum(normalised(flow), normalised(flow.T).T) >= LEAST_PART
        for a, b in zip(*np.nonzero(is_large), strict=True):
            width, name = max(1, 0.55 * height * flow[a, b]), f"{left} {a} {b}"
            steps = [(0, ys[a]), (0.25, ys[a]), (0.75, ends[b]), (1, ends[b])]
            bands += [(left + t * (right - left), y, width, colours[a], name) for t, y in steps]
        ys, colours = ends, colours[flow.argmax(axis=0)]
        nodes.append(_nodes(two, right, ys, colours, data))
    headings = [f"{len(real_topics(model.original))} topics" for model in models]
    datasets = {
        "nodes": pd.concat(nodes, ignore_index=True),
        "bands": pd.DataFrame(bands, columns=["x", "y", "width", "colour", "band"]),
        "headings": pd.DataFrame({"x": xs, "text": headings}),
    }
    return Figure(_template, (len(models),), datasets, max(height, 300) + 24, 900)


def _nodes(model: TopicData, x: float, ys: Array, colours: Array, own: TopicData) -> pd.DataFrame:
    rows, labels = kept_topics(model), topic_labels(model)
    table = {
        "x": x,
        "y": ys,
        "colour": colours,
        "label": [labels[row] for row in rows],
        "text": [brief(labels[row], 27) for row in rows],
        "detail": [f"{model.title}: {top_words(model, 10)[row]}" for row in rows],
        "target": [target(topic=topic) if model is own else "" for topic in model.topic_ids[rows]],
    }
    return pd.DataFrame(table)


def _template(columns: int) -> alt.LayerChart:
    at = unit_axes(down=True)
    bands = source("bands").mark_line(interpolate="basis", opacity=0.35, aria=False)
    bands = bands.encode(
        color=own_colour(),
        detail="band:N",
        strokeWidth=alt.StrokeWidth("width:Q", scale=None),
        **at,
    )
    nodes = source("nodes").encode(**at)
    dots = nodes.mark_circle(size=110, opacity=1).encode(color=own_colour(), **clickable())
    side: dict[str, Any] = {
        "align": alt.expr("datum.x ? 'left' : 'right'"),
        "dx": alt.expr("datum.x ? 9 : -9"),
        "fontSize": 12,
        "limit": alt.expr(f"datum.x % 1 ? width / {columns - 1} - 18 : {_NAMES - 10}"),
    }
    halos = nodes.mark_text(stroke=PAPER, strokeWidth=4, opacity=0.85, **side)
    names = nodes.mark_text(color=INK, **side)
    headings = source("headings").mark_text(y=-13, fontWeight=700, fontSize=12, color=INK)
    layers = [
        bands,
        headings.encode(x=at["x"], text="text:N"),
        dots.add_params(*click_selections()),
        halos.encode(text="text:N"),
        names.encode(text="text:N", **clickable()),
    ]
    padding = NO_PADDING | {"left": _NAMES, "right": _NAMES, "top": 24}
    return alt.LayerChart(layer=layers, autosize=FIXED_SIZE, padding=padding)
