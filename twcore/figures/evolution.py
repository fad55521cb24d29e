"""The ranks of a topic's words through time."""

from __future__ import annotations

from collections import Counter
from typing import Any, Unpack

import altair as alt
import numpy as np
import pandas as pd

from twcore.analysis import evolution, words
from twcore.analysis.evolution import TOP, Wording
from twcore.analysis.periods import Timing, division, periods
from twcore.errors import MissingInputError
from twcore.figures import time_axis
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
from twcore.schema import Filter, TopicData

_WORDS, _LINE = 26, 16
_PADDING = {"left": 105, "right": 12, "top": 22, "bottom": 2}


@figure
def word_ranks(
    data: TopicData,
    topic: int,
    *,
    pole: int = 1,
    evolution_tuning: bool = True,
    global_tuning: bool = True,
    where: Filter | None = None,
    **timing: Unpack[Timing],
) -> Figure:
    """Where each of a topic's leading words ranks in each period, the earliest words on top."""
    wording = Wording(division(data, **timing), where, evolution_tuning, global_tuning, pole)
    if not evolution.has_words(data, wording.division):
        words.require_counts(data)
    row, labels = data.row_of(topic), periods(data, wording.division).labels
    ranks = [
        (period, column, rank)
        for period, columns in enumerate(evolution.period_terms(data, row, wording))
        for rank, column in enumerate(columns.tolist(), start=1)
    ]
    if not ranks:
        raise MissingInputError("No dated document has any of this topic.")
    kept = _leading_words(ranks)
    ys, xs = (
        dict(zip(kept, time_axis.places(len(kept)), strict=True)),
        time_axis.places(len(labels)),
    )
    cells = [
        {
            "x": xs[period],
            "y": ys[column],
            "rank": rank,
            "label": f"{data.vocab[column]}, {labels[period]}",
            "detail": f"Rank {rank}",
            "target": target(topic=topic, when=labels[period], term=data.vocab[column]),
        }
        for period, column, rank in ranks
        if column in ys
    ]
    terms = [data.vocab[column] for column in kept]
    links = [target(page="words", word=term) for term in terms]
    datasets = {
        "cells": pd.DataFrame(cells).assign(colour=topic_colours(data)[row]),
        "words": pd.DataFrame({"y": ys.values(), "label": terms, "detail": "", "target": links}),
        "ticks": time_axis.ticks(labels, 420),
    }
    height = _LINE * len(kept) + _PADDING["top"] + _PADDING["bottom"]
    return Figure(
        _template, (len(labels),), datasets, height, int(np.clip(16 * len(labels), 640, 1100))
    )


def _leading_words(ranks: list[tuple[int, int, int]]) -> list[int]:
    """From (period, column, rank): the columns that rank highest in all, by their mean period."""
    points, moments = Counter[int](), Counter[int]()
    for period, column, rank in ranks:
        points[column] += TOP + 1 - rank
        moments[column] += (TOP + 1 - rank) * period
    return sorted((c for c, _ in points.most_common(_WORDS)), key=lambda c: moments[c] / points[c])


def _template(count: int) -> alt.LayerChart:
    at, half = unit_axes(down=True), 0.5 / count
    cells, lines = source("cells").encode(**at), source("words").encode(y=at["y"])
    boxes = cells.transform_calculate(x=f"datum.x - {half}", x2=f"datum.x + {2 * half}").mark_rect(
        height=_LINE - 2, cursor="pointer", opacity=alt.expr("0.85 - 0.07 * datum.rank")
    )
    text: dict[str, Any] = {"color": INK, "cursor": "pointer"}
    numbers = cells.mark_text(
        fontSize=10, opacity=alt.expr(f"width / {count} > 11 ? 1 : 0"), **text
    )
    names = lines.mark_text(x=-6, align="right", fontSize=12, limit=98, **text)
    layers = [
        lines.mark_rule(color=GREY, opacity=0.18, aria=False),
        boxes.encode(x2="x2:Q", color=own_colour(), **clickable()).add_params(*click_selections()),
        *[numbers.encode(text="rank:N", **clickable())] * (count <= 70),
        names.encode(text="label:N", **clickable()),
        time_axis.tick_labels(y=-11),
    ]
    return alt.LayerChart(layer=layers, autosize=FIXED_SIZE, padding=_PADDING)
