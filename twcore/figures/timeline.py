"""Topics through time: as lines with bands, stacked, or each in a panel of its own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, Unpack

import altair as alt
import numpy as np
import pandas as pd

from twcore.analysis import shares
from twcore.analysis import timeline as analysis
from twcore.analysis.arrays import best
from twcore.analysis.evolution import Wording
from twcore.analysis.groups import group_sizes
from twcore.analysis.hiding import is_shown, kept_topics
from twcore.analysis.names import topic_labels
from twcore.analysis.periods import Timing, division, periods
from twcore.errors import MissingInputError, TopicloomError
from twcore.figures import time_axis
from twcore.figures.bars import COUNT_FORMAT, axis_format
from twcore.figures.colours import GREY, GROUPS, dashes, topic_colours
from twcore.figures.figure import (
    DASHED,
    FIXED_SIZE,
    INK,
    PAPER,
    RING,
    Figure,
    click_selections,
    clickable,
    figure,
    own_colour,
    source,
    target,
    unit_axes,
)
from twcore.figures.forest import estimate
from twcore.figures.groups import measure as share_title
from twcore.figures.packing import brief
from twcore.schema import Array, Filter, TopicData

Measure = Literal["share", "documents"]
MOST_LINES = 8
_HEIGHT, _WIDTH, _LINE = 400, 760, 15
_PADDING = {"left": 64, "right": 156, "top": 8, "bottom": 26}


def leading_topics(data: TopicData, count: int, where: Filter | None) -> list[int]:
    """The ids of the largest topics."""
    rows = kept_topics(data)
    return list(data.topic_ids[rows[best(shares.topic_prior(data, where)[rows], count)]].tolist())


def series(
    data: TopicData, row: int, wording: Wording, measure: Measure, cluster: str | None
) -> pd.DataFrame:
    """One topic's periods as marks: ``x, value, low, high, label, detail, target, is_partial``."""
    if measure not in ("share", "documents"):
        raise TopicloomError(f"The measure is 'share' or 'documents', not {measure!r}.")
    chosen, where = wording.division, wording.where
    found, course = periods(data, chosen), analysis.course(data, chosen, where)
    means, counts = course.means[:, row], course.documents[:, row]
    low, high = analysis.bands(data, chosen, where, cluster)[:, :, row]
    details = [
        estimate(mean, a, b, data.signed_documents)
        + f"; the topic of {count:,.0f} of {size:,.0f} documents" * bool(size > 0)
        for mean, a, b, count, size in zip(means, low, high, counts, course.sizes, strict=True)
    ]
    partial = analysis.partial(data, chosen, where)
    is_share, name = measure == "share", topic_labels(data)[row]
    table = {
        "x": time_axis.places(len(means)),
        "value": means if is_share else counts,
        "low": low if is_share else np.nan,
        "high": high if is_share else np.nan,
        "line": name,
        "colour": topic_colours(data)[row],
        "period": found.labels,
        "is_partial": partial,
        "label": [
            f"{name}, {label}" + " (partial)" * bool(is_partial)
            for label, is_partial in zip(found.labels, partial, strict=True)
        ],
        "detail": details,
        "target": [target(topic=data.topic_ids[row], when=label) for label in found.labels],
    }
    return pd.DataFrame(table)


def require_values(points: pd.DataFrame) -> None:
    if points["value"].isna().all():
        raise MissingInputError(
            "No period has a document that counts here, or the model does not say how large its "
            "topics are in each slice."
        )


def _worded(
    data: TopicData, row: int, wording: Wording, measure: Measure, cluster: str | None
) -> pd.DataFrame:
    points = series(data, row, wording, measure, cluster)
    pairs = zip(points["detail"], analysis.period_words(data, row, wording), strict=True)
    return points.assign(detail=[". ".join(filter(None, pair)) for pair in pairs])


@figure
def topic_timeline(
    data: TopicData,
    topics: int | Sequence[int] = (),
    *,
    top: int = 5,
    measure: Measure = "share",
    by: str | None = None,
    stacked: bool = False,
    marked: tuple[int, str] | None = None,
    cluster: str | None = None,
    evolution_tuning: bool = True,
    global_tuning: bool = True,
    where: Filter | None = None,
    **timing: Unpack[Timing],
) -> Figure:
    """These topics, or the ``top`` largest, in each period; or the first in each group of ``by``.

    ``marked`` is a topic and the label of a period.
    """
    wording = Wording(division(data, **timing), where, evolution_tuning, global_tuning)
    rows = list(
        dict.fromkeys(
            map(data.row_of, np.ravel(topics).tolist() or leading_topics(data, max(top, 1), where))
        )
    )
    if by is None:
        lines = [_worded(data, row, wording, measure, cluster) for row in rows]
    else:
        lines = _by_group(data, rows[0], by, wording, measure, cluster)
    styles = zip(lines, dashes([line["colour"].iloc[0] for line in lines]), strict=True)
    lines = [line.assign(bottom=line["low"], top=line["high"], dash=dash) for line, dash in styles]
    if stacked:
        if by is not None or (data.signed_documents and measure == "share"):
            raise MissingInputError("Only parts of one whole can be stacked: shares or documents.")
        lines = _stacked(lines, _rest(data, rows, wording, measure))
    points = pd.concat(lines, ignore_index=True)
    require_values(points)
    mark = "" if marked is None else target(topic=marked[0], when=marked[1])
    ends = _ends(points, stacked)
    datasets = {
        "points": points.assign(**{end: points[end].clip(*ends) for end in ("bottom", "top")}),
        "ring": points.loc[(points["target"] == mark) & (not stacked), ["x", "value"]],
        "names": _names(points, ends, stacked),
        "ends": pd.DataFrame({"value": ends}),
        "ticks": time_axis.ticks(periods(data, wording.division).labels, _WIDTH - 300),
    }
    is_share = measure == "share"
    form = axis_format(data.signed_documents) if is_share else COUNT_FORMAT
    options = (share_title(data) if is_share else "Documents", form, stacked, len(lines[0]))
    return Figure(_template, options, datasets, _HEIGHT, _WIDTH)


def _by_group(
    data: TopicData, row: int, by: str, wording: Wording, measure: Measure, cluster: str | None
) -> list[pd.DataFrame]:
    sizes, lines = group_sizes(data, by, wording.where), []
    largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:MOST_LINES]
    if not largest:
        raise MissingInputError("No document in these groups has a topic.")
    for group, colour in zip(largest, GROUPS, strict=False):
        within = wording._replace(where=Filter(by, (group,), wording.where))
        line = _worded(data, row, within, measure, cluster)
        line["target"] += "&" + target(focus=group)
        lines.append(line.assign(line=group, colour=colour, label=f"{group}: " + line["label"]))
    return lines


def _rest(data: TopicData, rows: list[int], wording: Wording, measure: Measure) -> Array:
    course = analysis.course(data, wording.division, wording.where)
    others = is_shown(data) & ~np.isin(np.arange(data.n_topics), rows)
    return (course.means if measure == "share" else course.documents)[:, others].sum(axis=1)


def _stacked(lines: list[pd.DataFrame], rest: Array) -> list[pd.DataFrame]:
    if np.nansum(rest):
        other = lines[0].assign(value=rest, line="Other topics", colour=GREY, detail="", target="")
        other[["low", "high"]] = np.nan
        lines = [*lines, other.assign(label="Other topics, " + other["period"])]
    tops = np.cumsum([line["value"] for line in lines], axis=0)
    pairs = zip(lines, tops, strict=True)
    return [line.assign(bottom=top - line["value"], top=top) for line, top in pairs]


def _ends(points: pd.DataFrame, stacked: bool) -> Array:
    """The range of the y axis. A very wide band runs off it, or all lines would be flat."""
    values, bands = points["top" if stacked else "value"], points[["value", "bottom", "top"]]
    low = min(0, max(bands.min(axis=None), 1.5 * values.min() - 0.2 * values.abs().max()))
    high = min(bands.max(axis=None), values.max() + 0.4 * values.abs().max())
    return np.array([low, max(1e-9, 1.02 * high)])


def _names(points: pd.DataFrame, ends: Array, stacked: bool) -> pd.DataFrame:
    """A name beside the end of each line, moved up or down until none touch."""
    last = points.dropna(subset="value").groupby("line", sort=False).tail(1)
    last = last.assign(value=(last["bottom"] + last["top"]) / 2 if stacked else last["value"])
    last, room = last.sort_values("value"), _HEIGHT - _PADDING["top"] - _PADDING["bottom"]
    steps = np.arange(len(last)) * np.ptp(ends) * min(_LINE / room, 1 / len(last))
    lifted = np.maximum.accumulate(last["value"].to_numpy() - steps)
    heights = np.minimum(lifted, ends[1] - steps[-1]) + steps
    names = last.assign(value=heights, text=[brief(line, 23) for line in last["line"]])
    return names[["value", "text", "colour", "dash"]]


def _template(title: str, form: str, stacked: bool, count: int) -> alt.LayerChart:
    scale, axis = (
        alt.Scale(nice=False),
        alt.Axis(title=title, format=form, tickCount=6, titlePadding=4),
    )

    def up(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", scale=scale, axis=axis, stack=None)

    marks = _marks(up, stacked, count)
    names = source("names").encode(y=up("value"))
    key: dict[str, Any] = {
        "x": alt.expr("width"),
        "x2": alt.expr("width + 17"),
        "strokeWidth": 9 if stacked else 2.5,
    }
    keys = names.mark_rule(strokeDash=[1, 0] if stacked else DASHED, aria=False, **key)
    texts = names.mark_text(
        x=alt.expr("width + 21"), align="left", fontSize=12, color=INK, limit=132
    )
    layers = [
        source("ends").mark_point(opacity=0, aria=False).encode(y=up("value")),
        *marks[:-1],
        marks[-1].add_params(*click_selections()),
        keys.encode(color=own_colour()),
        texts.encode(text="text:N"),
        time_axis.tick_labels(y=alt.expr("height + 14")),
    ]
    return alt.LayerChart(layer=layers, autosize=FIXED_SIZE, padding=_PADDING)


def _marks(up: Callable[[str], alt.Y], stacked: bool, count: int) -> list[Any]:
    """The last is the one that can be clicked."""
    across = unit_axes()["x"]
    points = source("points").encode(x=across, color=own_colour())
    gaps: dict[str, Any] = {"invalid": "break-paths-filter-domains", "aria": False}
    if stacked:
        half, faint = 0.5 / count - min(0.002, 0.05 / count), alt.expr("datum.is_partial ? 0.5 : 1")
        boxes = points.transform_calculate(x=f"datum.x - {half}", x2=f"datum.x + {2 * half}")
        boxes = boxes.mark_rect(cursor="pointer", opacity=faint)
        marks = [boxes.encode(x2="x2:Q", y=up("bottom"), y2="top:Q", **clickable())]
    else:
        dots = points.mark_circle(
            size=34 if count <= 70 else 10, opacity=1, strokeWidth=1.5, cursor="pointer"
        ).encode(
            y=up("value"),
            stroke=alt.Stroke("colour:N", scale=None),
            color=alt.when("datum.is_partial").then(alt.value(PAPER)).otherwise(own_colour()),
        )
        marks = [
            points.mark_area(opacity=0.17, **gaps).encode(
                y=up("bottom"), y2="top", detail="line:N"
            ),
            points.mark_line(strokeWidth=2, strokeDash=DASHED, **gaps).encode(
                y=up("value"), detail="line:N"
            ),
            source("ring").mark_circle(size=190, **RING).encode(x=across, y=up("value")),
            dots.encode(**clickable()),
        ]
    return marks
