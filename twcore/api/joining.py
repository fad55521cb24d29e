"""Joins a model to its documents: texts, counts and a row of topics for each."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from twcore import registry
from twcore.adapter import Reading
from twcore.analysis import inference, maps, pairing, tokens
from twcore.analysis.terms import term_index
from twcore.errors import TopicloomError, UnreadableFileError
from twcore.schema import Array, Corpus, Kind, Matrix, TopicData
from twcore.schema.checks import PER_DOCUMENT
from twcore.storage.corpus import read_corpus

_ESTIMATED = (
    "The model's own inference is not at hand, so each document's topics are estimated from "
    "the topic-term weights."
)


@dataclass(frozen=True)
class Documents:
    """What the user supplied about the documents; see ``prepare``."""

    corpus: Any = None
    text: str | None = None
    id: str | None = None
    time: str | None = None
    embeddings: Any = None
    tokens: Iterable[Sequence[str]] | None = None
    counts: Any = None


def join(reading: Reading, given: Documents) -> TopicData:
    data = reading.data
    own_terms = given.tokens is not None or given.counts is not None
    if given.corpus is None and (given.text or given.id or given.time):
        raise TopicloomError("Columns were named, but no corpus was given (--corpus FILE).")
    if given.corpus is None and not own_terms and given.embeddings is None:
        return data
    if data.inference is not None and (given.corpus is not None or own_terms):
        data = _without_documents(data)
    corpus, order, size = data.corpus, None, data.n_documents
    if given.corpus is not None:
        supplied = read_corpus(given.corpus, given.text, given.id, given.time, data.n_documents)
        (corpus, order), size = _aligned(data, supplied), len(supplied)
    counts, doubts = _counts(replace(reading, data=data), given, corpus)
    if own_terms:
        size = size or counts.shape[0]
        counts = _in_order(counts, order, size, "tokens or counts")
    parts: dict[str, Any] = {"corpus": corpus, "counts": counts, "warnings": ()}
    if not data.n_documents:
        parts |= _inferred(data, counts)
    if given.embeddings is not None:
        parts["embeddings"] = _in_order(_embeddings(given.embeddings), order, size, "embeddings")
    if own_terms and data.tokenizer is not None:
        parts["tokenizer"] = replace(data.tokenizer, exact=False)
    # The other maps show the documents, or the words that are frequent in them.
    parts["maps"] = {name: layout for name, layout in data.maps.items() if name == maps.TOPICS}
    joined = replace(data, **parts)
    doubts += pairing.check_ids(joined) + (pairing.check_order(joined) if data.n_documents else [])
    return replace(joined, warnings=tuple(doubts)) if doubts else joined


def _without_documents(data: TopicData) -> TopicData:
    """A model that can infer topics takes any corpus, in place of the one it had."""
    if not data.n_documents:
        return data
    nothing: dict[str, Any] = dict.fromkeys([*PER_DOCUMENT, "corpus"])
    return replace(data, credit="", **nothing)


def _aligned(data: TopicData, corpus: Corpus) -> tuple[Corpus, Array | None]:
    """The corpus in the order of the model's stored rows, and that order if it differs."""
    if not data.n_documents:
        return corpus, None
    stored = data.corpus
    if stored is not None and stored.has_own_ids and corpus.has_own_ids:
        if not corpus.ids.equals(stored.ids):
            order = _positions(stored.ids, corpus.ids)
            return corpus.take(order), order
    elif len(corpus) != data.n_documents:
        raise TopicloomError(
            f"The model has {data.n_documents:,} documents, but the corpus has {len(corpus):,}. "
            "Supply the documents that it was fitted on, in the same order."
        )
    if stored is not None and stored.has_own_ids:
        corpus = replace(corpus, ids=stored.ids, has_own_ids=True)
    if stored is not None and corpus.texts is None:
        corpus = replace(corpus, texts=stored.texts)
    return corpus, None


def _positions(wanted: pd.Series, available: pd.Series) -> Array:
    if not available.is_unique:
        repeated = available[available.duplicated()].iloc[0]
        raise TopicloomError(f"The corpus repeats the id {repeated!r}, so it cannot be joined.")
    positions = pd.Index(available).get_indexer(wanted)
    if (absent := positions < 0).any():
        raise TopicloomError(
            f"{absent.sum():,} of the model's {len(wanted):,} documents, such as "
            f"{wanted[absent].iloc[0]!r}, have no id among the corpus's {len(available):,}."
        )
    return np.asarray(positions)


def _in_order(rows: Matrix, order: Array | None, size: int, name: str) -> Matrix:
    """Rows that came with the corpus follow it when it is joined by id."""
    if rows.shape[0] != size:
        raise TopicloomError(f"There are {rows.shape[0]:,} rows of {name} for {size:,} documents.")
    return rows if order is None else rows[order]


def _counts(reading: Reading, given: Documents, corpus: Corpus | None) -> tuple[Matrix, list[str]]:
    data = reading.data
    if given.tokens is not None and given.counts is not None:
        raise TopicloomError("Pass tokens or counts, not both.")
    if given.counts is not None:
        return _count_matrix(given.counts, len(data.vocab)), []
    if given.tokens is not None:
        counts = tokens.count_terms((_terms(data, t) for t in given.tokens), term_index(data))
    elif data.counts is not None or corpus is None or corpus.texts is None:
        return data.counts, []
    elif reading.count is not None:
        counts = sparse.csr_array(reading.count(corpus.texts.tolist()))
    else:
        counts = tokens.count_texts(data, corpus.texts)
        return counts, pairing.check_tokenizer(data) + pairing.check_coverage(data, counts)
    return counts, pairing.check_coverage(data, counts)


def _terms(data: TopicData, words: Sequence[str]) -> Sequence[str]:
    if isinstance(words, str):
        raise TopicloomError("tokens must hold a list of tokens for each document, not a text.")
    tokenizer = data.tokenizer
    if tokenizer is None or tokenizer.ngram_range == (1, 1):
        return words
    has_phrases = any(tokenizer.joiner in word for word in words)
    return words if has_phrases else tokens.terms_of_words(tokenizer, list(words))


def _count_matrix(given: Any, terms: int) -> Matrix:
    try:
        counts = sparse.csr_array(given if sparse.issparse(given) else np.asarray(given), copy=True)
    except (ValueError, TypeError) as error:
        raise TopicloomError("counts must be a (documents, terms) matrix of numbers.") from error
    if counts.ndim != 2 or counts.shape[1] != terms:
        raise TopicloomError(f"counts has {counts.shape[-1]:,} columns for {terms:,} terms.")
    counts.sum_duplicates()
    counts.eliminate_zeros()
    if (counts.data < 0).any() or (counts.data % 1 != 0).any():
        raise TopicloomError("counts must be raw counts, which are whole numbers, not TF-IDF.")
    return counts.astype(np.int32)


def _inferred(data: TopicData, counts: Matrix | None) -> dict[str, Any]:
    if counts is None:
        raise TopicloomError(
            "This model stores no documents, so it needs their texts: give a corpus and name its "
            "text column (--text COLUMN)."
        )
    if (adapter := registry.inferrer(data)) is not None:
        return {"document_topic": adapter.infer(data, counts)}
    return {
        "document_topic": inference.estimate(data, counts),
        "document_kind": Kind.SCORES if data.signed_terms else Kind.PROBABILITIES,
        "notes": (*data.notes, _ESTIMATED),
    }


def _embeddings(given: Any) -> Array:
    if not isinstance(given, str | os.PathLike):
        return np.atleast_1d(np.asarray(given))
    try:
        with Path(given).open("rb") as file:
            return np.atleast_1d(np.lib.format.read_array(file, allow_pickle=False))
    except (OSError, ValueError) as error:
        raise UnreadableFileError(f"Cannot read {given} as a .npy array: {error}") from error
