"""The documents' term counts: from their texts, or from the user's own tokens or matrix."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from twcore.analysis import tokens
from twcore.analysis.terms import term_index
from twcore.errors import TopicloomError
from twcore.schema import Matrix, TopicData


def count_tokens(data: TopicData, documents: Iterable[Sequence[str]]) -> Matrix:
    return tokens.count_terms((_terms(data, words) for words in documents), term_index(data))


def _terms(data: TopicData, words: Any) -> Sequence[str]:
    if isinstance(words, str):
        raise TopicloomError("tokens must hold a list of tokens for each document, not a text.")
    if not isinstance(words, Iterable):  # None or NaN, for a missing text
        return []
    words, tokenizer = list(words), data.tokenizer
    if tokenizer is None or tokenizer.ngram_range == (1, 1):
        return words
    has_phrases = any(tokenizer.joiner in word for word in words)
    return words if has_phrases else tokens.terms_of_words(tokenizer, words)


def read_counts(data: TopicData, given: Any) -> Matrix:
    """(D, V) whole numbers; or floats, for a model that may have been fitted on weights."""
    try:
        counts = _as_matrix(data, given)
    except (ValueError, TypeError) as error:
        raise TopicloomError(
            "counts must be a (documents, terms) matrix, or each document's (term id, count) pairs."
        ) from error
    if counts.ndim != 2 or counts.shape[1] != len(data.vocab):
        raise TopicloomError(
            f"counts has {counts.shape[-1]:,} columns for {len(data.vocab):,} terms."
        )
    counts.sum_duplicates()
    counts.eliminate_zeros()
    if not (counts.data > 0).all():
        raise TopicloomError("counts must not be negative or missing.")
    if not (counts.data % 1).any():
        return counts.astype(np.int32)
    if data.inference is None or not data.inference.takes_weights:
        raise TopicloomError("counts must be raw counts, which are whole numbers, not TF-IDF.")
    return counts.astype(np.float64)


def by_labels(table: Any, labels: Sequence[Any], name: str) -> Any:
    """A DataFrame's columns in the order of these labels. Numbered columns say nothing."""
    if not isinstance(table, pd.DataFrame):
        return table
    if table.columns.is_unique and set(table.columns) == set(labels):
        return table[list(labels)]
    if set(table.columns) & set(labels) and table.columns.dtype.kind == "O":
        odd = sorted(map(str, set(table.columns) ^ set(labels)))[:3]
        raise TopicloomError(f"The columns of {name} are not the model's: they differ in {odd}.")
    return table


def _as_matrix(data: TopicData, given: Any) -> Matrix:
    given = by_labels(given, data.vocab, "counts")
    if sparse.issparse(given) or hasattr(given, "ndim"):
        return sparse.csr_array(given if sparse.issparse(given) else np.asarray(given), copy=True)
    rows = [list(row) for row in given]
    if not any(isinstance(row[0], tuple | list) for row in rows if row):
        return sparse.csr_array(np.array(rows))
    ids, values = np.array([pair for row in rows for pair in row], dtype=float).T
    own_ids = np.arange(len(data.vocab)) if data.term_ids is None else data.term_ids
    if len(unknown := ids[~np.isin(ids, own_ids)]):
        raise TopicloomError(f"counts uses the term id {unknown[0]:.0f}, which the model lacks.")
    documents = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    entries = (values, (documents, np.searchsorted(own_ids, ids)))
    return sparse.csr_array(entries, shape=(len(rows), len(data.vocab)))
