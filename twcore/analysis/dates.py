"""A column as dates. What could be read in two ways is asked about, never guessed."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from twcore.errors import AmbiguousDatesError, MissingInputError, TopicloomError
from twcore.schema import Array, TopicData, invariant

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
UNITS = ("s", "D", "M", "Y")  # NumPy's, finest first: how exactly a date is known
_YEAR, _MONTH = r"[0-9]{3,4}", r"[0-9]{4}[-/][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{4}"
_NAMED_MONTH = r"[A-Za-z]{3,9}\.?[-, ]+[0-9]{4}"
_DAY_AND_MONTH = r"^([0-9]{1,2})[-/.] ?([0-9]{1,2})[-/.] ?([0-9]{4})(?![0-9]),?(.*)$"
_HEADING = re.compile(
    r"(?<![a-z])(date|time|timestamp|year|yr|created|published|jahr|ann[ée]e|año|datum|fecha)"
    r"(?![a-z])"
)
_MONTH_NAME = (
    r"(?i)\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_WHOLE_YEAR = r"\b[0-9]{4}\b"
_IN_DIGITS = (
    r"[0-9]{4}[-/](0?[1-9]|1[0-2])($|[-/][0-9]{1,2}($|[T ]))|[0-9]{4}(\.[0-9]{1,2}){2}($| )"
    r"|([0-9]{1,2}[-/.] ?){2}[0-9]{4}($|[ ,])|(0?[1-9]|1[0-2])[-/][0-9]{4}$|[0-9]{8}T"
)
_PLAUSIBLE = r"(1[0-9]|20|21)[0-9]{2}([01][0-9][0-3][0-9])?"
_OFFSET = r"(?<=[0-9]:[0-9]{2})(?:\.[0-9]+)? ?(?:Z|([+-][0-9]{2}):?([0-9]{2})?)$"
# The names that e-mail allows. Others, such as IST, stand for more than one zone.
_ZONES = {"EDT": 4, "EST": 5, "CDT": 5, "CST": 6, "MDT": 6, "MST": 7, "PDT": 7, "PST": 8}
_SAMPLE, _LONGEST = 200, 60


@dataclass(frozen=True, eq=False)
class Dates:
    values: Array  # (D,) datetime64[s], in UTC if zones are mixed; NaT where there is none
    units: Array  # (D,) positions in UNITS
    unread: tuple[str, ...]  # some cells that hold something other than a date

    @property
    def unit(self) -> int:
        """How exactly most are known."""
        return int(np.sort(self.units[~np.isnat(self.values)])[(~np.isnat(self.values)).sum() // 2])


@invariant
def dates(data: TopicData, column: str, form: str | None) -> Dates:
    """``form`` is DAY_FIRST, MONTH_FIRST or a format of ``strptime``."""
    codes, cells = pd.factorize(data.metadata[column])
    values, units = _read(pd.Series(cells), column, form)
    is_read = np.r_[~np.isnat(values), False][codes]
    unread = tuple(str(cell)[:_LONGEST] for cell in cells[np.isnat(values)][:3])
    if 2 * is_read.sum() <= (codes >= 0).sum() or not is_read.any():
        found = f", such as {', '.join(map(repr, unread))}," if unread else ""
        raise MissingInputError(
            f"The cells of {column!r}{found} cannot be read as dates. Give their format, such as "
            "%d/%m/%y, or %s for Unix seconds (--date-format)."
        )
    return Dates(np.r_[values, np.datetime64("NaT")][codes], np.r_[units, 0][codes], unread)


def _read(cells: pd.Series, column: str, form: str | None) -> tuple[Array, Array]:
    units = np.ones(len(cells), dtype=np.int8)
    if cells.dtype.kind == "M":
        values = _moments(cells.dt.tz_localize(None))  # one zone: the time on its clocks
    elif form in (None, DAY_FIRST, MONTH_FIRST):
        texts = cells.astype("str").str.strip().str.removesuffix(".0")
        values, units = _recognised(texts.where(texts.str.len() <= _LONGEST, ""), column, form)
    else:
        values = _formatted(cells.astype("str").str.strip().str.removesuffix(".0"), form)
        units += 0 if re.search("%-?[djscxUW]", form) else 1 if re.search("%-?[mbB]", form) else 2
    known = ~np.isnat(values)
    if (values[known] != values[known].astype("M8[D]")).any():
        units[units == 1] = 0
    # Whole years and months are often stored as their first day.
    for unit in (2, 3):
        if known.sum() > 2 and (values[known] == values[known].astype(f"M8[{UNITS[unit]}]")).all():
            units = units.clip(unit)
    return values, units


def _moments(cells: pd.Series, form: str | None = None) -> Array:
    moments = pd.to_datetime(cells, format=form, errors="coerce", utc=True)
    moments = moments.where(moments.dt.year.between(1, 9999))
    return np.array(moments.dt.tz_localize(None), dtype="M8[s]")


def _formatted(texts: pd.Series, form: str) -> Array:
    if form == "%s":
        seconds = pd.to_numeric(texts, errors="coerce")
        return _moments(pd.to_datetime(seconds.where(seconds.abs() < 2e11).round(), unit="s"))
    try:
        if "%" not in form or len(form) > _LONGEST:
            raise ValueError(f"it is {DAY_FIRST}, {MONTH_FIRST}, or codes such as %d/%m/%Y")
        values = _moments(texts, form)
        is_ahead = ("%y" in form) & (values > np.datetime64("today") + np.timedelta64(366, "D"))
        earlier = pd.DatetimeIndex(values[is_ahead]) - pd.DateOffset(years=100)
        values[is_ahead] = earlier.to_numpy()
        return values
    except (ValueError, re.error) as error:
        raise TopicloomError(f"{form[:_LONGEST]!r} is not a date format: {error}.") from error


def _with_plain_zones(texts: pd.Series) -> pd.Series:
    """Zones as offsets, or left off if all are one zone, with or without its summer time."""
    if not texts.str.contains(":").any():
        return texts
    texts = texts.str.replace(r" \([A-Z]+\)$", "", regex=True)
    for name, hours in _ZONES.items():
        texts = texts.str.replace(f" {name}$", f" -0{hours}00", regex=True)
    # dateutil would read "GMT+2" as two hours behind.
    texts = texts.str.replace(r"(?:GMT|UTC)([+-])([0-9])$", r"\g<1>0\2:00", regex=True)
    texts = texts.str.replace(r"(?:GMT|UTC)([+-])", r"\1", regex=True)
    zoned = texts[texts.str.contains(r":[0-9.]+ ?(?:Z|[+-][0-9:]{2,5})$")].str[-16:]
    hours = zoned.drop_duplicates().str.extract(_OFFSET)[0].astype(float).fillna(0)
    return texts if hours.max() - hours.min() > 1 else texts.str.replace(_OFFSET, "", regex=True)


def _recognised(texts: pd.Series, column: str, order: str | None) -> tuple[Array, Array]:
    if texts.str.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}").all():  # by far the commonest case
        return _moments(texts, "ISO8601"), np.ones(len(texts), dtype=np.int8)
    texts = _with_plain_zones(texts)
    is_year, is_month = texts.str.fullmatch(_YEAR), texts.str.fullmatch(_MONTH)
    texts = texts.mask(is_year, texts.str.zfill(4))
    texts = texts.str.replace(r"^([0-9]{1,2})[-/.]([0-9]{4})$", r"\2-\1", regex=True)
    if (is_short := texts.str.match(_DAY_AND_MONTH)).any():
        order = order or _order(texts[is_short], column)
        year_first = r"\3-\2-\1\4" if order == DAY_FIRST else r"\3-\1-\2\4"
        texts = texts.str.replace(_DAY_AND_MONTH, year_first, regex=True)
    is_dated = texts.str.match(r"[0-9]{4}([-/][0-9]|\.[0-9]{1,2}\.|[0-9]{4}(T|$)|$)")
    values = _moments(texts.where(is_dated), "ISO8601")
    # With a month's name and a whole year, or the year first, no order is in doubt.
    is_spelled = texts.str.contains(_MONTH_NAME) & texts.str.contains(_WHOLE_YEAR)
    has_clock = texts.str.match(r"[0-9]{4}-(0?[0-9]|1[0-2])-[0-9]{1,2} .*[0-9]:[0-9]")
    rest = (np.isnat(values) & (is_spelled | has_clock)).to_numpy()
    if rest.any():
        values[rest] = _moments(texts[rest], "mixed")
    is_month |= texts.str.fullmatch(_NAMED_MONTH)
    return values, np.array(1 + is_month + 2 * is_year, dtype=np.int8)


def _order(texts: pd.Series, column: str) -> str:
    first, second = texts.str.extract(_DAY_AND_MONTH)[[0, 1]].astype(int).to_numpy().T
    # A cell that is a date in neither order says nothing about the rest.
    day_first = (first > 12) & (first <= 31) & (second >= 1) & (second <= 12)
    month_first = (second > 12) & (second <= 31) & (first >= 1) & (first <= 12)
    if day_first.any() != month_first.any():
        return DAY_FIRST if day_first.any() else MONTH_FIRST
    if (first == second).all():
        return DAY_FIRST
    if day_first.any():
        raise MissingInputError(
            f"{column!r} has dates with the day first, such as {texts[day_first].iloc[0]}, and "
            f"with the month first, such as {texts[month_first].iloc[0]}. Write them all one way."
        )
    raise AmbiguousDatesError(
        f"Nothing in {column!r} settles whether {texts[first != second].iloc[0]} has the day or "
        f"the month first. Choose {DAY_FIRST} or {MONTH_FIRST} (--date-format)."
    )


@invariant
def time_columns(data: TopicData) -> tuple[str, ...]:
    """The columns that hold dates or years, the likeliest first."""
    named = None if data.corpus is None else data.corpus.time_column
    found = [name for name in data.metadata if name == named or _holds_dates(data, name)]
    return tuple(sorted(found, key=lambda name: (name != named, not _is_time_heading(name))))


def _is_time_heading(name: str) -> bool:
    return bool(_HEADING.search(re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _holds_dates(data: TopicData, name: str) -> bool:
    cells = data.metadata[name].dropna()
    cells = cells.iloc[:: max(1, len(cells) // _SAMPLE)]
    if cells.dtype.kind in "Mb" or not len(cells):
        return bool(cells.dtype.kind == "M" and len(cells))
    texts = cells.astype("str").str.removesuffix(".0")
    if not texts.str.contains("[0-9]{4}").any():
        return False
    if texts.str.fullmatch("[0-9]+").mean() > 0.5:  # a number is a year only by its heading
        return _is_time_heading(name) and bool(texts.str.fullmatch(_PLAUSIBLE).mean() > 0.9)
    is_spelled = texts.str.contains(_MONTH_NAME) & texts.str.contains(_WHOLE_YEAR)
    return bool((texts.str.match(_IN_DIGITS) | (is_spelled & (texts.str.len() <= 45))).mean() > 0.5)


def time_column(data: TopicData, wanted: str | None) -> str:
    if wanted is not None and wanted not in data.metadata:
        raise TopicloomError(f"There is no metadata column {wanted!r} to take dates from.")
    if wanted is None and not time_columns(data):
        raise MissingInputError(
            "The corpus has no column of dates or years. Open the model with a table that has "
            "one, or name the column (--time COLUMN)."
        )
    return wanted or time_columns(data)[0]
