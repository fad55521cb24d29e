"""Each group's mean of each topic, with a 95% interval. The fitted topics are taken as given."""

from __future__ import annotations

import numpy as np
import pandas as pd

from twcore.analysis import shares
from twcore.analysis.arrays import chunks, membership, ratio
from twcore.analysis.groups import group_topics
from twcore.analysis.hiding import shown_topics
from twcore.analysis.selection import grouping
from twcore.schema import Array, Filter, TopicData, invariant

_Z = 1.959963984540054


def t_quantile(freedom: Array | float) -> Array:
    """The 97.5% point of Student's t; NaN without a degree of freedom."""
    from scipy.special import stdtrit  # only pages with intervals pay for this import

    return np.asarray(stdtrit(np.asarray(freedom, dtype=float), 0.975))


def cluster_codes(data: TopicData, cluster: str | None) -> Array:
    """(D,) A document that is in no cluster is one by itself."""
    alone = np.arange(data.n_documents)
    if cluster is None:
        return alone
    groups = grouping(data, cluster)
    return np.where(groups.is_missing, len(groups.labels) + alone, groups.codes)


@invariant
def mean_variances(
    data: TopicData, column: str, where: Filter | None, cluster: str | None
) -> tuple[Array, Array]:
    """(G, K) the variance of each mean, and (G,) the number of clusters that it rests on."""
    found, counted = group_topics(data, column, where), shares.included(data, where)
    clusters, size = cluster_codes(data, cluster), len(found.sizes)
    cells = np.full(data.n_documents, -1)
    keys, cells[counted] = np.unique(
        (clusters * size + grouping(data, column).codes)[counted], return_inverse=True
    )
    members, groups = membership(cells, len(keys)), keys % size
    squares = np.zeros(found.means.shape)
    for rows in chunks(len(keys), data.n_topics):
        part, own = members[rows], groups[rows]
        residuals = shares.summed(data, part) - part.sum(axis=1)[:, None] * found.means[own]
        squares += membership(own, size) @ residuals**2
    counts = np.bincount(groups, minlength=size)
    return squares * ratio(counts, (counts - 1.0) * found.sizes**2)[:, None], counts


@invariant
def mean_intervals(
    data: TopicData, column: str, where: Filter | None, cluster: str | None
) -> tuple[Array, Array]:
    """(G, K) lower and upper ends; NaN for a group of fewer than two documents or clusters."""
    found = group_topics(data, column, where)
    (variances, counts), means = mean_variances(data, column, where, cluster), found.means
    t = t_quantile(counts - 1)[:, None]
    low, high = means - t * np.sqrt(variances), means + t * np.sqrt(variances)
    if data.signed_documents:
        return low, high
    # A proportion, or a share that never varies, would get a t-interval that is far too narrow.
    is_constant = variances < 1e-24
    documents = found.sizes[:, None] + 0 * means
    if cluster is not None:  # as many independent documents as would give this variance
        worth = np.where(is_constant, counts[:, None], ratio(means * (1 - means), variances))
        documents = np.minimum(documents, worth * (_Z / t) ** 2)
    bounds = np.where(data.clustering | is_constant, _wilson(means, documents), [low, high])
    low, high = np.where(np.isnan(t), np.nan, bounds.clip(0, 1))
    return low, high


def _wilson(means: Array, documents: Array) -> Array:
    pull = ratio(np.array(_Z**2), documents)
    half = np.sqrt((pull * means * (1 - means) + pull**2 / 4).clip(0))
    return np.array([means + pull / 2 - half, means + pull / 2 + half]) / (1 + pull)


def group_table(
    data: TopicData, column: str, where: Filter | None, cluster: str | None, codes: Array
) -> pd.DataFrame:
    """``group, topic, documents, sum, share, low, high, group_size`` for these groups."""
    found, rows = group_topics(data, column, where), shown_topics(data)
    labels, cells = np.array(grouping(data, column).labels, dtype=object), np.ix_(codes, rows)
    low, high = mean_intervals(data, column, where, cluster)
    table = {
        "group": labels[codes].repeat(len(rows)),
        "topic": np.tile(data.topic_ids[rows], len(codes)),
        "documents": found.documents[cells].ravel(),
        "sum": found.sums[cells].ravel(),
        "share": np.where(found.sizes[codes, None], found.means[cells], np.nan).ravel(),
        "low": low[cells].ravel(),
        "high": high[cells].ravel(),
        "group_size": found.sizes[codes].repeat(len(rows)),
    }
    return pd.DataFrame(table)
