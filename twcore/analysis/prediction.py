"""How well a document's topics predict its group, on documents that the classifier has not seen."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from twcore.analysis import shares
from twcore.analysis.arrays import best, positive, ratio
from twcore.analysis.hiding import shown_topics
from twcore.analysis.intervals import cluster_codes
from twcore.analysis.names import topic_keys
from twcore.analysis.selection import grouping
from twcore.errors import MissingInputError
from twcore.schema import Array, Filter, TopicData, derived

FOLDS, MOST_GROUPS, MOST_DOCUMENTS, ALL = 5, 30, 25_000, "(all)"
_MOST_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Prediction:
    groups: tuple[str, ...]
    truth: Array  # (n,) positions in ``groups``
    chances: Array  # (n, G) each from a classifier that never saw the document or its cluster
    weights: Array  # (G, shown topics) log-odds against the rest, for a standard deviation


def _labelled(data: TopicData, by: str, where: Filter | None, cluster: str | None) -> Array:
    """A seeded sample of the documents of the largest groups that can be in every fold."""
    groups, clusters = grouping(data, by), cluster_codes(data, cluster)
    is_known = shares.included(data, where) & ~groups.is_missing
    most, size = min(MOST_DOCUMENTS, _MOST_CELLS // data.n_topics), len(groups.labels)
    rows = np.sort(np.random.default_rng(0).permutation(np.flatnonzero(is_known))[:most])
    units = np.bincount(np.unique(clusters[rows] * size + groups.codes[rows]) % size, None, size)
    kept = best(np.where(units >= FOLDS, units, -np.inf), MOST_GROUPS)
    if len(kept) < 2:
        unit = "documents" if cluster is None else f"values of {cluster!r}"
        raise MissingInputError(f"Predicting takes two groups with {FOLDS} {unit} or more each.")
    return rows[np.isin(groups.codes[rows], kept)]


@derived
def prediction(data: TopicData, by: str, where: Filter | None, cluster: str | None) -> Prediction:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GroupKFold, StratifiedKFold

    rows, groups = _labelled(data, by, where, cluster), grouping(data, by)
    codes, truth = np.unique(groups.codes[rows], return_inverse=True)
    topics = shares.theta(data)[np.ix_(rows, shown_topics(data))].astype(float)
    topics = ratio(topics - topics.mean(axis=0), topics.std(axis=0))
    if cluster is None:
        folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(topics, truth)
    else:
        folds = GroupKFold(FOLDS).split(topics, truth, cluster_codes(data, cluster)[rows])
    chances, model = np.zeros((len(rows), len(codes))), LogisticRegression(max_iter=300, tol=1e-3)
    for train, test in folds:
        seen = np.unique(truth[train])
        if len(seen) == 1:
            chances[test, seen[0]] = 1
            continue
        model.fit(topics[train], truth[train])
        chances[np.ix_(test, seen)] = model.predict_proba(topics[test])
    # Each against the rest: a multinomial fit's weights mostly tell a group from the rarest ones.
    weights = np.array([model.fit(topics, truth == code).coef_[0] for code in range(len(codes))])
    return Prediction(tuple(groups.labels[code] for code in codes), truth, chances, weights)


def prediction_table(data: TopicData, found: Prediction) -> pd.DataFrame:
    """``group, documents, accuracy, baseline, auc, topics``, for all groups and then for each."""
    from sklearn.metrics import roc_auc_score

    is_right, keys = found.chances.argmax(axis=1) == found.truth, np.array(topic_keys(data))
    records = []
    for code, (group, weights) in enumerate(zip(found.groups, found.weights, strict=True)):
        is_own = found.truth == code
        telling = keys[shown_topics(data)[best(positive(weights), 3)]]
        auc = roc_auc_score(is_own, found.chances[:, code])
        records.append(
            (group, is_own.sum(), is_right[is_own].mean(), np.nan, auc, ", ".join(telling))
        )
    baseline = np.bincount(found.truth).max() / len(is_right)
    whole = (ALL, len(is_right), is_right.mean(), baseline, np.mean([r[4] for r in records]), "")
    columns = ["group", "documents", "accuracy", "baseline", "auc", "topics"]
    return pd.DataFrame([whole, *records], columns=columns)
