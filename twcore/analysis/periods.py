"""Dates divided into calendar periods, equal bins or a dynamic model's own slices."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

import numpy as np
import pandas as pd

from twcore.analysis.dates import UNITS, Dates, dates, time_column, time_columns
from twcore.errors import MissingInputError, TopicloomError
from twcore.schema import Array, TopicData, invariant

MODEL, MOST_PERIODS = "model", 1000
# Each period as so many of a NumPy unit, with the coarsest of UNITS that can place a date in it.
CALENDAR = {
    "hour": ("h", 1, 0),
    "day": ("D", 1, 1),
    "week": ("D", 7, 1),
    "month": ("M", 1, 2),
    "quarter": ("M", 3, 2),
    "year": ("Y", 1, 3),
    "decade": ("Y", 10, 3),
    "century": ("Y", 100, 3),
}
_MOST_BY_DEFAULT, _FEWEST_BY_DEFAULT, _DOCUMENTS_IN_A_PERIOD = 60, 5, 20
_NAME = re.compile(rf"(.*) \(({'|'.join([*CALENDAR, MODEL])}|[0-9]{{1,9}} bins)(?:; (.+))?\)", re.S)


class Timing(TypedDict, total=False):
    """The options that say how time is divided."""

    time: str | None
    period: str | None
    bins: int | None
    date_format: str | None


class Division(NamedTuple):
    """Its ``name`` is a column to group or filter by, such as "date (decade)"."""

    column: str
    period: str  # one of CALENDAR, MODEL or "20 bins"
    form: str | None = None

    @property
    def name(self) -> str:
        return f"{self.column} ({'; '.join(filter(None, self[1:]))})"

    @classmethod
    def named(cls, name: str) -> Division | None:
        return cls(*match.groups()) if (match := _NAME.fullmatch(name.rstrip())) else None

    @property
    def key(self) -> str:
        """The name in a form that no real column has, since headings are trimmed."""
        return f"{self.name} "


@dataclass(frozen=True, eq=False)
class Periods:
    labels: tuple[str, ...]
    edges: Array  # (T + 1,) a period holds its start and not its end; NaT if they are unknown
    codes: Array | None  # (D,) -1 for an undated document


def division(
    data: TopicData,
    time: str | None = None,
    period: str | None = None,
    bins: int | None = None,
    date_format: str | None = None,
) -> Division:
    """By default a dynamic model's own slices, else the finest period that is not too sparse."""
    if period is not None and bins is not None:
        raise TopicloomError("Choose a period or a number of bins, not both.")
    if period not in (None, MODEL, *CALENDAR):
        raise TopicloomError(f"The period is one of {', '.join(CALENDAR)}; not {period!r}.")
    if period == MODEL or (data.time_slices is not None and period is None and bins is None):
        column = time_column(data, time) if time or time_columns(data) else ""
        return Division(column, MODEL, date_format)
    column = time_column(data, time)
    period = period if bins is None else f"{bins} bins"
    return Division(column, period or default_period(data, column, date_format), date_format)


@invariant
def period_counts(data: TopicData, column: str, form: str | None) -> dict[str, int]:
    """The calendar periods that these dates can be put in, and how many of each they span."""
    found = dates(data, column, form)
    ends = np.array([np.nanmin(found.values), np.nanmax(found.values)])
    spans = {name: int(np.ptp(_numbers(ends, name))) + 1 for name in CALENDAR}
    return {n: s for n, s in spans.items() if s <= MOST_PERIODS and found.unit <= CALENDAR[n][2]}


def default_period(data: TopicData, column: str, form: str | None) -> str:
    counts = period_counts(data, column, form)
    most = np.clip(data.n_documents / _DOCUMENTS_IN_A_PERIOD, 12, _MOST_BY_DEFAULT)
    fitting = next((name for name, count in counts.items() if count <= most), "century")
    enough = [name for name, count in counts.items() if count >= _FEWEST_BY_DEFAULT]
    return fitting if fitting in enough or not enough else enough[-1]


def _offset(period: str) -> int:
    """From NumPy's zero, Thursday 1 January 1970, back to a Monday or to the year 0."""
    return {"D": 3, "Y": 1970}.get(CALENDAR[period][0], 0)


def _numbers(moments: Array, period: str) -> Array:
    unit, size, _ = CALENDAR[period]
    return (moments.astype(f"M8[{unit}]").astype(np.int64) + _offset(period)) // size


@invariant
def periods(data: TopicData, chosen: Division) -> Periods:
    if chosen.period == MODEL:
        return _own_slices(data, chosen)
    found = dates(data, time_column(data, chosen.column), chosen.form)
    if chosen.period not in CALENDAR:
        edges = _bins(found, int(chosen.period.split()[0]))
        codes = _codes(found, edges, found.unit)
        return Periods(_spans(edges, found.unit), edges, codes)
    if chosen.period not in (offered := period_counts(data, chosen.column, chosen.form)):
        raise TopicloomError(
            f"{chosen.column!r} cannot be divided by {chosen.period}: its dates are too coarse, or "
            f"span over {MOST_PERIODS:,} periods. Choose from {', '.join(offered)}."
        )
    unit, size, coarsest = CALENDAR[chosen.period]
    numbers = _numbers(np.nanmin(found.values), chosen.period) + np.arange(
        offered[chosen.period] + 1
    )
    edges = (numbers * size - _offset(chosen.period)).astype(f"M8[{unit}]").astype("M8[s]")
    labels = _labels(edges[:-1], chosen.period)
    return Periods(labels, edges, _codes(found, edges, coarsest))


def _codes(found: Dates, edges: Array, coarsest: int) -> Array:
    """A date that is only a year belongs to no month."""
    codes = np.searchsorted(edges, found.values, side="right") - 1
    return np.where((codes < len(edges) - 1) & (found.units <= coarsest), codes, -1)


def _whole_units(found: Dates, moments: Array) -> Array:
    return moments[~np.isnat(moments)].astype(f"M8[{UNITS[found.unit]}]").astype(np.int64)


def _bins(found: Dates, count: int) -> Array:
    """The bins of ``pandas.cut``, which hold their right end, in whole units."""
    steps = _whole_units(found, found.values)
    first, span = int(steps.min()), int(np.ptp(steps))
    most = min(max(span, 1), MOST_PERIODS)
    if not 1 <= count <= most:
        raise TopicloomError(f"These dates allow from 1 to {most:,} bins, not {count:,}.")
    edges = np.r_[first, first + span * np.arange(1, count + 1) // count + 1]
    return edges.astype(f"M8[{UNITS[found.unit]}]").astype("M8[s]")


def cut_short(data: TopicData, chosen: Division, documents: Array) -> Array:
    """(T,) whether these (D,) documents cover only some of their first or last calendar period.

    More must be missing than their usual gap: a yearly speech does not cut its year short.
    """
    whole = periods(data, chosen)
    partial = np.zeros(len(whole.labels), dtype=bool)
    if chosen.period not in CALENDAR or whole.codes is None:
        return partial
    found, documents = dates(data, chosen.column, chosen.form), documents & (whole.codes >= 0)
    if len(steps := np.unique(_whole_units(found, found.values[documents]))) < 2:
        return partial
    first, last = whole.codes[documents].min(), whole.codes[documents].max()
    start, second, end = _whole_units(found, whole.edges[[first, first + 1, last + 1]])
    # Nobody expects documents at midnight, so times of day may lack a fiftieth of the period.
    gap = max(np.quantile(np.diff(steps), 0.9), (found.unit == 0) * (second - start) / 50)
    partial[first] = steps[0] - start + 1 > gap
    partial[last] |= end - steps[-1] > gap
    return partial


def _written(moments: Array, unit: str) -> list[str]:
    return [text.replace("T", " ") for text in moments.astype(f"M8[{unit}]").astype(str).tolist()]


def _labels(starts: Array, period: str) -> tuple[str, ...]:
    texts = _written(starts, "m" if period == "hour" else CALENDAR[period][0])
    if period == "quarter":
        return tuple(f"{text[:-3]} Q{int(text[-2:]) // 3 + 1}" for text in texts)
    if period == "century":
        return tuple(f"{int(text)}–{int(text) + 99}" for text in texts)
    return tuple(text + "s" * (period == "decade") for text in texts)


def _spans(edges: Array, unit: int) -> tuple[str, ...]:
    """Each period's first and last moment, as roughly as still tells them apart."""
    for rough in reversed(UNITS):
        is_exact = rough == UNITS[unit]
        if is_exact or np.diff(edges.astype(f"M8[{rough}]").astype(np.int64)).min() >= 3:
            break
    pairs = zip(_written(edges[:-1], rough), _written(edges[1:] - 1, rough), strict=True)
    return tuple(" to ".join(dict.fromkeys(pair)) for pair in pairs)


def _own_slices(data: TopicData, chosen: Division) -> Periods:
    if (slices := data.time_slices) is None:
        raise MissingInputError("This model is not dynamic, so it has no slices of its own.")
    count, codes = len(slices.topic_term), slices.document_slices
    codes = codes if codes is not None and len(codes) == data.n_documents else None
    if slices.edges is None:
        edges = np.full(count + 1, "NaT", dtype="M8[s]")
        labels = tuple(f"Slice {number}" for number in range(1, count + 1))
    else:
        edges, labels = slices.edges.astype("M8[s]"), _spans(slices.edges.astype("M8[s]"), 0)
        if codes is None and chosen.column and data.n_documents:
            found = dates(data, time_column(data, chosen.column), chosen.form)
            codes = _codes(found, slices.edges, len(UNITS))
    return Periods(labels, edges, codes)


def years(data: TopicData, column: str, form: str | None) -> Array:
    """(D,) each date as a number of years, or NaN."""
    found = dates(data, column, form)
    if found.unit == len(UNITS) - 1:
        return pd.DatetimeIndex(found.values).year.to_numpy(float)
    # A date that is only a month or a year stands at its middle.
    middles = np.array([0, 0, 1 / 24, 1 / 2])[found.units]
    return 1970 + (found.values - np.datetime64(0, "s")) / np.timedelta64(31_556_952, "s") + middles
