"""The term-topic matrix of circles (Termite: Chuang, Manning and Heer, 2012)."""

from __future__ import annotations

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from twcore.analysis import shares, termite
from twcore.analysis.arrays import ratio
from twcore.analysis.hiding import kept_topics
from twcore.analysis.names import topic_labels, topic_tags
from twcore.analysis.terms import top_words, vocabulary
from twcore.figures.bars import amount
from twcore.figures.colours import GREY, topic_colours
from twcore.figures.figure import (
    FIXED_SIZE,
    INK,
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
from twcore.schema import Array, Filter, TopicData

WIDE_FROM = 41  # topics
_LINE, _LEAST_AREA = 14, 3  # pixels; a smaller circle could not be seen
_PADDING = {"left": 105, "right": 62, "top": 135, "bottom": 10}


@figure
def term_matrix(
    data: TopicData,
    topic: int | None = None,
    *,
    term: str | None = None,
    top: int | None = None,
    page: int = 1,
    where: Filter | None = None,
) -> Figure:
    """The most salient terms by topics, 100 topics to a page. A circle's area is the weight."""
    top = top or termite.default_terms(len(kept_topics(data)))
    rows, columns, homes = termite.seriated(data, top, page, where)
    xs, ys = ((np.arange(len(part)) + 0.5) / len(part) for part in (rows, columns))
    labels, terms = np.array(topic_labels(data), dtype=object)[rows], vocabulary(data)[columns]
    is_topic = rows == (None if topic is None else data.row_of(topic))
    topics = {
        "x": xs,
        "text": [brief(label, 26) for label in labels],
        "label": labels,
        "detail": [top_words(data, 6)[row] for row in rows],
        "target": [target(topic=chosen) for chosen in data.topic_ids[rows]],
        "is_chosen": is_topic,
    }
    lines = {
        "y": ys,
        "label": pd.array(terms, dtype="str"),
        "detail": "Heaviest in " + labels[homes],
        "tag": np.where(np.diff(homes, prepend=-1), np.array(topic_tags(data))[rows[homes]], ""),
        "target": [
            target(topic=home, term=word)
            for home, word in zip(data.topic_ids[rows[homes]], terms, strict=True)
        ],
        "is_chosen": terms == term,
    }
    datasets = {
        "cells": _cells(data, rows, columns, xs, ys),
        "topics": pd.DataFrame(topics),
        "terms": pd.DataFrame(lines),
    }
    height = _LINE * max(len(columns), 4) + _PADDING["top"] + _PADDING["bottom"]
    return Figure(_template, (len(rows),), datasets, height, max(640, 170 + 11 * len(rows)))


def _cells(data: TopicData, rows: Array, columns: Array, xs: Array, ys: Array) -> pd.DataFrame:
    weights = shares.phi(data)[np.ix_(rows, columns)]
    largest = (22 if len(rows) >= WIDE_FROM else 30) ** 2
    areas = largest * ratio(np.abs(weights), np.abs(weights).max(initial=0))
    across, down = np.nonzero(areas >= _LEAST_AREA)
    labels, values = topic_labels(data), weights[across, down]
    pairs = list(zip(rows[across].tolist(), vocabulary(data)[columns[down]], strict=True))
    unit = "loading" if data.signed_terms else "of this topic"
    table = {
        "x": xs[across],
        "y": ys[down],
        "size": areas[across, down],
        "weight": values,
        "is_negative": values < 0,
        "colour": topic_colours(data)[rows[across]],
        "label": [f"{word} in {labels[row]}" for row, word in pairs],
        "detail": [f"{amount(value, data.signed_terms)} {unit}" for value in values],
        "target": [target(topic=data.topic_ids[row], term=word) for row, word in pairs],
    }
    return pd.DataFrame(table).sort_values("size", ascending=False)


def _template(topics: int) -> alt.LayerChart:
    at, is_wide = unit_axes(down=True), topics >= WIDE_FROM
    columns, lines = source("topics").encode(x=at["x"]), source("terms").encode(y=at["y"])
    guide: dict[str, Any] = {
        "color": GREY,
        "aria": False,
        "opacity": alt.expr("datum.is_chosen ? 0.3 : 0.16"),
        "strokeWidth": alt.expr(f"datum.is_chosen ? {_LINE - 4 * is_wide} : 1"),
    }
    weight = alt.expr("datum.is_chosen ? 700 : 400")
    text: dict[str, Any] = {"color": INK, "cursor": "pointer", "baseline": "middle"}
    circles = source("cells").mark_circle(
        cursor="pointer",
        opacity=1,
        fillOpacity=alt.expr("datum.is_negative ? 0.03 : 0.7"),
        strokeWidth=alt.expr("datum.is_negative ? 1.4 : 0"),
    )
    circles = circles.encode(
        color=own_colour(),
        stroke=alt.Stroke("colour:N", scale=None),
        size=alt.Size("size:Q", scale=None),
        **at,
        **clickable(),
    )
    headings = columns.mark_text(
        y=-10,
        angle=270 if is_wide else 300,
        align="left",
        fontSize=alt.expr(f"min(12, floor(1.15 * width / {topics}))"),
        fontWeight=weight,
        limit=122 if is_wide else 138,
        **text,
    )
    words = lines.mark_text(x=-8, align="right", fontSize=12, fontWeight=weight, limit=95, **text)
    tags = lines.mark_text(x=alt.expr("width + 8"), align="left", fontSize=11, aria=False, **text)
    layers = [
        columns.mark_rule(**guide),
        lines.mark_rule(**guide),
        circles.add_params(*click_selections()),
        headings.encode(text="text:N", **clickable()),
        words.encode(text="label:N", **clickable()),
        tags.encode(text="tag:N"),
    ]
    return alt.LayerChart(layer=layers, autosize=FIXED_SIZE, padding=_PADDING)
