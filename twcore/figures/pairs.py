"""Topics in pairs: the words that separate two, and the correlations of all."""

from __future__ import annotations

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from twcore.analysis import pairs, shares
from twcore.analysis.names import topic_labels, topic_tags
from twcore.figures.bars import amount, axis_format
from twcore.figures.colours import DIVERGING, topic_colours
from twcore.figures.figure import (
    INK,
    ON_CANVAS,
    Figure,
    click_selections,
    clickable,
    figure,
    source,
    target,
)
from twcore.figures.packing import brief
from twcore.schema import Filter, TopicData

_PAIR_COLUMNS = ["label", "first", "second", "detail", "target", "heading"]


@figure
def topic_pair(data: TopicData, topic: int, other: int, *, top: int = 10) -> Figure:
    """The terms that set each of two topics apart, and those that they share, weighed in both."""
    rows, signed = [data.row_of(topic), data.row_of(other)], data.signed_terms
    one, two = (topic_labels(data)[row] for row in rows)
    headings = [f"More in {brief(one, 40)}", "In both", f"More in {brief(two, 40)}"]
    records: list[tuple[Any, ...]] = []
    for heading, columns in zip(headings, pairs.contrast(data, rows[0], rows[1], top), strict=True):
        records.append(("", 0.0, 0.0, "", "", heading + ": no word" * (not len(columns))))
        for column in columns:
            term, (x, y) = data.vocab[column], shares.phi(data)[rows, column]
            detail = f"{amount(x, signed)} in {one}; {amount(y, signed)} in {two}"
            records.append((term, x, y, detail, target(page="words", word=term), ""))
    table = pd.DataFrame(records, columns=_PAIR_COLUMNS).rename_axis("position").reset_index()
    table["first_colour"], table["second_colour"] = topic_colours(data)[rows]
    return Figure(_pair_template, (signed,), {"rows": table}, 17 * len(table) + 60)


def _pair_template(signed: bool) -> alt.LayerChart:
    title = "Loading" if signed else "Share of the topic's words"
    axis = alt.Axis(title=title, format=axis_format(signed), tickCount=5, grid=True)
    lines = source("rows").encode(y=alt.Y("position:O", axis=None))
    terms = lines.transform_filter("!datum.heading").encode(**clickable())

    def bar(field: str, offset: int) -> Any:
        return terms.mark_bar(size=6, yOffset=offset, cursor="pointer").encode(
            x=alt.X(f"{field}:Q", axis=axis, stack=None),
            color=alt.Color(f"{field}_colour:N", scale=None),
        )

    labels = terms.mark_text(
        x=-6, align="right", fontSize=13, color=INK, cursor="pointer", limit=150
    )
    headings = lines.mark_text(x=2, dy=1, align="left", fontSize=13, fontWeight=700, color=INK)
    first = bar("first", -3).add_params(*click_selections())
    texts = [labels.encode(text="label:N"), headings.encode(text="heading:N")]
    return alt.LayerChart(layer=[first, bar("second", 3), *texts])


@figure
def topic_correlations(data: TopicData, *, where: Filter | None = None) -> Figure:
    """Pearson's r between topics across documents, ordered so that those that go together meet."""
    rows, square = pairs.correlated(data, where)
    labels = np.array(topic_labels(data), dtype=object)[rows]
    down, across = np.indices((len(rows), len(rows))).reshape(2, -1)
    values = square.ravel()
    ids = data.topic_ids[rows].astype(str).astype(object)
    table = {
        "down": labels[down],
        "across": np.array(topic_tags(data), dtype=object)[rows[across]],
        "value": values,
        "is_diagonal": down == across,
        "label": labels[down] + " and " + labels[across],
        "detail": [f"r = {value:+.2f}" for value in values.tolist()],
        "target": "page=pair&topic=" + ids[down] + "&other=" + ids[across],
    }
    cells = pd.DataFrame(table)
    limit = max(float(np.ceil(20 * np.abs(values[down != across]).max()) / 20), 0.05)
    height = int(np.clip(700 // len(rows), 13, 24)) * len(rows) + 60
    return Figure(_correlation_template, (limit,), {"cells": cells}, height, height + 260)


def _correlation_template(limit: float) -> alt.LayerChart:
    every: dict[str, Any] = {"labelOverlap": False, "labelFlush": False, "labelFontSize": 11}
    scale = alt.Scale(domain=[-limit, 0, limit], range=DIVERGING, interpolate="lab", clamp=True)
    opacity = alt.expr("datum.is_diagonal ? 0 : 1")
    cells = source("cells").mark_rect(cursor="pointer", opacity=opacity, aria=False)
    cells = cells.encode(
        x=alt.X("across:N", sort=None, title=None).axis(labelAngle=-90, **every),
        y=alt.Y("down:N", sort=None, title=None).axis(labelLimit=200, **every),
        color=alt.Color("value:Q", scale=scale, legend=alt.Legend(title="r", format="+.2f")),
        **clickable(),
    )
    return alt.LayerChart(layer=[cells.add_params(*click_selections())], usermeta=ON_CANVAS)
