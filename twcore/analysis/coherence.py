"""How often a topic's top terms occur in the same documents."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import sparse

from twcore.analysis.arrays import chunks
from twcore.schema import Array, Matrix

_EPSILON = 1e-12  # Gensim's, so that words that never meet have a finite score


def coherence(counts: Matrix, lists: list[Array]) -> pd.DataFrame:
    """For each list of columns in rank order: ``npmi``, ``umass``, how many terms are ``absent``,
    and how often pairs of them are ``observed`` in one document and ``expected`` to be by chance.

    An absent term is left out of the pairs. With no pair left, both measures are at their worst.
    """
    columns, documents = np.unique(np.concatenate(lists)), counts.shape[0]
    together = _co_occurrences(sparse.csr_array(counts), columns)
    scores = np.tile([-1, np.log(_EPSILON), 0, 0, 0], (len(lists), 1))
    positions = [np.searchsorted(columns, terms) for terms in lists]
    down = np.concatenate([own.repeat(len(own)) for own in positions])
    across = np.concatenate([np.tile(own, len(own)) for own in positions])
    found = together[down, across] / documents if len(down) else np.zeros(0)
    squares = np.split(found, np.cumsum([len(own) ** 2 for own in positions])[:-1])
    for score, terms, square in zip(scores, lists, squares, strict=True):
        joint = square.reshape(len(terms), len(terms))
        single = joint.diagonal()
        later, earlier = np.nonzero(np.tril(np.outer(single, single), -1))
        both, by_chance = joint[later, earlier], single[later] * single[earlier]
        score[2:] = (single == 0).sum(), both.sum() * documents, by_chance.sum() * documents
        if len(later):
            logs = np.log(both + _EPSILON)
            npmi = (logs - np.log(by_chance)) / -logs
            score[:2] = npmi.mean(), (logs - np.log(single[earlier])).mean()
    return pd.DataFrame(scores, columns=["npmi", "umass", "absent", "observed", "expected"])


def _co_occurrences(counts: Matrix, columns: Array) -> sparse.csr_array:
    """The number of documents that have each pair of these terms."""
    together = sparse.csr_array((len(columns),) * 2, dtype=np.int32)
    for part in chunks(counts.shape[0], 1 + counts.nnz // counts.shape[0]):
        has = (counts[part][:, columns] > 0).astype(np.int32)
        together += has.T @ has
    return sparse.csr_array(together)
