"""Signs in the metadata that documents are not independent, or that groups differ in period."""

from __future__ import annotations

import contextlib

import numpy as np

from twcore.analysis import shares
from twcore.analysis.arrays import normalised, ratio
from twcore.analysis.dates import time_columns
from twcore.analysis.effects import FEW_CLUSTERS, sides
from twcore.analysis.groups import group_topics
from twcore.analysis.intervals import mean_variances
from twcore.analysis.periods import Division, default_period
from twcore.analysis.selection import base_columns, grouping
from twcore.errors import TopicloomError
from twcore.schema import Filter, TopicData, invariant

_LEAST_INFLATION, _LEAST_IMBALANCE, _COLUMNS_TRIED = 1.3, 0.2, 5


@invariant
def likely_cluster(data: TopicData) -> tuple[str, float] | None:
    """The finest column within whose groups documents are alike, and how many times wider that
    makes the interval of a typical topic's mean."""
    sizes = {name: len(grouping(data, name).labels) for name in data.metadata}
    names = [n for n in sizes if FEW_CLUSTERS <= sizes[n] <= data.n_documents / 1.5]
    names.sort(key=lambda name: (name in time_columns(data), -sizes[name]))
    for name in names[:_COLUMNS_TRIED]:
        found = group_topics(data, name, None)
        deviations = found.means - shares.mean_shares(data, shares.included(data, None))
        between = ((found.sizes[:, None] * deviations) ** 2).sum(axis=0)
        within = (found.sizes * (found.sizes - 1.0)) @ mean_variances(data, name, None, None)[0]
        total = within + found.sizes @ deviations**2
        if (inflation := np.median(ratio(between, total))) >= _LEAST_INFLATION:
            return name, float(np.sqrt(inflation))
    return None


@invariant
def likely_confound(
    data: TopicData,
    by: str,
    group: str,
    against: str | None,
    where: Filter | None,
    form: str | None = None,
) -> str | None:
    """The periods, if the two sides are spread over them in clearly different ways."""
    if not time_columns(data) or time_columns(data)[0] in base_columns(data, by):
        return None
    with contextlib.suppress(TopicloomError):  # dates that cannot be read say nothing
        column = time_columns(data)[0]
        name = Division(column, default_period(data, column, form), form).name
        periods, masks = grouping(data, name), sides(data, by, group, against, where)
        counts = np.array([np.bincount(periods.codes[m], None, len(periods.labels)) for m in masks])
        imbalance = np.abs(np.diff(normalised(counts), axis=0)).sum() / 2
        by_chance = (
            np.sqrt(np.count_nonzero(counts.sum(axis=0)) * (1 / counts.sum(axis=1)).sum()) / 2
        )
        if imbalance >= max(_LEAST_IMBALANCE, 1.3 * by_chance):
            return name
    return None


def cluster_note(data: TopicData, cluster: str | None, by: str | None = None) -> str:
    """For results that leave the app, what its pages point out."""
    likely = likely_cluster(data) if cluster is None and data.n_documents else None
    if likely is None or likely[0] == by:
        return ""
    return (
        f"Documents of one {likely[0]} are alike, so intervals that take them as independent may "
        f"be about {likely[1]:.1f} times too narrow. Cluster by {likely[0]} to allow for that."
    )
