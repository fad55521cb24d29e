"""Differences between groups, and trends, as one least-squares fit for each topic."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from twcore.analysis import shares
from twcore.analysis.arrays import chunks, membership, ratio
from twcore.analysis.dates import time_columns
from twcore.analysis.groups import distinctive_words
from twcore.analysis.hiding import shown_topics
from twcore.analysis.intervals import cluster_codes, t_quantile
from twcore.analysis.names import topic_names
from twcore.analysis.periods import Division, default_period, years
from twcore.analysis.quantities import numbers, numeric_columns
from twcore.analysis.selection import FEW_VALUES, grouping, selected
from twcore.errors import MissingInputError, TopicloomError
from twcore.schema import Array, Filter, Matrix, TopicData, derived, invariant

MOST_LEVELS, FEW_CLUSTERS, _LOPSIDED = 1000, 10, 3


@dataclass(frozen=True)
class Design:
    """Which documents count, which depend on each other, and what is held equal."""

    where: Filter | None = None
    cluster: str | None = None
    adjust: tuple[str, ...] = ()
    date_format: str | None = None

    def __str__(self) -> str:
        """For a table or a figure, which must still say what it shows once it has left the app."""
        parts = [f"clustered by {self.cluster}" if self.cluster else "independent documents"]
        parts += [f"adjusted for {', '.join(self.adjust)}"] if self.adjust else []
        parts += [f"only {', '.join(self.where.groups)}"] if self.where else []
        return "; ".join(parts)

    @classmethod
    def of(
        cls,
        where: Filter | None,
        cluster: str | None,
        adjust: str | Sequence[str],
        form: str | None,
    ) -> Design:
        return cls(where, cluster, (adjust,) if isinstance(adjust, str) else tuple(adjust), form)


@dataclass(frozen=True, eq=False)
class Effects:
    estimates: Array  # (K,)
    errors: Array  # (K,)
    freedom: int
    documents: int
    clusters: int
    fewest: int | None = None  # the clusters on the smaller side, if they are few

    def basis(self, design: Design) -> str:
        clusters = f" in {self.clusters:,} clusters" * (design.cluster is not None)
        return f"{design}; n = {self.documents:,}{clusters}"


@invariant
def sides(
    data: TopicData, by: str, group: str, against: str | None, where: Filter | None
) -> tuple[Array, Array]:
    """(D,) a group's documents, and another's or those of all others that have a value."""
    counted, groups = shares.included(data, where), grouping(data, by)
    own = selected(data, Filter(by, (group,)))
    if against is None:
        others = ~own & ~groups.is_missing
    else:
        others = selected(data, Filter(by, (against,))) & ~own
    if not (own & counted).any() or not (others & counted).any():
        raise MissingInputError("It takes two groups with documents; there is nothing to compare.")
    return own & counted, others & counted


@derived
def side_words(
    data: TopicData,
    by: str,
    group: str,
    against: str | None,
    where: Filter | None,
    top: int,
    row: int | None,
) -> pd.DataFrame:
    """The words that set a group apart from the other side, overall or in one topic."""
    own, others = sides(data, by, group, against, where)
    return distinctive_words(data, own, top, others, row)


@invariant
def difference(
    data: TopicData, by: str, group: str, against: str | None, design: Design
) -> Effects:
    own, others = sides(data, by, group, against, design.where)
    clusters = cluster_codes(data, design.cluster)
    if not all(np.ptp(clusters[side]) for side in (own, others)):
        unit = "documents" if design.cluster is None else f"values of {design.cluster!r}"
        raise MissingInputError(f"An interval needs two {unit} or more on each side.")
    sizes = [(side.sum(), np.count_nonzero(np.bincount(clusters[side]))) for side in (own, others)]
    is_lopsided = bool((np.max(sizes, axis=0) > _LOPSIDED * np.min(sizes, axis=0)).any())
    found = _fit(data, np.where(own | others, own, np.nan), design, is_lopsided)
    # The error of a side with few clusters rests on those alone, however many the other has.
    fewest = int(min(count for _, count in sizes))
    if fewest < FEW_CLUSTERS:
        return replace(found, freedom=min(found.freedom, fewest - 1), fewest=fewest)
    return found


@invariant
def trend(data: TopicData, column: str, design: Design) -> Effects:
    """The change for each unit of a column of numbers, or each year of one of dates."""
    is_time = is_dated(data, column)
    values = years(data, column, design.date_format) if is_time else numbers(data, column)
    return _fit(data, np.where(shares.included(data, design.where), values, np.nan), design)


def is_dated(data: TopicData, column: str) -> bool:
    return column in time_columns(data) or column not in numeric_columns(data)


def _controls(data: TopicData, design: Design, is_used: Array) -> tuple[Matrix, Array]:
    """(n, D) a constant, numbers and one indicator for each group; and the documents left."""
    has_many = {name: len(grouping(data, name).labels) > FEW_VALUES for name in design.adjust}
    adjust = [
        Division(name, default_period(data, name, design.date_format), design.date_format).name
        if has_many[name] and name in time_columns(data)
        else name
        for name in design.adjust
    ]
    is_number = {name: name in numeric_columns(data) and has_many[name] for name in adjust}
    for name in filter(is_number.get, adjust):
        is_used = is_used & ~np.isnan(numbers(data, name))
    if not is_used.any():
        raise MissingInputError("No document has a topic and a value in each of these columns.")
    blocks = [membership(is_used - 1, 1)]
    for name in adjust:
        if is_number[name]:
            values = numbers(data, name) - numbers(data, name)[is_used].mean()
            blocks.append(membership(is_used - 1, 1, values / (values[is_used].std() or 1)))
            continue
        groups = grouping(data, name)
        block = membership(np.where(is_used, groups.codes, -1), len(groups.labels))
        blocks.append(block[np.diff(block.indptr) > 0])
    if (levels := sum(block.shape[0] for block in blocks) - 1) > MOST_LEVELS:
        raise TopicloomError(f"Adjusting takes at most {MOST_LEVELS:,} groups, not {levels:,}.")
    return sparse.vstack(blocks, format="csr"), is_used


def _fit(data: TopicData, cause: Array, design: Design, is_lopsided: bool = False) -> Effects:
    """The controls are taken out of the cause first (Frisch and Waugh), so that every topic costs
    one product. Errors are sandwich ones: HC1, or its form for clusters."""
    controls, is_used = _controls(data, design, ~np.isnan(cause))
    values, axes = np.linalg.eigh((controls @ controls.T).toarray())
    axes = axes[:, values > 1e-11 * values[-1]] / np.sqrt(values[values > 1e-11 * values[-1]])
    cause = np.where(is_used, cause - cause[is_used].mean(), 0)
    left = cause - controls.T @ (axes @ (axes.T @ (controls @ cause)))
    size, parameters, spread = int(is_used.sum()), axes.shape[1] + 1, float(left @ left)
    if not np.ptp(cause[is_used]):
        raise MissingInputError("All documents have the same value, so there is no trend.")
    if spread <= 1e-9 * (cause @ cause):
        raise MissingInputError(
            f"Once {' and '.join(design.adjust)} is held equal, nothing is left to compare: each "
            "of its groups lies on one side only."
        )
    cells = np.full(data.n_documents, -1)
    keys, cells[is_used] = np.unique(
        cluster_codes(data, design.cluster)[is_used], return_inverse=True
    )
    if size <= parameters or len(keys) < 2:
        raise MissingInputError("There are too few documents or clusters for an interval.")
    estimates = shares.summed(data, sparse.csr_array(left[None]))[0] / spread
    fitted = axes @ (axes.T @ shares.summed(data, controls))
    by_document = sparse.csr_array(controls.T)

    def squared_sums(weights: Matrix) -> Array:
        """(K,) over the rows of sparse weights, the squares of the weighted sums of residuals."""
        total = np.zeros(data.n_topics)
        for rows in chunks(weights.shape[0], data.n_topics):
            part = weights[rows]
            explained = part @ by_document @ fitted + np.outer(part @ left, estimates)
            total += ((shares.summed(data, part) - explained) ** 2).sum(axis=0)
        return total

    correction = len(keys) / (len(keys) - 1) * (size - 1) / (size - parameters)
    freedom = size - parameters if design.cluster is None else len(keys) - 1
    variances = correction * squared_sums(membership(cells, len(keys), left))
    if is_lopsided:
        variances = np.maximum(variances, _pooled(squared_sums, cells, left, size - parameters))
    return Effects(estimates, np.sqrt(variances) / spread, freedom, size, len(keys))


def _pooled(
    squared_sums: Callable[[Matrix], Array], cells: Array, left: Array, freedom: int
) -> Array:
    """The variance if both sides spread alike: the classical one, and Moulton's with clusters.

    A small side that happens to lack a topic has no spread of its own, so a sandwich error alone
    would call nearly every rare topic a sure difference.
    """
    clusters = membership(cells, cells.max() + 1)
    alone = squared_sums(membership(np.where(cells < 0, -1, np.arange(len(cells))), len(cells)))
    sizes, spread = clusters.sum(axis=1), left @ left
    together = ratio(squared_sums(clusters) - alone, sizes @ (sizes - 1)).clip(0)
    return alone / freedom * spread + together * (((clusters @ left) ** 2).sum() - spread)


def effect_table(data: TopicData, effects: Effects, name: str) -> pd.DataFrame:
    """``topic, name``, the estimate, ``low, high, p, p_adjusted``, by Holm over those shown."""
    from scipy.special import stdtr

    rows, names = shown_topics(data), topic_names(data)
    estimates, errors = effects.estimates[rows], effects.errors[rows]
    # A topic that no document here has differs only by rounding.
    is_null = np.abs(estimates) + errors < 1e-13
    scores = np.where(is_null, 0, ratio(np.abs(estimates), errors.clip(1e-300)))
    p, half = 2 * stdtr(effects.freedom, -scores), t_quantile(effects.freedom) * errors
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    table = {"topic": data.topic_ids[rows], "name": [names[row] for row in rows], name: estimates}
    table |= {"low": estimates - half, "high": estimates + half, "p": p, "p_adjusted": adjusted}
    return pd.DataFrame(table)
