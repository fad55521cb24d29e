"""Metadata columns as groups of documents, and the documents that a filter keeps."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from twcore.errors import TopicloomError
from twcore.schema import Array, Filter, TopicData, invariant

MISSING = "(missing)"


@dataclass(frozen=True, eq=False)
class Grouping:
    """Numbers and ISO dates are in their natural order, other groups in order of appearance."""

    labels: tuple[str, ...]
    codes: Array  # (D,) positions in ``labels``
    ordered: bool
    position: dict[str, int]


@invariant
def grouping(data: TopicData, column: str) -> Grouping:
    if column not in data.metadata:
        known = ", ".join(map(repr, data.metadata.columns)) or "none"
        raise TopicloomError(f"There is no metadata column {column!r}. The columns are: {known}.")
    codes, values = pd.factorize(data.metadata[column])
    labels = _labels(values)
    order = _natural_order(labels) if values.dtype.kind in "Ob" else np.argsort(values)
    if order is not None:
        labels, codes = labels[order], np.r_[np.argsort(order), -1][codes]
    names = list(labels)
    if (codes < 0).any():
        names += [] if MISSING in names else [MISSING]
        codes = np.where(codes < 0, names.index(MISSING), codes)
    position = {name: code for code, name in enumerate(names)}
    return Grouping(tuple(names), codes, order is not None, position)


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
    return np.asarray(wanted[groups.codes])
