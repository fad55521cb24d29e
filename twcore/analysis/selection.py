"""Metadata columns as groups of documents, and the documents that a filter keeps."""

from __future__ import annotations

import contextlib
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from twcore.analysis.dates import time_columns
from twcore.analysis.periods import Division, default_period, period_counts, periods
from twcore.analysis.quantities import numbers, numeric_columns
from twcore.errors import MissingInputError, TopicloomError
from twcore.schema import Array, Filter, TopicData, invariant

MISSING, CROSS = "(missing)", " × "
FEW_VALUES = 12  # a column of numbers with no more than this is a column of groups
_RANGES = re.compile(r"(.*) \(([1-9][0-9]{0,2}) ranges\)", re.S)


@dataclass(frozen=True, eq=False)
class Grouping:
    """Numbers and ISO dates are in their natural order, other groups in order of appearance."""

    labels: tuple[str, ...]
    codes: Array  # (D,) positions in ``labels``
    ordered: bool
    position: dict[str, int]

    @property
    def is_missing(self) -> Array:
        """(D,) the documents that have no value."""
        return self.codes == self.position.get(MISSING, -1)


@invariant
def grouping(data: TopicData, column: str) -> Grouping:
    """A column's groups, or those of "date (decade)", "age (4 ranges)" or "party × delivery"."""
    if column not in data.metadata:
        return _derived_grouping(data, column)
    codes, values = pd.factorize(data.metadata[column])
    labels = _labels(values)
    order = _natural_order(labels) if values.dtype.kind in "Ob" else np.argsort(values)
    if order is not None:
        labels, codes = labels[order], np.r_[np.argsort(order), -1][codes]
    return _grouping(list(labels), codes, order is not None)


def _grouping(names: list[str], codes: Array, ordered: bool) -> Grouping:
    if (codes < 0).any():
        names += [] if MISSING in names else [MISSING]
        codes = np.where(codes < 0, names.index(MISSING), codes)
    return Grouping(tuple(names), codes, ordered, {name: code for code, name in enumerate(names)})


def _derived_grouping(data: TopicData, name: str) -> Grouping:
    if parts := crossed_parts(data, name):
        return _crossed(*(grouping(data, part) for part in parts))
    if division := Division.named(name):
        if (found := periods(data, division)).codes is None:
            raise MissingInputError("The model does not say which slice each document is in.")
        return _grouping(list(found.labels), found.codes, ordered=True)
    if match := _RANGES.fullmatch(name):
        return _ranges(numbers(data, match[1]), int(match[2]))
    known = ", ".join(map(repr, data.metadata.columns)) or "none"
    raise TopicloomError(f"There is no metadata column {name!r}. The columns are: {known}.")


def crossed_parts(data: TopicData, name: str) -> list[str]:
    """The two columns of a crossed one. Their own names may hold an "x" too."""
    splits = ([name[: m.start()], name[m.end() :]] for m in re.finditer(" [×x] ", name[:500]))
    known = (parts for parts in splits if all(_base(data, p) in data.metadata for p in parts))
    return [] if name in data.metadata else next(known, [])


def _base(data: TopicData, name: str) -> str:
    return name if name in data.metadata else name.rstrip().rpartition(" (")[0]


def base_columns(data: TopicData, name: str) -> set[str]:
    """The metadata columns that a grouping is made from."""
    return {_base(data, part) for part in crossed_parts(data, name) or [name]}


def _crossed(one: Grouping, other: Grouping) -> Grouping:
    width = len(other.labels)
    is_known, codes = ~(one.is_missing | other.is_missing), np.full(len(one.codes), -1)
    both = one.codes.astype(np.int64) * width + other.codes
    pairs, codes[is_known] = np.unique(both[is_known], return_inverse=True)
    names = [one.labels[pair // width] + CROSS + other.labels[pair % width] for pair in pairs]
    return _grouping(names, codes, ordered=False)


def _ranges(values: Array, count: int) -> Grouping:
    """As nearly equal in documents as ties allow, and named by the values that they hold."""
    known = np.sort(values[~np.isnan(values)])
    tops = np.unique(known[np.ceil(len(known) * np.arange(1, count + 1) / count).astype(int) - 1])
    bottoms = known[np.r_[0, np.searchsorted(known, tops[:-1], side="right")]]
    ends = zip(_labels(pd.Index(bottoms)), _labels(pd.Index(tops)), strict=True)
    codes = np.where(np.isnan(values), -1, np.searchsorted(tops, values))
    return _grouping([" to ".join(dict.fromkeys(pair)) for pair in ends], codes, ordered=True)


@invariant
def groupings(data: TopicData, date_format: str | None = None) -> list[str]:
    """The columns, with periods of those that hold dates and ranges of those with many numbers."""
    names = []
    for name in data.metadata:
        names.append(name)
        if name in time_columns(data):
            with contextlib.suppress(TopicloomError):  # the Timeline page asks about such dates
                counts = period_counts(data, name, date_format).items()
                usable = [period for period, count in counts if 2 <= count <= 300]
                names += [Division(name, period, date_format).name for period in usable]
        elif name in numeric_columns(data) and len(grouping(data, name).labels) > FEW_VALUES:
            names += [f"{name} ({count} ranges)" for count in (2, 4, 10)]
    return names


def coarser(data: TopicData, column: str, date_format: str | None) -> str:
    """Periods or ranges of a column with too many values to look at one by one."""
    with contextlib.suppress(TopicloomError):
        if column in time_columns(data):
            return Division(column, default_period(data, column, date_format), date_format).name
    is_many = column in numeric_columns(data) and len(grouping(data, column).labels) > FEW_VALUES
    return f"{column} (10 ranges)" if is_many else column


def _labels(values: pd.Index) -> pd.Index:
    labels = values.astype("str")
    return labels.str.removesuffix(".0") if values.dtype.kind == "f" else labels


def _natural_order(labels: pd.Index) -> Array | None:
    if not len(labels):
        return None
    if labels.str.fullmatch(r"[-+]?[0-9]+(\.[0-9]+)?").all():
        return np.argsort(np.array(labels, dtype=float), kind="stable")
    if labels.str.fullmatch(r"[0-9]{4}-[0-9]{2}(-[0-9]{2}([T ].*)?)?").all():
        return np.asarray(labels.argsort())
    return None


@invariant
def default_column(data: TopicData) -> str | None:
    """The column that makes the most useful first comparison: the nearest to eight groups."""
    sizes = {name: data.metadata[name].nunique() for name in data.metadata}
    return min(sizes, key=lambda c: (sizes[c] < 2, abs(np.log(sizes[c] / 8 + 1e-9))), default=None)


@invariant
def selected(data: TopicData, where: Filter | None) -> Array:
    """(D,) whether each document passes the filter."""
    if where is None:
        return np.ones(data.n_documents, dtype=bool)
    groups = grouping(data, where.column)
    if unknown := [group for group in where.groups if group not in groups.position]:
        known = ", ".join(map(repr, groups.labels[:12])) + (", …" * (len(groups.labels) > 12))
        raise TopicloomError(f"{where.column!r} has no group {unknown[0]!r}. It has {known}.")
    wanted = np.zeros(len(groups.labels), dtype=bool)
    wanted[[groups.position[group] for group in where.groups]] = True
    return np.asarray(wanted[groups.codes] & selected(data, where.also))
