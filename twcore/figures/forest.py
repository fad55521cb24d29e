"""Estimates with their 95% intervals: differences, trends and groups' means."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from twcore.analysis import effects, prediction, shares
from twcore.analysis.arrays import best
from twcore.analysis.dates import time_column
from twcore.analysis.effects import Design, Effects
from twcore.analysis.groups import group_topics
from twcore.analysis.hiding import shown_topics
from twcore.analysis.intervals import mean_intervals
from twcore.analysis.names import topic_labels
from twcore.analysis.paging import page_of
from twcore.analysis.periods import years
from twcore.analysis.selection import grouping
from twcore.errors import MissingInputError
from twcore.figures.bars import amount, axis_format, bars, topic_bars
from twcore.figures.colours import GREY, topic_colours
from twcore.figures.figure import (
    INK,
    PAPER,
    Figure,
    click_selections,
    clickable,
    figure,
    own_colour,
    source,
    target,
)
from twcore.figures.groups import GROUPS_PER_PAGE, MOST_BARS, measure
from twcore.figures.packing import brief, shortened
from twcore.schema import Filter, TopicData

MOST_TOPICS, LEVEL, _NOTE_WIDTH = 50, 0.05, 44
# The unit of time for a trend, in years, when the dates span at least three of it.
_TIME_UNITS = {"decade": 10, "year": 1, "month": 1 / 12, "day": 1 / 365.2425}


@figure
def group_differences(
    data: TopicData,
    by: str,
    group: str,
    *,
    against: str | None = None,
    cluster: str | None = None,
    adjust: Sequence[str] = (),
    date_format: str | None = None,
    top: int = MOST_TOPICS,
    where: Filter | None = None,
) -> Figure:
    """Each topic's mean in a group less that in another, or in all others, largest first."""
    design = Design.of(where, cluster, adjust, date_format)
    against = None if against is None else str(against)
    found = effects.difference(data, by, str(group), against, design)
    sides = f"{shortened(str(group), 24)} − {shortened(against or 'the rest', 24)}"
    return _effects(data, found, 1, top, f"{sides}, in {_unit(data)}", design)


@figure
def topic_trends(
    data: TopicData,
    along: str | None = None,
    *,
    date_format: str | None = None,
    cluster: str | None = None,
    adjust: Sequence[str] = (),
    top: int = MOST_TOPICS,
    where: Filter | None = None,
) -> Figure:
    """The topics that rise and fall most over time, or along a column of numbers."""
    column = time_column(data, along)
    design = Design.of(where, cluster, adjust, date_format)
    found = effects.trend(data, column, design)
    per, scale = f"unit of {shortened(column, 24)}", 1.0
    if effects.is_dated(data, column):
        moments = years(data, column, date_format)
        span = np.nanmax(moments) - np.nanmin(moments)
        per = next((name for name, size in _TIME_UNITS.items() if span >= 3 * size), "day")
        scale = _TIME_UNITS[per]
    return _effects(data, found, scale, top, f"Change per {per}, in {_unit(data)}", design)


def _unit(data: TopicData) -> str:
    return "mean score" if data.signed_documents else "percentage points"


def _p(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.{2 + int(value < 0.1)}f}"


def _effects(
    data: TopicData, found: Effects, scale: float, top: int, title: str, design: Design
) -> Figure:
    table = effects.effect_table(data, found, "value").assign(row=shown_topics(data))
    table[["value", "low", "high"]] *= scale * (1 if data.signed_documents else 100)
    table = table.sort_values("value", ascending=False, kind="stable")
    if len(table) > top:
        table = pd.concat([table.head((top + 1) // 2), table.tail(top // 2)])
    labels, numbers = topic_labels(data), table[["value", "low", "high", "p_adjusted"]].to_numpy()
    marks = table[["value", "low", "high", "p_adjusted"]].assign(
        label=[labels[row] for row in table["row"]],
        colour=topic_colours(data)[table["row"]],
        is_sure=table["p_adjusted"] < LEVEL,
        note=[_p(value) for value in table["p_adjusted"]],
        detail=[f"{v:+.3g} ({a:+.3g} to {b:+.3g}); corrected {_p(p)}" for v, a, b, p in numbers],
        target=[target(topic=topic) for topic in table["topic"]],
    )
    notes = textwrap.wrap(
        f"95% intervals; p by Holm; {found.basis(design)}", _NOTE_WIDTH, max_lines=4
    )
    return _forest(marks, "\n".join([title, *notes]), "~f", 0)


@figure
def group_means(
    data: TopicData,
    by: str,
    topic: int,
    *,
    cluster: str | None = None,
    page: int = 1,
    where: Filter | None = None,
) -> Figure:
    """One topic's mean in each group. The line is the mean of all their documents."""
    found, row, signed = group_topics(data, by, where), data.row_of(topic), data.signed_documents
    codes = page_of(found.present, page, GROUPS_PER_PAGE)
    low, high = (ends[codes, row] for ends in mean_intervals(data, by, where, cluster))
    names, means = [grouping(data, by).labels[code] for code in codes], found.means[codes, row]
    table = {
        "label": pd.array(names, dtype="str"),
        "value": means,
        "low": low,
        "high": high,
        "colour": topic_colours(data)[row],
        "is_sure": True,
        "note": [f"n = {size:,}" for size in found.sizes[codes]],
        "detail": [estimate(*numbers, signed) for numbers in zip(means, low, high, strict=True)],
        "target": [target(by=by, focus=name) for name in names],
    }
    overall = shares.mean_shares(data, shares.included(data, where))[row]
    return _forest(pd.DataFrame(table), measure(data), axis_format(signed), overall)


def estimate(value: float, low: float, high: float, signed: bool) -> str:
    ends = "no interval" if np.isnan(low) else f"{amount(low, signed)} to {amount(high, signed)}"
    return f"{amount(value, signed)} ({ends})"


@figure
def telling_topics(
    data: TopicData, by: str, group: str, *, cluster: str | None = None, where: Filter | None = None
) -> Figure:
    """The topics that most raise and lower the odds that a document is of this group."""
    found = prediction.prediction(data, by, where, cluster)
    if str(group) not in found.groups:
        raise MissingInputError(
            f"{group} is not among the groups that are large enough to predict."
        )
    weights = np.zeros(data.n_topics)
    weights[shown_topics(data)] = found.weights[found.groups.index(str(group))]
    rows = best(np.where(weights != 0, np.abs(weights), -np.inf), MOST_BARS)
    rows = rows[np.argsort(-weights[rows])]
    table = topic_bars(data, rows, weights, None, [f"{weights[row]:+.2f}" for row in rows])
    return bars(table, "Log-odds for one standard deviation more of the topic", "~f")


def _forest(marks: pd.DataFrame, title: str, form: str, reference: float) -> Figure:
    texts = [brief(label, 30) for label in marks["label"]]
    rows = marks.assign(position=np.arange(len(marks)), text=pd.array(texts, dtype="str"))
    datasets = {"rows": rows, "reference": pd.DataFrame({"value": [reference]})}
    return Figure(_template, (title, form), datasets, 21 * len(rows) + 66 + 14 * title.count("\n"))


def _template(title: str, form: str) -> alt.LayerChart:
    axis = alt.Axis(title=title.split("\n"), format=form, tickCount=5, grid=True, titlePadding=6)
    across = alt.X("value:Q", axis=axis)
    rows = source("rows").encode(y=alt.Y("position:O", axis=None), **clickable())
    reference = source("reference").mark_rule(color=GREY, aria=False).encode(x=across)
    spans = rows.mark_rule(strokeWidth=2, aria=False, cursor="pointer")
    spans = spans.encode(x=alt.X("low:Q", axis=axis), x2="high:Q", color=own_colour())
    dots = rows.mark_circle(size=70, opacity=1, strokeWidth=2, cursor="pointer").encode(
        x=across,
        stroke=alt.Stroke("colour:N", scale=None),
        color=alt.when("!datum.is_sure").then(alt.value(PAPER)).otherwise(own_colour()),
    )
    text: dict[str, Any] = {"color": INK, "cursor": "pointer"}
    labels = rows.mark_text(x=-8, align="right", fontSize=12.5, **text).encode(text="text:N")
    opacity = alt.expr("datum.is_sure ? 0.9 : 0.55")
    notes = rows.mark_text(
        x=alt.expr("width + 10"), align="left", fontSize=11, opacity=opacity, aria=False, **text
    )
    layers = [reference, spans, dots.add_params(*click_selections()), labels]
    return alt.LayerChart(layer=[*layers, notes.encode(text="note:N")])
