"""A pseudo-document, drawn as a generative model says that documents come about."""

from __future__ import annotations

import numpy as np

from twcore.analysis import shares
from twcore.analysis.arrays import normalised
from twcore.errors import MissingInputError
from twcore.schema import Array, Kind, TopicData


def draw(data: TopicData, mixture: Array, length: int, seed: int) -> tuple[Array, Array]:
    """For each word, the row of a topic from the (K,) mixture, and the column of a term of it."""
    model = data.original
    is_plsa = (model.recipe or {}).get("model") == "plsa"
    if (
        model.clustering
        or model.signed_terms
        or not (model.document_kind == Kind.PROBABILITIES or is_plsa)
    ):
        raise MissingInputError(
            "This model does not say how documents come about. LDA and PLSA do."
        )
    mixture = normalised(mixture * shares.phi(data).any(axis=1))
    if not mixture.any():
        raise MissingInputError("Give some weight to a topic that has words.")
    random = np.random.default_rng(seed)
    rows, columns = random.choice(data.n_topics, length, p=mixture), np.zeros(length, dtype=int)
    for row in np.unique(rows):
        weights = normalised(shares.phi(data)[row].astype(float))
        columns[rows == row] = random.choice(len(weights), (rows == row).sum(), p=weights)
    return rows, columns
