"""The documents that a clustering model put in no topic."""

from __future__ import annotations

import numpy as np
import pandas as pd

from twcore.analysis import shares
from twcore.analysis.affinity import affinities
from twcore.analysis.hiding import kept_topics
from twcore.errors import MissingInputError
from twcore.schema import Array, Filter, TopicData, derived


def is_outlier(data: TopicData, where: Filter | None) -> Array:
    """(D,)"""
    if data.outlier_id is None:
        raise MissingInputError("This model has no outliers: only some clustering models do.")
    is_theirs = shares.document_topics(data) == data.row_of(data.outlier_id)
    return np.asarray(is_theirs & shares.included(data, where))


@derived
def nearest_topics(data: TopicData, where: Filter | None) -> pd.DataFrame:
    """``document, row, affinity`` for each outlier. One that is near no topic has NO_TOPIC."""
    documents, rows = np.flatnonzero(is_outlier(data, where)), kept_topics(data)
    values = affinities(data, documents, rows)
    nearest = np.where(values.any(axis=1), rows[values.argmax(axis=1)], shares.NO_TOPIC)
    return pd.DataFrame({"document": documents, "row": nearest, "affinity": values.max(axis=1)})
