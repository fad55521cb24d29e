"""The topics of one text, in all and along its length."""

from __future__ import annotations

import altair as alt
import numpy as np

from twcore.analysis import inference, reading
from twcore.analysis.arrays import best
from twcore.analysis.documents import document_row
from twcore.analysis.hiding import is_shown
from twcore.analysis.reading import Passage
from twcore.analysis.terms import top_words
from twcore.figures.bars import amount, axis_format, bars, topic_bars
from twcore.figures.colours import GREY
from twcore.figures.figure import (
    FIXED_SIZE,
    INK,
    Figure,
    click_selections,
    clickable,
    figure,
    own_colour,
    source,
)
from twcore.schema import Kind, TopicData
from twcore.schema.checks import ROUNDING

_TOPICS_IN_A_TEXT = 6


def _passage(data: TopicData, document: str | int | Passage) -> Passage:
    if isinstance(document, Passage):
        return document
    return reading.document_passage(data, document_row(data, document))


@figure
def document_topics(data: TopicData, document: str | int | Passage, *, raw: bool = False) -> Figure:
    """A document's largest topics. It is named by its id (text) or by its row (a number)."""
    passage = _passage(data, document)
    raw = raw and passage.raw is not None
    values = passage.raw if raw and passage.raw is not None else passage.shares
    data = data.original if raw else data
    is_share = data.document_kind == Kind.PROBABILITIES if raw else not passage.signed
    rows = best(
        np.where((values != 0) & is_shown(data), np.abs(values), -np.inf), _TOPICS_IN_A_TEXT
    )
    rows = rows[np.abs(values[rows]) >= 0.005] if is_share else rows
    details = [amount(values[row], not is_share) for row in rows]
    table = topic_bars(data, rows, values, None, details)
    if is_share:
        junk = values[~is_shown(data)].sum()
        others, unassigned = values.sum() - values[rows].sum() - junk, 1 - values.sum()
        for label, value, least in [
            ("Other topics", others, 0.005),
            ("Junk topics", junk, 0.005),
            ("Unassigned", unassigned, ROUNDING),
        ]:
            if value >= least:
                table.loc[len(table)] = [label, value, np.nan, GREY, amount(value, False), ""]
    titles = (
        ("The model's own number", "Stored probability") if raw else ("Score", "Share of the text")
    )
    title = titles[is_share]
    return bars(table, title, axis_format(not is_share))


@figure
def document_timeline(
    data: TopicData, document: str | int | Passage, *, window: int | None = None
) -> Figure:
    """The topics of each full window of ``window`` terms, from the text's start to its end."""
    passage = _passage(data, document)
    middles, values = reading.timeline(data, passage, window or reading.default_window(passage))
    totals, signed = np.abs(values).sum(axis=0) * is_shown(data), inference.gives_scores(data)
    rows = best(np.where(totals > 0.02 * totals.max(), totals, -np.inf), _TOPICS_IN_A_TEXT)
    flat = values[:, rows].T.ravel()
    key = topic_bars(data, rows, totals, None, [top_words(data, 6)[row] for row in rows])
    lines = key.iloc[np.arange(len(rows)).repeat(len(middles))].assign(
        middle=np.tile(middles, len(rows)), value=flat, detail=[amount(v, signed) for v in flat]
    )
    datasets = {"lines": lines, "key": key.assign(position=np.arange(len(key)))}
    return Figure(_timeline_template, (signed,), datasets, 270)


def _timeline_template(signed: bool) -> alt.LayerChart:
    across = alt.X("middle:Q", title="Middle of the window, in terms from the start")
    up = alt.Y("value:Q", title="Score" if signed else "Share")
    lines = source("lines").encode(
        x=across.scale(zero=False, nice=False).axis(tickMinStep=1, titlePadding=6),
        y=up.axis(format=axis_format(signed), tickCount=4, titlePadding=6),
        color=own_colour(),
    )
    points = lines.mark_circle(size=14, opacity=1, cursor="pointer").encode(**clickable())
    # The key is drawn from the data, since a legend would need the colours in the template.
    left, top = "datum.position % 2 * (width + 40) / 2 - 40", "floor(datum.position / 2) * 17 - 50"
    swatches = source("key").mark_circle(x=alt.expr(left), y=alt.expr(top), size=90, opacity=1)
    names = source("key").mark_text(
        x=alt.expr(f"{left} + 9"),
        y=alt.expr(top),
        align="left",
        color=INK,
        fontSize=12,
        limit=alt.expr("width / 2 - 5"),
        cursor="pointer",
    )
    layers = [
        lines.mark_line(aria=False).encode(detail="label:N"),
        points.add_params(*click_selections()),
        swatches.encode(color=own_colour()),
        names.encode(text="label:N", **clickable()),
    ]
    padding = {"left": 64, "right": 8, "top": 62, "bottom": 48}
    return alt.LayerChart(layer=layers, autosize=FIXED_SIZE, padding=padding)
