"""One text, closely: which topic explains each word, and how the topics change along it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from twcore.analysis import inference, shares, tokens
from twcore.schema import Array, Kind, TopicData, dense

MAX_WINDOWS = 80


@dataclass(frozen=True, eq=False)
class Passage:
    """A document of the corpus or a pasted text."""

    text: str
    terms: tokens.Occurrences
    shares: Array  # (K,) its row of Θ
    signed: bool  # whether that row holds scores
    raw: Array | None = None  # (K,) the model's own numbers, where they are not that row


def document_passage(data: TopicData, document: int) -> Passage:
    text = "" if data.texts is None else data.texts.iloc[document]
    raw = None
    if data.document_topic is not None and (data.clustering or data.document_kind == Kind.FACTORS):
        raw = np.nan_to_num(dense(data.document_topic[[document]])[0])
    return Passage(
        text, tokens.locate(data, text), shares.theta(data)[document], data.signed_documents, raw
    )


def pasted_passage(data: TopicData, text: str) -> Passage:
    mixture = inference.mixtures(data, tokens.count_texts(data, [text]))[0]
    return Passage(text, tokens.locate(data, text), mixture, inference.gives_scores(data))


def explained_words(data: TopicData, passage: Passage) -> pd.DataFrame:
    """``start, end, column, row`` of each term, where ``row`` maximises Θ_dt·φ_tw.

    A phrase takes precedence over the words inside it. A word that none of the text's topics
    gives any weight is left out.
    """
    terms, mixture = passage.terms, passage.shares
    if data.clustering:  # one-hot shares would give every word the same topic
        mixture = np.abs(inference.estimate(data, _window_counts(data, terms.columns[None]))[0])
    distinct, positions = np.unique(terms.columns, return_inverse=True)
    support = mixture[:, None] * shares.phi(data)[:, distinct]
    keep, reached = support.max(axis=0, initial=0)[positions] > 0, 0
    for position in np.flatnonzero(keep):
        keep[position] = terms.starts[position] >= reached
        reached = terms.ends[position] if keep[position] else reached
    rows = support.argmax(axis=0)[positions]
    table = {"start": terms.starts, "end": terms.ends, "column": terms.columns, "row": rows}
    return pd.DataFrame({name: values[keep] for name, values in table.items()})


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
    starts = np.linspace(0, places - 1, min(places, MAX_WINDOWS)).round().astype(int)
    counts = _window_counts(data, columns[starts[:, None] + np.arange(window)])
    return starts + (window + 1) / 2, inference.mixtures(data, counts)


def _window_counts(data: TopicData, windows: Array) -> sparse.csr_array:
    rows = np.repeat(np.arange(len(windows)), windows.shape[1])
    entries = (np.ones(windows.size, dtype=np.int32), (rows, windows.ravel()))
    return sparse.csr_array(entries, shape=(len(windows), len(data.vocab)))
