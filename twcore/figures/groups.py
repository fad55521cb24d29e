"""Groups of documents: their map, their topics and their words."""

from __future__ import annotations

import altair as alt
import numpy as np
import pandas as pd

from twcore.analysis import groups, maps, words
from twcore.analysis.arrays import best
from twcore.analysis.hiding import unless_junk
from twcore.analysis.names import topic_labels
from twcore.analysis.paging import page_of
from twcore.analysis.selection import grouping, selected
from twcore.figures import cloud
from twcore.figures import point_map as base
from twcore.figures.bars import amount, axis_format, bars, topic_bars
from twcore.figures.colours import DIVERGING, SEQUENTIAL, topic_colours
from twcore.figures.figure import Figure, Sheet, click_selections, clickable, figure, source, target
from twcore.figures.packing import shortened
from twcore.figures.point_map import WHOLE, Box
from twcore.schema import Array, Filter, TopicData, derived

SHEET = Sheet(480, 480)
MOST_BARS, MOST_HEAT_TOPICS, GROUPS_PER_PAGE = 20, 40, 45
_LABELS, _LABEL_CANDIDATES, _FEW_GROUPS = 45, 150, 12


def measure(data: TopicData) -> str:
    return "Mean score per document" if data.signed_documents else "Mean share per document"


def _code(data: TopicData, by: str, group: str) -> int:
    selected(data, Filter(by, (group,)))  # which names the groups if this is not one
    return grouping(data, by).position[str(group)]


@figure
def group_map(
    data: TopicData,
    by: str,
    group: str | None = None,
    *,
    where: Filter | None = None,
    view: Box = WHOLE,
) -> Figure:
    """Groups: near if their topics are alike, coloured by their largest, sized by documents."""
    found, names = groups.group_topics(data, by, where), grouping(data, by).labels
    name = maps.group_map(by)
    xy = base.unit_square(maps.layout(data, name), 0.1, None if name in data.maps else SHEET)
    chosen = [] if group is None else [_code(data, by, group)]
    visible = view.holds(xy) & (found.sizes > 0)
    priority = found.sizes + found.sizes.max() * np.isin(np.arange(len(names)), chosen)
    codes = best(np.where(visible, priority, -np.inf), base.LIVE_POINTS)
    rows, topics = unless_junk(data, np.abs(found.means)).argmax(axis=1), topic_labels(data)
    largest = np.clip(20_000 / max(len(codes), 1), 40, 1500)
    areas = 30 + largest * found.sizes / max(found.sizes.max(), 1)
    if len(codes) <= _FEW_GROUPS:
        xy = base.apart(xy, codes, areas, view, SHEET)
    dots = base.points(
        xy[codes],
        size=areas[codes],
        opacity=0.85,
        colour=topic_colours(data)[rows[codes]],
        label=[names[code] for code in codes],
        detail=[f"{found.sizes[c]:,} documents. Largest topic: {topics[rows[c]]}" for c in codes],
        target=[target(focus=names[code]) for code in codes],
    )
    rings = base.rings_around(xy[chosen], areas[chosen])
    labels = dots.head(_LABEL_CANDIDATES)
    labels = labels.assign(
        text=[shortened(label, 24) for label in labels["label"]],
        lift=2,
        reach=np.where(np.isin(codes, chosen), 120, 54)[: len(labels)],
        is_tied=True,
    )
    obstacles = pd.concat([rings, dots.head(_LABEL_CANDIDATES)[list(rings)]])
    labels = base.spaced_labels(labels, view, SHEET, obstacles, _LABELS)
    visible[codes] = False
    image = base.picture(xy[visible], rows[visible], topic_colours(data), xy[:0], view, SHEET)
    return base.point_map(SHEET, view, dots, labels, rings, image)


@figure
def group_topics(data: TopicData, by: str, group: str) -> Figure:
    """A group's largest topics and, in grey, the same topics in all documents."""
    own = groups.group_topics(data, by, None).means[_code(data, by, group)]
    corpus, signed = groups.corpus_means(data), data.signed_documents
    rows = best(unless_junk(data, np.abs(own)), MOST_BARS)
    details = [
        f"This group: {amount(own[row], signed)}. All documents: {amount(corpus[row], signed)}."
        for row in rows
    ]
    table = topic_bars(data, rows, own, corpus, details)
    table["target"] = [target(topic=topic) for topic in data.topic_ids[rows]]
    return bars(table, measure(data), axis_format(signed), beside=True)


@figure
def group_cloud(data: TopicData, by: str, group: str) -> Figure:
    """The words that set a group apart from all other documents, coloured by their main topic."""
    return _group_cloud(data, Filter(by, (group,)))


@derived
def _group_cloud(data: TopicData, group: Filter) -> Figure:
    found = groups.distinctive_words(data, selected(data, group), cloud.WORDS)
    rows = words.word_topics(data)[words.columns_of(data, found["term"])]
    pairs = zip(found["count"], found["z"], strict=True)
    details = [f"Used {count:,.0f} times in this group; z = {z:.1f}" for count, z in pairs]
    return cloud.cloud(
        found["term"], found["z"].to_numpy() ** 2, topic_colours(data)[rows], details
    )


@figure
def group_heat_map(
    data: TopicData, by: str, *, where: Filter | None = None, page: int = 1
) -> Figure:
    """Every group's mean of every topic, with GROUPS_PER_PAGE groups on a page."""
    found, names = groups.group_topics(data, by, where), grouping(data, by).labels
    codes = page_of(found.present, page, GROUPS_PER_PAGE)
    heights = unless_junk(data, np.abs(found.means).max(axis=0))
    rows = np.sort(best(heights, MOST_HEAT_TOPICS))
    cells = _cells(data, by, where, tuple(codes.tolist()), tuple(rows.tolist()))
    topics = np.tile(np.array(topic_labels(data), dtype=object)[rows], len(codes))
    cells = cells.assign(topic=topics, label=cells["group"] + ": " + topics)
    # One colour scale for all pages, so that they can be compared.
    limit = float(heights.max()) or 1.0
    slanted = len(codes) * max((len(names[code]) for code in codes), default=0) > 110
    options = (measure(data), data.signed_documents, limit, slanted, len(codes) <= 16)
    height = 21 * len(rows) + (150 if slanted else 70)
    return Figure(_heat_template, options, {"cells": cells}, height, 900)


@derived
def _cells(
    data: TopicData, by: str, where: Filter | None, codes: tuple[int, ...], rows: tuple[int, ...]
) -> pd.DataFrame:
    found, names = groups.group_topics(data, by, where), grouping(data, by).labels
    corpus, signed = groups.corpus_means(data), data.signed_documents
    pairs = [(code, row) for code in codes for row in rows]
    values: Array = np.array([found.means[pair] for pair in pairs])
    table = {
        "group": pd.array([names[code] for code, _ in pairs], dtype="str"),
        "value": values,
        "detail": [
            f"{amount(found.means[code, row], signed)} in {found.sizes[code]:,} documents; "
            f"{amount(corpus[row], signed)} in all"
            for code, row in pairs
        ],
        "target": [target(focus=names[code], topic=data.topic_ids[row]) for code, row in pairs],
    }
    return pd.DataFrame(table)


def _heat_template(
    title: str, signed: bool, limit: float, slanted: bool, numbered: bool
) -> alt.LayerChart:
    across = alt.Axis(
        orient="top", labelAngle=-45 * slanted, labelLimit=150, labelOverlap=False, labelFlush=False
    )
    cells = source("cells").encode(
        x=alt.X("group:N", sort=None, title=None, axis=across),
        y=alt.Y("topic:N", sort=None, title=None).axis(
            labelLimit=240, labelOverlap=False, labelFlush=False
        ),
    )
    shades = DIVERGING if signed else SEQUENTIAL
    scale = alt.Scale(
        domain=[-limit, 0, limit] if signed else [0, limit / 2, limit],
        range=shades,
        interpolate="lab",
    )
    legend = alt.Legend(title=title, format=axis_format(signed), titleOrient="right")
    squares = cells.mark_rect(cursor="pointer").encode(
        color=alt.Color("value:Q", scale=scale, legend=legend), **clickable()
    )
    ink = alt.expr(f"abs(datum.value) > {0.6 * limit} ? 'white' : '#22242e'")
    numbers = cells.mark_text(
        fontSize=11, color=ink, aria=False, opacity=alt.expr("width > 400 ? 1 : 0")
    )
    numbers = numbers.encode(text=alt.Text("value:Q", format=".2g" if signed else ".1%"))
    return alt.LayerChart(layer=[squares.add_params(*click_selections()), *[numbers] * numbered])
