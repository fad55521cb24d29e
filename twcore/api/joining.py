"""Joins a model to its documents: texts, counts and a row of topics for each."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from twcore import registry
from twcore.analysis import inference, maps, pairing, tokens
from twcore.api.aligning import aligned
from twcore.api.counting import count_tokens, read_counts
from twcore.errors import TopicloomError
from twcore.schema import Array, Batch, Corpus, Kind, Matrix, TopicData
from twcore.schema.checks import PER_DOCUMENT
from twcore.schema.kinds import guess_kinds
from twcore.storage.array_files import read_npy
from twcore.storage.corpus import read_corpus
from twcore.storage.files import read_bytes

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
    keep: Sequence[str] | None = None  # the metadata columns, if not all
    progress: Callable[[str], object] = lambda _stage: None

    def __post_init__(self) -> None:
        if self.corpus is None and (self.text or self.id or self.time):
            raise TopicloomError("Columns were named, but no corpus was given (--corpus FILE).")
        if self.tokens is not None and self.counts is not None:
            raise TopicloomError("Pass tokens or counts, not both.")

    @property
    def has_terms(self) -> bool:
        return self.tokens is not None or self.counts is not None


def join(data: TopicData, given: Documents) -> TopicData:
    is_new = given.corpus is not None or given.has_terms
    # A model may bring its own texts. If they have a warning, counting them was already tried.
    is_uncounted = data.texts is not None and data.counts is None and not data.warnings
    if is_new or is_uncounted:
        return _with_documents(data, given, is_new)
    if given.embeddings is None:
        return data
    vectors = _in_order(_embeddings(given.embeddings), None, data.n_documents, "embeddings")
    kept = {name: layout for name, layout in data.maps.items() if name != maps.DOCUMENTS}
    return replace(data, embeddings=vectors, maps=kept)


def _with_documents(data: TopicData, given: Documents, is_new: bool) -> TopicData:
    supplied = _supplied_corpus(data, given)
    data = _without_earlier_corpus(data, supplied, given.has_terms)
    corpus, order, size = data.corpus, None, data.n_documents or len(data.corpus or ())
    if supplied is not None:
        (corpus, order), size = aligned(data, supplied), len(supplied)
    own = _own_terms(data, given)
    if own is not None:
        own = _in_order(own, order, size := size or own.shape[0], "tokens or counts")
    given.progress("Counting the words")
    counts, doubts = _counts(data, corpus, own)
    parts: dict[str, Any] = {"corpus": corpus, "counts": counts, "embeddings": data.embeddings}
    parts["counted"] = data.counted or counts is not data.counts
    if given.embeddings is not None:
        parts["embeddings"] = _in_order(_embeddings(given.embeddings), order, size, "embeddings")
    if counts is not None and data.live is not None and data.live.calibrate is not None:
        changes = data.live.calibrate(counts)
        doubts += changes.pop("warnings", ())
        data = replace(data, **changes)
    if not data.n_documents:
        reads_texts = data.live is not None and data.live.infer is not None
        texts = (
            corpus.texts.tolist() if reads_texts and corpus and corpus.texts is not None else None
        )
        parts |= _inferred(
            data, Batch(texts, counts if own is None else own, parts["embeddings"]), given.progress
        )
    elif size > data.n_documents:
        extra = f"{size - data.n_documents:,} documents of the corpus have no row in the model."
        doubts.append(f"{extra} They are left out.")
    if given.has_terms and data.tokenizer is not None:
        parts["tokenizer"] = replace(data.tokenizer, exact=False)
    joined = replace(data, maps={}, **parts)
    if not given.has_terms and (supplied is None or supplied.texts is None):
        of_ids = pairing.check_ids(data) if data.warnings else []
        doubts += [doubt for doubt in data.warnings if doubt not in of_ids]
    doubts += pairing.check_ids(joined)
    doubts += pairing.check_order(joined, own) if data.n_documents and is_new else []
    return replace(joined, warnings=tuple(dict.fromkeys(doubts)))


def _supplied_corpus(data: TopicData, given: Documents) -> Corpus | None:
    if given.corpus is None:
        return None
    # Beside a model's own texts, a column of titles must not be taken for them.
    guess = data.texts is None or data.inferred
    columns = (given.text, given.id, given.time)
    return read_corpus(given.corpus, *columns, data.n_documents, given.keep, guess_text=guess)


def _without_earlier_corpus(data: TopicData, new: Corpus | None, has_terms: bool) -> TopicData:
    """Whatever was derived from other texts must not outlive them."""
    has_texts = new is not None and new.texts is not None
    if not has_texts and not has_terms:
        return data
    stale = ["counts"] * data.counted
    if data.inferred:  # those rows were not the model's own, so any corpus will do
        stale = [*PER_DOCUMENT, *["corpus"] * (new is not None)]
    elif has_texts and pairing.WRONG_ORDER in data.warnings:
        stale.append("corpus")
    nothing: dict[str, Any] = dict.fromkeys(stale)
    credit = "" if has_texts else data.credit
    return replace(data, credit=credit, warnings=(), maps={}, **nothing) if stale else data


def _own_terms(data: TopicData, given: Documents) -> Matrix | None:
    if given.tokens is not None:
        return count_tokens(data, given.tokens)
    return None if given.counts is None else read_counts(data, given.counts)


def _in_order(rows: Matrix, order: Array | None, size: int, name: str) -> Matrix:
    """Rows that came with the corpus follow it when it is joined by id."""
    if rows.shape[0] != size:
        raise TopicloomError(f"There are {rows.shape[0]:,} rows of {name} for {size:,} documents.")
    return rows if order is None else rows[order]


def _counts(data: TopicData, corpus: Corpus | None, own: Matrix | None) -> tuple[Matrix, list[str]]:
    """Raw counts, if there are any to be had, and doubts about them."""
    if own is not None and own.dtype.kind == "i":
        counts, doubts = own, []
    elif data.counts is not None or corpus is None or corpus.texts is None:
        return data.counts, []
    else:
        counts, doubts = tokens.count_texts(data, corpus.texts), pairing.check_tokenizer(data)
    coverage = pairing.coverage(data, counts)
    if coverage.is_enough:
        return counts, doubts + coverage.doubts
    if not data.n_documents and (own is None or own is counts):
        raise TopicloomError(" ".join([coverage.finding, *(doubts or [pairing.REMEDY])]))
    # The documents' topics do not depend on these counts, so only the counts are given up.
    return None, [f"{coverage.finding} So words are not counted. {pairing.REMEDY}"]


def _inferred(data: TopicData, batch: Batch, say: Callable[[str], object]) -> dict[str, Any]:
    if batch.counts is None:
        raise TopicloomError(
            "This model stores no documents, so it needs their texts: give a corpus and name its "
            "text column (--text COLUMN)."
        )
    if not batch.counts.shape[0]:
        raise TopicloomError("There are no documents.")
    notes, kind = tuple(note for note in data.notes if note != _ESTIMATED), data.document_kind
    if (adapter := registry.inferrer(data)) is not None:
        rows = inference.by_adapter(adapter, data, batch.counts, say)
    elif data.live is not None and data.live.infer is not None:
        rows = inference.run_live(data.live.infer, batch)
        kind = data.live.kind or guess_kinds(data.topic_term, rows)[1]
    else:
        rows, notes = inference.estimate(data, batch.counts), (*notes, _ESTIMATED)
        kind = Kind.SCORES if data.signed_terms else Kind.PROBABILITIES
    if batch.counts.dtype.kind == "f":  # without raw counts, empty documents must be marked here
        rows[np.diff(batch.counts.indptr) == 0] = np.nan
    return {"document_topic": rows, "document_kind": kind, "notes": notes, "inferred": True}


def _embeddings(given: Any) -> Array:
    if isinstance(given, str | os.PathLike):
        given = read_npy(read_bytes(Path(given)), Path(given).name)
    try:
        return np.atleast_1d(given.toarray() if sparse.issparse(given) else np.array(given))
    except ValueError as error:
        raise TopicloomError("The embeddings must all have the same length.") from error
