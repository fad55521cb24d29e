"""Every topic in every period."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from twcore.analysis import evolution, shares
from twcore.analysis.arrays import normalised
from twcore.analysis.dates import dates
from twcore.analysis.evolution import Wording
from twcore.analysis.groups import group_topics
from twcore.analysis.hiding import shown_topics
from twcore.analysis.intervals import mean_intervals
from twcore.analysis.periods import MODEL, Division, cut_short, periods
from twcore.analysis.selection import selected
from twcore.analysis.terms import vocabulary
from twcore.errors import MissingInputError
from twcore.schema import Array, Filter, TopicData, invariant

WORDS = 5


@dataclass(frozen=True, eq=False)
class Course:
    """(T, K), and NaN in a period without documents or where the model does not say."""

    means: Array
    documents: Array
    sizes: Array  # (T,)


@invariant
def course(data: TopicData, division: Division, where: Filter | None) -> Course:
    found = periods(data, division)
    count = len(found.labels)
    if found.codes is not None:
        shares.require_documents(data)
        groups = group_topics(data, division.key, where)
        gaps = np.where(groups.sizes[:count, None], 0, np.nan)
        return Course(
            groups.means[:count] + gaps, groups.documents[:count] + gaps, groups.sizes[:count]
        )
    if where is not None:
        raise MissingInputError(
            "The model does not say which slice each document is in, so its slices cannot be "
            "filtered. Choose a calendar period."
        )
    assert data.time_slices is not None
    unknown, stored = np.full((count, data.n_topics), np.nan), data.time_slices.importance
    if stored is not None and not data.signed_documents:
        stored = np.where(stored.any(axis=1, keepdims=True), normalised(stored), np.nan)
    return Course(unknown if stored is None else stored, unknown, unknown[:, 0])


@invariant
def partial(data: TopicData, division: Division, where: Filter | None) -> Array:
    return cut_short(data, division, selected(data, where))


def bands(data: TopicData, division: Division, where: Filter | None, cluster: str | None) -> Array:
    """(2, T, K) the ends of each mean's 95% interval."""
    found = periods(data, division)
    if found.codes is None:
        return np.full((2, len(found.labels), data.n_topics), np.nan)
    return np.array(mean_intervals(data, division.key, where, cluster))[:, : len(found.labels)]


def period_words(data: TopicData, row: int, wording: Wording) -> list[str]:
    if not evolution.has_words(data, wording.division):
        return [""] * len(periods(data, wording.division).labels)
    terms = vocabulary(data)
    return [", ".join(terms[c[:WORDS]]) for c in evolution.period_terms(data, row, wording)]


def timeline_table(data: TopicData, wording: Wording, cluster: str | None) -> pd.DataFrame:
    found, rows = periods(data, wording.division), shown_topics(data)
    over_time = course(data, wording.division, wording.where)
    low, high = bands(data, wording.division, wording.where, cluster)
    documents = np.where(over_time.sizes[:, None] == 0, 0, over_time.documents)
    table = {
        "period": np.array(found.labels, dtype=object).repeat(len(rows)),
        "start": found.edges[:-1].repeat(len(rows)),
        "end": found.edges[1:].repeat(len(rows)),
        "topic": np.tile(data.topic_ids[rows], len(found.labels)),
        "documents": pd.array(documents[:, rows].ravel(), dtype="Int64"),
        "share": over_time.means[:, rows].ravel(),
        "low": low[:, rows].ravel(),
        "high": high[:, rows].ravel(),
        "period_size": pd.array(over_time.sizes.repeat(len(rows)), dtype="Int64"),
        "partial": partial(data, wording.division, wording.where).repeat(len(rows)),
    }
    for name, pole in [("words", 1), ("words_negative", -1)][: 1 + data.signed_documents]:
        lines = [period_words(data, row, wording._replace(pole=pole)) for row in rows]
        table[name] = np.array(lines, dtype=object).T.ravel()
    return pd.DataFrame(table)


def undated_note(data: TopicData, division: Division, where: Filter | None) -> str:
    codes = periods(data, division).codes
    if codes is None or not (count := int((shares.included(data, where) & (codes < 0)).sum())):
        return ""
    note = f"{count:,} document{' is' if count == 1 else 's are'} left out for want of a date"
    if division.period == MODEL:
        return f"{note} within the model's slices."
    found = dates(data, division.column, division.form)
    note += " that is exact enough" * bool((~np.isnat(found.values) & (codes < 0)).any())
    return note + (f"; cells such as {found.unread[0]!r} are not dates." if found.unread else ".")
