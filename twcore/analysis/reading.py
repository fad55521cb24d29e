"""One text, closely: which topic explains each word, and how the topics change along it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from twcore.analysis import inference, shares, tokens
from twcore.analysis.hiding import is_shown, is_shown_term
from twcore.schema import Array, Batch, Kind, TopicData, dense

MAX_WINDOWS = 80
_MAX_LIVE_WINDOWS = 24  # each may have to pass through a neural encoder


@dataclass(frozen=True, eq=False)
class Passage:
    """A document of the corpus or a pasted text."""

    text: str
    terms: tokens.Occurrences
    shares: Array  # (K,) its row of Θ or, in a clustering model, the mixture of its words
    signed: bool  # whether that row holds scores
    raw: Array | None = None  # the stored numbers of the model's own topics, if they differ
    assigned: int | None = None  # the row of the topic that a live model gives a pasted text


def document_passage(data: TopicData, document: int) -> Passage:
    text = "" if data.texts is None else data.texts.iloc[document]
    raw, model = None, data.original
    if model.document_topic is not None and (
        data.clustering or model.document_kind == Kind.FACTORS
    ):
        raw = np.nan_to_num(dense(model.document_topic[[document]])[0])
    if data.clustering and text:  # its one-hot row would give every word the same topic
        return replace(_inferred_passage(data, text), raw=raw)
    own = shares.theta(data)[document]
    return Passage(text, tokens.locate(data, text), own, data.signed_documents, raw)


def pasted_passage(data: TopicData, text: str) -> Passage:
    passage = _inferred_passage(data, text)
    if data.live is None or data.live.assign is None:
        return passage
    return replace(passage, assigned=data.row_of(int(inference.run_live(data.live.assign, text))))


def _inferred_passage(data: TopicData, text: str) -> Passage:
    mixture = inference.mixtures(data, Batch([text], tokens.count_texts(data, [text])))[0]
    return Passage(text, tokens.locate(data, text), mixture, inference.gives_scores(data))


def explained_words(data: TopicData, passage: Passage) -> pd.DataFrame:
    """``start, end, column, row`` of each term, where ``row`` maximises Θ_dt·φ_tw.

    A phrase takes precedence over the words inside it. A word that none of the text's topics
    gives any weight is left out, as are hidden words and those that a junk topic explains.
    """
    terms = passage.terms
    distinct, positions = np.unique(terms.columns, return_inverse=True)
    support = passage.shares[:, None] * shares.phi(data)[:, distinct]
    kept = np.flatnonzero(support.max(axis=0, initial=0)[positions] > 0)
    kept = kept[tokens.without_overlaps(terms.starts[kept], terms.ends[kept])]
    rows = support.argmax(axis=0)[positions]
    kept = kept[is_shown(data)[rows[kept]] & is_shown_term(data)[terms.columns[kept]]]
    table = {"start": terms.starts, "end": terms.ends, "column": terms.columns, "row": rows}
    return pd.DataFrame({name: values[kept] for name, values in table.items()})


def default_window(passage: Passage) -> int:
    """A quarter of the text, but enough terms to tell topics by, and room to slide."""
    terms = len(passage.terms.columns)
    return int(np.clip(terms // 4, max(2, min(12, 2 * terms // 3)), 200))


def timeline(data: TopicData, passage: Passage, window: int) -> tuple[Array, Array]:
    """The middle (counted in terms) and the (n, K) topics of each full window of terms.

    A long text is covered by MAX_WINDOWS evenly spaced windows, from its first term to its last.
    """
    columns = passage.terms.columns
    places = len(columns) - window + 1
    if places < 1 or window < 1:
        return np.zeros(0), np.zeros((0, data.n_topics))
    needs_texts = data.live is not None and data.live.infer is not None
    count = min(places, _MAX_LIVE_WINDOWS if needs_texts else MAX_WINDOWS)
    starts = np.linspace(0, places - 1, count).round().astype(int)
    counts = _window_counts(data, columns[starts[:, None] + np.arange(window)])
    spans = zip(passage.terms.starts[starts], passage.terms.ends[starts + window - 1], strict=True)
    texts = [passage.text[start:end] for start, end in spans] if needs_texts else None
    return starts + (window + 1) / 2, inference.mixtures(data, Batch(texts, counts))


def _window_counts(data: TopicData, windows: Array) -> sparse.csr_array:
    rows = np.repeat(np.arange(len(windows)), windows.shape[1])
    entries = (np.ones(windows.size, dtype=np.int32), (rows, windows.ravel()))
    return sparse.csr_array(entries, shape=(len(windows), len(data.vocab)))
