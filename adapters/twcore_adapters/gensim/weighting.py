"""Whether a model was fitted on TF-IDF, which Gensim does not record.

Its tutorials fit LSI that way, and raw counts would then give every document wrong topics. But
TF-IDF rows have unit length, and that leaves a trace to compare with the dictionary's counts.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from twcore.schema import Array
from twcore.storage.records import attributes, is_a

NOTE = (
    "The model's weights show that it was fitted on TF-IDF, so texts are weighted as Gensim's "
    "TfidfModel does by default. For other settings, pass the weighted corpus as counts=."
)


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a model remembers of the matrix that it was fitted on. Each class has one of these."""

    term_totals: Array | None = None  # the mean row
    row_total: float | None = None  # the mean sum of a row
    energies: Array | None = None  # squared singular values over the number of rows
    corpus: Any = None


def inverse_frequencies(evidence: Evidence | None, dictionary: Any, ids: Array) -> Array | None:
    """(V,) log₂(N / df) if the model was fitted on TF-IDF, else None."""
    stored = attributes(dictionary)
    if evidence is None or not (stored.get("dfs") and stored.get("cfs") and stored.get("num_docs")):
        return None
    spread, uses = (np.array([stored[k].get(i, 1) for i in ids.tolist()]) for k in ("dfs", "cfs"))
    idf = np.log2(stored["num_docs"] / np.maximum(spread, 1))
    mean_counts = np.maximum(uses, 1) / stored["num_docs"]
    return (
        idf if _is_weighted(evidence, mean_counts, spread / stored["num_docs"], idf, ids) else None
    )


def _is_weighted(
    found: Evidence, mean_counts: Array, presence: Array, idf: Array, ids: Array
) -> bool:
    if found.term_totals is not None:  # TF-IDF shrinks all terms, and the common ones most
        kept = found.term_totals[ids] / mean_counts
        common, rare = (
            np.average(kept[half], weights=mean_counts[half])
            for half in np.array_split(np.argsort(idf), 2)
        )
        return bool(rare > 1.15 * common and common < 0.6)
    if found.energies is not None:  # no direction of raw counts holds less than their mean does
        return bool(
            found.energies.sum() <= 1.01 and found.energies[0] < 0.5 * mean_counts @ mean_counts
        )
    if found.row_total is not None:  # n weights of unit length sum to at most √n
        return bool(found.row_total < min(1.2 * np.sqrt(presence.sum()), 0.6 * mean_counts.sum()))
    if isinstance(found.corpus, list):
        return any(weight % 1 for bag in found.corpus[:20] for _, weight in bag)
    return is_a(attributes(found.corpus).get("obj"), "gensim", "TfidfModel")
