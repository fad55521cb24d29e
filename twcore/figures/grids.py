"""A panel for every topic or group, as papers print them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from twcore.analysis.groups import group_sizes
from twcore.analysis.hiding import shown_topics
from twcore.analysis.names import topic_labels
from twcore.analysis.paging import page_of
from twcore.analysis.terms import RELEVANCE
from twcore.errors import MissingInputError
from twcore.figures import cloud
from twcore.figures.bars import amount
from twcore.figures.colours import GREY
from twcore.figures.figure import (
    FIXED_SIZE,
    INK,
    NO_PADDING,
    Figure,
    Sheet,
    figure,
    own_colour,
    source,
    unit_axes,
)
from twcore.figures.groups import group_cloud, group_topics
from twcore.figures.terms import term_bars, topic_cloud
from twcore.schema import Filter, TopicData

PANELS_PER_PAGE = 40
_LINE, _TITLE_LINES, _CLOUD_SCALE = 14, 2.6, 0.62


def _page(items: Sequence[Any], page: int) -> Sequence[Any]:
    if not len(items):
        raise MissingInputError("No document in these groups has a topic.")
    return page_of(items, page, PANELS_PER_PAGE)


def _topics(data: TopicData, page: int) -> dict[str, int]:
    labels = topic_labels(data)
    return {
        labels[row]: int(data.topic_ids[row]) for row in _page(shown_topics(data).tolist(), page)
    }


@figure
def term_grid(
    data: TopicData,
    *,
    top: int = 8,
    relevance: float = 1.0,
    ranking: str = RELEVANCE,
    columns: int = 4,
    page: int = 1,
    where: Filter | None = None,
) -> Figure:
    """Every topic's top terms as bars, each panel on a scale of its own."""
    options: dict[str, Any] = {
        "top": top,
        "relevance": relevance,
        "ranking": ranking,
        "where": where,
    }
    panels = {
        t: term_bars.parts(data, topic, **options) for t, topic in _topics(data, page).items()
    }
    tables = {
        title: panel.datasets["rows"].assign(reference=0.0) for title, panel in panels.items()
    }
    return _bar_grid(
        tables, columns, 0.42, lambda value: f"{value:,.0f}" if value >= 100 else f"{value:.2g}"
    )


@figure
def group_topic_grid(
    data: TopicData,
    by: str,
    *,
    top: int = 8,
    columns: int = 3,
    page: int = 1,
    where: Filter | None = None,
) -> Figure:
    """Every group's largest topics and, as a grey line below each, the same in all documents."""
    names = _page(list(group_sizes(data, by, where)), page)
    tables = {name: group_topics.parts(data, by, name).datasets["rows"].head(top) for name in names}
    return _bar_grid(tables, columns, 0.52, lambda value: amount(value, data.signed_documents))


@figure
def cloud_grid(data: TopicData, *, columns: int = 3, page: int = 1) -> Figure:
    """Every topic's word cloud."""
    panels = {title: topic_cloud.parts(data, topic) for title, topic in _topics(data, page).items()}
    return _cloud_grid(panels, columns)


@figure
def group_cloud_grid(
    data: TopicData, by: str, *, columns: int = 3, page: int = 1, where: Filter | None = None
) -> Figure:
    """The words that set each group apart."""
    names = _page(list(group_sizes(data, by, where)), page)
    return _cloud_grid({name: group_cloud.parts(data, by, name) for name in names}, columns)


def _shape(panels: int, columns: int) -> tuple[int, int]:
    columns = int(np.clip(columns, 1, panels))
    return columns, -(-panels // columns)


def _bar_grid(
    tables: dict[str, pd.DataFrame], columns: int, indent: float, written: Callable[[float], str]
) -> Figure:
    """``indent`` is the part of a panel's width that its labels get."""
    (columns, rows), lines = (
        _shape(len(tables), columns),
        max(map(len, tables.values())) + _TITLE_LINES,
    )
    bars, titles = [], []
    for place, (title, table) in enumerate(tables.items()):
        down, across = divmod(place, columns)
        values = np.c_[np.zeros(len(table)), table[["value", "reference"]].to_numpy(float)]
        parts = (values - values.min(initial=0)) / (np.ptp(np.r_[values.ravel(), 0]) or 1)
        x, x2, x3 = ((across + indent + parts * (0.83 - indent)) / columns).T
        ys = (down + (np.arange(len(table)) + _TITLE_LINES - 0.5) / lines) / rows
        ends = {"start": (across + indent) / columns, "end": np.maximum(x, np.maximum(x2, x3))}
        numbers = pd.array(list(map(written, table["value"])), dtype="str")
        bars.append(table.assign(title=title, x=x, x2=x2, x3=x3, y=ys, number=numbers, **ends))
        titles.append((title, (across + 0.02) / columns, (down + 0.9 / lines) / rows))
    datasets = {
        "bars": pd.concat(bars),
        "titles": pd.DataFrame(titles, columns=["title", "x", "y"]),
    }
    size = int(_LINE * lines * rows) + 4, columns * int(540 * indent)
    return Figure(_bar_template, (columns, indent), datasets, *size)


def _bar_template(columns: int, indent: float) -> alt.LayerChart:
    at, text = unit_axes(down=True), dict[str, Any](color=INK, fontSize=11)
    bars = source("bars").encode(**at)
    labels = bars.mark_text(
        align="right", dx=-4, limit=alt.expr(f"width * {indent / columns} - 8"), **text
    )
    titles = source("titles").mark_text(
        align="left",
        color=INK,
        fontSize=12,
        fontWeight=700,
        limit=alt.expr(f"width / {columns} - 12"),
    )
    layers = [
        bars.mark_rect(height=9).encode(x2="x2:Q", color=own_colour()),
        bars.mark_rect(height=2, yOffset=5.5, color=GREY).encode(x2="x3:Q"),
        labels.encode(x=alt.X("start:Q", axis=None), text="label:N"),
        bars.mark_text(align="left", dx=3, color=INK, fontSize=9, opacity=0.7).encode(
            x=alt.X("end:Q", axis=None), text="number:N"
        ),
        titles.encode(text="title:N", **at),
    ]
    return alt.LayerChart(layer=layers, autosize=FIXED_SIZE, padding=NO_PADDING)


def _cloud_grid(panels: dict[str, Figure], columns: int) -> Figure:
    (columns, rows), width, height = (
        _shape(len(panels), columns),
        cloud.SHEET.width + 20,
        cloud.SHEET.height + 50,
    )
    words, titles = [], []
    for place, (title, panel) in enumerate(panels.items()):
        (down, across), table = divmod(place, columns), panel.datasets["words"]
        x, y = table["x"] + across * width + 10, table["y"] + down * height + 40
        words.append(table.assign(title=title, x=x, y=y))
        titles.append((title, (across + 0.5) * width, down * height + 22))
    sheet = Sheet(columns * width, rows * height)
    datasets = {
        "words": pd.concat(words),
        "titles": pd.DataFrame(titles, columns=["title", "x", "y"]),
    }
    size = int(sheet.height * _CLOUD_SCALE), int(sheet.width * _CLOUD_SCALE)
    return Figure(_cloud_template, (sheet,), datasets, *size)


def _cloud_template(sheet: Sheet) -> alt.LayerChart:
    words = source("words").mark_text(fontSize=sheet.scaled("datum.size"), **sheet.position())
    titles = source("titles").mark_text(
        color=INK,
        fontWeight=700,
        fontSize=sheet.scaled(20),
        limit=sheet.scaled(cloud.SHEET.width),
        **sheet.position(),
    )
    layers = [words.encode(text="text:N", color=own_colour()), titles.encode(text="title:N")]
    return alt.LayerChart(layer=layers, autosize=FIXED_SIZE, padding=NO_PADDING)
