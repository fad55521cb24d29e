"""Words: their topics, their neighbours and the documents that use them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from twcore.analysis import shares, tokens
from twcore.analysis.arrays import best, normalised, product, unit_rows
from twcore.analysis.hiding import unless_hidden
from twcore.analysis.terms import overall_weights, term_index
from twcore.errors import MissingInputError, TopicloomError
from twcore.schema import Array, Filter, Matrix, TopicData, dense, invariant, storable


def require_counts(data: TopicData) -> Matrix:
    if data.counts is None:
        raise MissingInputError("This needs the words of the documents. Add the corpus's texts.")
    return data.counts


def weighted_counts(data: TopicData, weights: Matrix) -> Matrix:
    """(n, V) for sparse (n, D) weights of documents, the weighted sums of their counts."""
    return sparse.csr_array(product(weights, require_counts(data)))


@invariant
def term_counts(data: TopicData, where: Filter | None) -> Array:
    """(V,) occurrences in the documents that pass the filter."""
    return corpus_counts(data) if where is None else counts_in(data, shares.included(data, where))


@storable("term counts")
def corpus_counts(data: TopicData) -> Array:
    return counts_in(data, shares.included(data, None))


def counts_in(data: TopicData, weights: Array) -> Array:
    """(V,) for (D,) weights of documents."""
    return dense(weighted_counts(data, sparse.csr_array(weights[None].astype(float))))[0]


@invariant
def frequencies(data: TopicData) -> Array:
    """(V,) occurrences in the corpus or, if it was not counted, the weight in the model."""
    return overall_weights(data, None) if data.counts is None else term_counts(data, None)


@invariant
def folded_terms(data: TopicData) -> pd.Series:
    return pd.Series(data.vocab, dtype="str").str.lower().str.replace("_", " ")


def suggestions(data: TopicData, typed: str, count: int) -> Array:
    """Columns of the terms that hold the typed text: itself, then by start and by frequency."""
    terms, wanted = folded_terms(data), typed.strip().lower().replace("_", " ")
    scores = normalised(frequencies(data)) + terms.str.startswith(wanted).to_numpy()
    scores[~terms.str.contains(wanted, regex=False).to_numpy()] = -np.inf
    scores = unless_hidden(data, scores)
    if (exact := find_term(data, typed)) is not None:
        scores[term_index(data)[exact]] = np.inf
    return best(scores, count)


def find_term(data: TopicData, typed: str) -> str | None:
    """The vocabulary's term for what a user typed, in whatever letter case or accents."""
    index, tokenizer = term_index(data), tokens.tokenizer_of(data)
    spellings = [typed, typed.strip(), tokenizer.joiner.join(typed.lower().split())]
    if len(analysed := tokens.terms_of_text(tokenizer, typed)) == 1 and len(typed.split()) == 1:
        spellings += analysed
    return next((spelling for spelling in spellings if spelling in index), None)


def columns_of(data: TopicData, terms: Sequence[str]) -> Array:
    index, wanted = term_index(data), [terms] if isinstance(terms, str) else list(terms)
    if unknown := [term for term in wanted if term not in index]:
        raise TopicloomError(f"{unknown[0]!r} is not in the model's vocabulary.")
    return np.array([index[term] for term in wanted], dtype=int)


@invariant
def word_vectors(data: TopicData) -> Array:
    """(V, K) the columns of φ at unit length."""
    return unit_rows(shares.phi(data).T)


@invariant
def word_topics(data: TopicData) -> Array:
    """(V,) the row of the topic that accounts for most of each word, or NO_TOPIC."""
    joint = np.maximum(shares.topic_prior(data, None), 1e-12)[:, None] * shares.term_mass(data)
    return np.where(joint.any(axis=0), joint.argmax(axis=0), shares.NO_TOPIC)


def nearest_words(data: TopicData, columns: Array, count: int) -> tuple[Array, Array]:
    """Columns and cosines of the words nearest to the mean of these words' vectors."""
    vectors = word_vectors(data)
    cosines = vectors @ unit_rows(vectors[columns].sum(axis=0))
    # Many words belong wholly to one topic and so tie; the more frequent says more.
    scores = np.where(cosines > 0, cosines.round(9), -np.inf)
    scores += 1e-10 * normalised(frequencies(data))
    scores[columns] = -np.inf
    nearest = best(unless_hidden(data, scores), count)
    return nearest, cosines[nearest].clip(max=1)


def topics_of_words(data: TopicData, columns: Array, where: Filter | None) -> Array:
    """(K,) P(t | one of these words) ∝ share_t·Σ_w φ_tw; the mean loading if φ is signed."""
    weights = shares.phi(data)[:, columns].sum(axis=1)
    if data.signed_terms:
        return np.asarray(weights / max(len(columns), 1))
    return normalised(shares.topic_prior(data, where) * weights)


def term_distribution(data: TopicData, term: str, where: Filter | None) -> Array:
    """(K,) P(t | w); for a signed model, each topic's part of the term's squared loadings."""
    spread = topics_of_words(data, columns_of(data, [term]), where)
    return normalised(spread**2) if data.signed_terms else spread


@storable("counts by term")
def counts_by_term(data: TopicData) -> Matrix:
    """(V, D), which gives a few terms' documents quickly. Merging does not copy it."""
    return (
        counts_by_term(data.original) if data.merging else sparse.csr_array(require_counts(data).T)
    )


@invariant
def documents_using(data: TopicData, terms: tuple[str, ...], where: Filter | None) -> Array:
    """Documents with any of the terms: most of them first, then by how densely they are used."""
    counts = counts_by_term(data)[columns_of(data, terms)]
    uses, distinct = np.ravel(counts.sum(axis=0)), np.ravel((counts > 0).sum(axis=0))
    rows = np.flatnonzero((uses > 0) & shares.included(data, where))
    sizes = shares.lengths(data)
    density = uses[rows] / (sizes[rows] + sizes.mean())
    return rows[np.lexsort((-density, -distinct[rows]))]


def pole_of(data: TopicData, row: int, term: str) -> int:
    is_negative = data.signed_documents and shares.phi(data)[row, columns_of(data, [term])[0]] < 0
    return -1 if is_negative else 1


def term_spans(data: TopicData, text: str, columns: Array) -> list[tuple[int, int]]:
    found = tokens.locate(data, text)
    wanted = np.isin(found.columns, columns)
    return list(zip(found.starts[wanted].tolist(), found.ends[wanted].tolist(), strict=True))
