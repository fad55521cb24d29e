"""Whether a model was fitted on TF-IDF, which Gensim does not record.

Its tutorials fit LSI that way, and raw counts would then give every document wrong topics. But
TF-IDF rows have unit length, and that leaves a trace to compare with the corpus's counts.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from twcore.errors import TopicloomError
from twcore.schema import Array, Matrix
from twcore.storage.records import Reference, attributes, is_a

_DEFAULT_NOTE = (
    "The model's weights show that it was fitted on TF-IDF, so texts are weighted as Gensim's "
    "TfidfModel does by default. For other settings, pass the weighted corpus as counts=."
)
_SUPPLIED_NOTE = "Texts are weighted by the TfidfModel that came with the model."


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a model remembers of the matrix that it was fitted on. Each class has one of these."""

    term_totals: Array | None = None  # the mean row
    row_total: float | None = None  # the mean sum of a row
    energies: Array | None = None  # squared singular values over the number of rows
    corpus: Any = None


@dataclass(frozen=True, eq=False)
class Usage:
    """For each term, in how many documents and how often it occurs."""

    documents: int
    spread: Array
    uses: Array

    @classmethod
    def in_dictionary(cls, dictionary: Any, ids: Array) -> Usage | None:
        stored = attributes(dictionary)
        if not (stored.get("dfs") and stored.get("cfs") and stored.get("num_docs")):
            return None
        spread, uses = ([stored[k].get(i, 1) for i in ids.tolist()] for k in ("dfs", "cfs"))
        return cls(stored["num_docs"], np.array(spread), np.array(uses))

    @classmethod
    def in_counts(cls, counts: Matrix) -> Usage:
        return cls(
            counts.shape[0], np.ravel((counts > 0).sum(axis=0)), np.ravel(counts.sum(axis=0))
        )


@dataclass(frozen=True, eq=False)
class Weighting:
    idf: Array
    unit_rows: bool
    note: str


def supplied(parts: list[Any], ids: Array) -> Weighting | None:
    for stored in (attributes(part) for part in parts if is_a(part, "gensim", "TfidfModel")):
        local, scaling = (_function_name(stored.get(key)) for key in ("wlocal", "normalize"))
        if (
            stored.get("smartirs")
            or stored.get("pivot")
            or local != "identity"
            or scaling not in _SCALINGS
        ):
            raise TopicloomError(
                "The TfidfModel has settings of its own, so pass its weighted corpus as counts=, "
                "with the topic model alone."
            )
        idf = np.array([stored["idfs"].get(term, 0.0) for term in ids.tolist()])
        return Weighting(idf, _SCALINGS[scaling], _SUPPLIED_NOTE)
    return None


# Gensim replaces the setting with a function when it is first used.
_SCALINGS = {"True": True, "unitvec": True, "False": False, "identity": False}


def _function_name(value: Any) -> str:
    path = value.path if isinstance(value, Reference) else getattr(value, "__name__", str(value))
    return path.rpartition(".")[2]


def detected(evidence: Evidence, usage: Usage, ids: Array) -> Weighting | None:
    idf = np.log2(usage.documents / np.maximum(usage.spread, 1))
    return Weighting(idf, True, _DEFAULT_NOTE) if _is_weighted(evidence, usage, idf, ids) else None


def _is_weighted(found: Evidence, usage: Usage, idf: Array, ids: Array) -> bool:
    mean_counts = np.maximum(usage.uses, 1) / usage.documents
    if found.term_totals is not None and len(ids) > 1:
        # TF-IDF shrinks all terms, and the common ones most.
        kept, halves = found.term_totals[ids] / mean_counts, np.array_split(np.argsort(idf), 2)
        common, rare = (np.average(kept[half], weights=mean_counts[half]) for half in halves)
        return bool(rare > 1.15 * common and common < 0.6)
    if found.energies is not None:  # the first axis of raw counts holds at least their mean
        least = mean_counts @ mean_counts
        return bool(found.energies.sum() <= 1.01 and found.energies[0] < 0.8 * least)
    if found.row_total is not None:  # n weights of unit length sum to at most √n
        distinct = usage.spread.sum() / usage.documents
        return bool(found.row_total < min(1.2 * np.sqrt(distinct), 0.6 * mean_counts.sum()))
    if isinstance(found.corpus, list):
        return any(weight % 1 for bag in found.corpus[:20] for _, weight in bag)
    return is_a(attributes(found.corpus).get("obj"), "gensim", "TfidfModel")
