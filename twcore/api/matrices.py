"""The way in for any model at all: its matrices."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from twcore.api.counting import by_labels
from twcore.api.joining import Documents, join
from twcore.api.preparing import finish
from twcore.errors import InvalidDataError
from twcore.schema import UNASSIGNED, Array, Corpus, Kind, Matrix, TopicData
from twcore.schema.kinds import guess_kinds


def from_matrices(
    *,
    topic_term: Any,
    vocab: Iterable[str],
    document_topic: Any = None,
    document_lengths: Any = None,
    corpus: Any = None,
    text: str | None = None,
    id: str | None = None,
    time: str | None = None,
    topic_ids: Sequence[int] | None = None,
    outlier_id: int | None = None,
    labels: Iterable[str] | None = None,
    document_kind: Kind | str | None = None,
    document_ids: Iterable[Any] | None = None,
    assignments: Iterable[int | None] | None = None,
    embeddings: Any = None,
    tokens: Iterable[Sequence[str]] | None = None,
    counts: Any = None,
    title: str = "Model",
) -> TopicData:
    """Open a model from its (topics, terms) and (documents, topics) matrices, dense or sparse.

    topic_ids: the model's own ids, if they are not 0, 1, 2, …; ``outlier_id`` is one of them.
    document_kind: "probabilities", "weights", "factors" (W of an NMF) or "scores". It is read
        from the numbers if it is not given, and the model's notes say how.
    document_ids: one for each row, to join the corpus by id instead of by order.
    assignments: each document's topic id, or None. They make this a clustering model.

    The other options are those of ``prepare``.
    """
    terms = _terms(vocab)
    if isinstance(topic_term, pd.DataFrame):
        document_topic = by_labels(document_topic, list(topic_term.index), "document_topic")
        if topic_ids is None and topic_term.index.dtype.kind == "i":
            topic_ids = topic_term.index.tolist()
    weights = _matrix(by_labels(topic_term, terms, "topic_term"), "topic_term")
    rows = None if document_topic is None else _matrix(document_topic, "document_topic")
    term_kind, guessed_kind, note = guess_kinds(weights, rows)
    ids = None if document_ids is None else pd.Series(list(map(str, document_ids)), dtype="str")
    data = TopicData(
        topic_ids=np.arange(weights.shape[0]) if topic_ids is None else np.array(topic_ids),
        vocab=terms,
        topic_term=weights,
        term_kind=term_kind,
        outlier_id=outlier_id,
        labels=None if labels is None else tuple(map(str, labels)),
        document_topic=rows,
        document_kind=guessed_kind if document_kind is None else _kind(document_kind),
        assignments=None if assignments is None else _assignments(assignments),
        clustering=assignments is not None,
        document_lengths=None
        if document_lengths is None
        else _numbers(document_lengths, "lengths"),
        corpus=None if ids is None else Corpus(ids),
        title=title,
        method="Matrices",
        notes=(note,) if note and document_kind is None and assignments is None else (),
    )
    documents = Documents(corpus, text, id, time, embeddings, tokens, counts)
    return finish(join(data, documents), None)


def _terms(vocab: Iterable[Any]) -> tuple[str, ...]:
    """In column order, which is not the order of a vectorizer's or a Gensim dictionary."""
    if isinstance(vocab, set | frozenset):
        raise InvalidDataError(["vocab is a set, which has no order; list it column by column."])
    if isinstance(vocab, Mapping):
        by_term = all(isinstance(key, str) for key in vocab)
        vocab = sorted(vocab, key=vocab.__getitem__) if by_term else map(vocab.get, sorted(vocab))
    return tuple(str(term) if isinstance(term, str) else term for term in vocab)


def _numbers(values: Any, name: str) -> Array:
    try:
        array = np.asarray(values)
        return array.copy() if array.dtype in (np.float32, np.float64) else array.astype(float)
    except (ValueError, TypeError) as error:
        raise InvalidDataError(
            [f"{name} must hold numbers only, in rows of one length."]
        ) from error


def _matrix(values: Any, name: str) -> Matrix:
    matrix = (
        sparse.csr_array(values, copy=True) if sparse.issparse(values) else _numbers(values, name)
    )
    if matrix.ndim != 2:
        raise InvalidDataError([f"{name} must be a matrix, not {matrix.ndim}-dimensional."])
    return matrix


def _assignments(values: Iterable[int | None]) -> Array:
    numbers = _numbers(list(values), "assignments")
    if (numbers[~np.isnan(numbers)] % 1).any():
        raise InvalidDataError(["assignments must be topic ids, which are whole numbers."])
    return np.nan_to_num(numbers, nan=UNASSIGNED).astype(np.int64)


def _kind(name: Kind | str) -> Kind:
    if name not in list(Kind):
        raise InvalidDataError([f"document_kind must be one of {', '.join(Kind)}, not {name!r}."])
    return Kind(name)
