"""Puts a corpus in the order of the rows that a model stores."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd

from twcore.errors import TopicloomError
from twcore.schema import Array, Corpus, TopicData


def aligned(data: TopicData, corpus: Corpus) -> tuple[Corpus, Array | None]:
    """The corpus as the model's rows have it, and which of its rows those are if they moved."""
    if not data.n_documents:
        return corpus, None
    stored, order = data.corpus, None
    if stored is not None and stored.has_own_ids and corpus.has_own_ids:
        order = _by_id(stored.ids, corpus.ids)
        corpus = corpus if order is None else corpus.take(order)
    if len(corpus) != data.n_documents:
        raise TopicloomError(
            f"The model has {data.n_documents:,} documents, but the corpus has {len(corpus):,}. "
            "Supply the documents that it was fitted on, in the same order, without any that "
            "were dropped before fitting."
        )
    if stored is not None and stored.has_own_ids and not corpus.has_own_ids:
        corpus = replace(corpus, ids=stored.ids, has_own_ids=True)
    if stored is not None and corpus.texts is None:
        corpus = replace(corpus, texts=stored.texts)
    return corpus, order


def _by_id(wanted: pd.Series, available: pd.Series) -> Array | None:
    """None if order has to decide: the ids are in order already, or of two different schemes."""
    if wanted.equals(available):
        return None
    absent = ~wanted.isin(available).to_numpy()
    if absent.all() and len(wanted) == len(available):
        return None
    if absent.any():
        raise TopicloomError(
            f"{absent.sum():,} of the model's {len(wanted):,} documents, such as "
            f"{wanted[absent].iloc[0]!r}, have no id among the corpus's {len(available):,}."
        )
    if not available.is_unique:
        repeated = available[available.duplicated()].iloc[0]
        raise TopicloomError(f"The corpus repeats the id {repeated!r}, so it cannot be joined.")
    return np.asarray(pd.Index(available).get_indexer(wanted))
