"""Texts to terms, as scikit-learn's vectorizers do it, with each term's place in the text."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, repeat
from operator import ne
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from twcore.analysis.shares import MANY_DOCUMENTS
from twcore.analysis.terms import term_index, vocabulary
from twcore.errors import TopicloomError
from twcore.schema import Array, Matrix, Tokenizer, TopicData, invariant
from twcore.schema.parts import NOT_PLAIN

_TEXTS_PER_CHUNK, _RUN = 2000, 25_000
_PATTERN_SECONDS = 1
# The same matches as scikit-learn's default pattern, found a third faster.
_FASTER_PATTERNS = {Tokenizer.pattern: r"\w\w+"}


@dataclass(frozen=True, eq=False)
class Occurrences:
    """The vocabulary terms in a text, by where they start; the longer of two comes first."""

    starts: Array
    ends: Array
    columns: Array


@invariant
def tokenizer_of(data: TopicData) -> Tokenizer:
    return data.tokenizer or _guess_tokenizer(data.vocab)


def _guess_tokenizer(vocab: Sequence[str]) -> Tokenizer:
    """A stand-in, for a model that does not record how it split its texts."""
    letters = "\n".join(vocab)
    joiner = "_" if letters.count("_") > letters.count(" ") else " "
    # Accents that are separate characters, as in Hindi, belong to the word but are not \w.
    marks = "".join(sorted(c for c in set(letters) if unicodedata.category(c).startswith("M")))
    letter = r"\w" if re.search(r"\d", letters) else r"[^\W\d]"
    word = f"(?:{letter}|[{marks}])+" if marks else f"{letter}+"
    if inner := re.escape("".join(c for c in "-'’." if re.search(rf"[{c}](?<=\w.)\w", letters))):
        word = rf"{word}(?:[{inner}]{word})*"
    if len(re.findall(r"[,;:](?<=\w.)$", letters, re.MULTILINE)) > len(vocab) / 100:
        word = r"\S+"  # the texts were split at spaces alone
    phrase_lengths = (1, min(4, max(map(str.count, vocab, repeat(joiner))) + 1))
    return Tokenizer(
        pattern=word,
        # A placeholder such as NUM does not mean that the texts kept their capitals.
        lowercase=sum(map(ne, vocab, map(str.lower, vocab))) <= len(vocab) / 50,
        ngram_range=phrase_lengths,
        joiner=joiner,
        merges_phrases=joiner == "_",
        exact=False,
    )


def _normalise(tokenizer: Tokenizer, text: str) -> str:
    if tokenizer.ascii_only:
        text = NOT_PLAIN.sub("", text)
    text = tokenizer.cased(text)
    if tokenizer.strip_accents is None or text.isascii():
        return text
    parts = unicodedata.normalize("NFKD", text)
    if tokenizer.strip_accents == "ascii":
        return parts.encode("ascii", "ignore").decode()
    return "".join(part for part in parts if not unicodedata.combining(part))


def _matches(tokenizer: Tokenizer, text: str) -> list[Any]:
    """The pattern's matches in a normalised text."""
    if not tokenizer.is_untrusted:
        return list(re.finditer(tokenizer.pattern, text))
    import regex  # unlike re, it can be stopped

    try:
        return list(regex.finditer(tokenizer.pattern, text, timeout=_PATTERN_SECONDS))
    except (TimeoutError, regex.error) as error:
        raise TopicloomError(f"The model's token pattern fails on this text ({error}).") from error


def _phrases(tokenizer: Tokenizer, words: list[str]) -> Iterable[tuple[int, Iterable[str]]]:
    """Each phrase length, with the phrases of that length in order."""
    shortest, longest = tokenizer.ngram_range
    for size in range(shortest, min(longest, len(words)) + 1):
        runs = zip(*(words[offset:] for offset in range(size)), strict=False)
        yield size, words if size == 1 else map(tokenizer.joiner.join, runs)


def _as_counted(tokenizer: Tokenizer, words: list[str]) -> list[str]:
    return list(map(tokenizer.form_of.get, words, words)) if tokenizer.forms else words


def terms_of_words(tokenizer: Tokenizer, words: list[str]) -> list[str]:
    """Drop the stop words, then form the phrases."""
    if stop_words := tokenizer.stop_words:
        words = [word for word in words if word not in stop_words]
    words = _as_counted(tokenizer, words)
    if tokenizer.ngram_range == (1, 1):
        return words
    return [phrase for _, phrases in _phrases(tokenizer, words) for phrase in phrases]


def terms_of_text(tokenizer: Tokenizer, text: str) -> list[str]:
    """A text's terms, whether they are in the vocabulary or not."""
    plain = _normalise(tokenizer, text)
    if tokenizer.is_untrusted:
        return terms_of_words(tokenizer, [m[m.re.groups] or "" for m in _matches(tokenizer, plain)])
    pattern = _FASTER_PATTERNS.get(tokenizer.pattern, tokenizer.pattern)
    return terms_of_words(tokenizer, re.findall(pattern, plain))


def count_terms(documents: Iterable[Sequence[str]], index: Mapping[str, int]) -> Matrix:
    """(D, V) how often each vocabulary term occurs in each list of terms."""
    remaining, blocks = iter(documents), [sparse.csr_array((0, len(index)), dtype=np.int32)]
    while chunk := list(islice(remaining, _TEXTS_PER_CHUNK)):
        sizes = list(map(len, chunk))
        found = map(index.get, chain.from_iterable(chunk), repeat(-1))
        columns = np.fromiter(found, dtype=np.int32, count=sum(sizes))
        rows = np.repeat(np.arange(len(chunk), dtype=np.int32), sizes)
        known = columns >= 0
        entries = (np.ones(known.sum(), dtype=np.int32), (rows[known], columns[known]))
        blocks.append(sparse.csr_array(entries, shape=(len(chunk), len(index))))
    return sparse.vstack(blocks, format="csr")


def count_texts(data: TopicData, texts: Iterable[str]) -> Matrix:
    """(D, V) by the model's own code where that is at hand."""
    if data.live is not None and data.live.count is not None:
        return sparse.csr_array(data.live.count(list(texts)))
    tokenizer = tokenizer_of(data)
    if tokenizer.merges_phrases:
        documents = (vocabulary(data)[locate(data, text).columns].tolist() for text in texts)
        return count_terms(documents, term_index(data))
    if not isinstance(texts, pd.Series) or len(texts) < MANY_DOCUMENTS:
        return _count(tokenizer, term_index(data), texts)
    from joblib import Parallel, delayed
    from joblib.externals.loky import get_reusable_executor

    runs = (texts.iloc[first : first + _RUN].tolist() for first in range(0, len(texts), _RUN))
    jobs = (delayed(_count)(tokenizer, term_index(data), run) for run in runs)
    blocks = Parallel(min(os.cpu_count() or 1, 4))(jobs)
    get_reusable_executor().shutdown()  # or the workers would hold their memory for minutes
    return sparse.vstack(blocks, format="csr")


def _count(tokenizer: Tokenizer, index: Mapping[str, int], texts: Iterable[str]) -> Matrix:
    is_plain = tokenizer.ngram_range == (1, 1) and not tokenizer.forms
    if is_plain and not any(word in index for word in tokenizer.stop_words):
        tokenizer = replace(tokenizer, stop_words=frozenset())  # the vocabulary drops them anyway
    return count_terms((terms_of_text(tokenizer, text) for text in texts), index)


def locate(data: TopicData, text: str) -> Occurrences:
    """Where the terms that ``count_texts`` counts stand in the text as it was written."""
    tokenizer, index = tokenizer_of(data), term_index(data)
    matches = _matches(tokenizer, _normalise(tokenizer, text))
    group = matches[0].re.groups if matches else 0
    matches = [m for m in matches if m[group] and m[group] not in tokenizer.stop_words]
    found = [
        (matches[first].start(group), matches[first + size - 1].end(group), index[phrase])
        for size, phrases in _phrases(
            tokenizer, _as_counted(tokenizer, [m[group] for m in matches])
        )
        for first, phrase in enumerate(phrases)
        if phrase in index
    ]
    found.sort(key=lambda place: (place[0], -place[1]))
    places = np.array(found, dtype=np.int64).reshape(-1, 3)
    if tokenizer.merges_phrases:
        places = places[without_overlaps(places[:, 0], places[:, 1])]
    starts, ends, columns = places.T
    if tokenizer.ascii_only or not text.isascii():
        starts, ends = _as_written(tokenizer, text, starts, ends)
    return Occurrences(starts, ends, columns)


def without_overlaps(starts: Array, ends: Array) -> list[int]:
    """Positions of the occurrences that do not start inside an earlier one."""
    kept, reached = [], 0
    for position, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
        if start >= reached:
            kept.append(position)
            reached = end
    return kept


def _as_written(tokenizer: Tokenizer, text: str, starts: Array, ends: Array) -> tuple[Array, Array]:
    """Normalising can lengthen or drop a character, which shifts all that follows."""
    widths = {character: len(_normalise(tokenizer, character)) for character in set(text)}
    origin = np.r_[np.repeat(np.arange(len(text)), [widths[c] for c in text]), len(text)]
    last = origin[ends - 1] + 1
    # A dropped accent still belongs to its word; dropped punctuation does not.
    return origin[starts], last if tokenizer.ascii_only else np.maximum(last, origin[ends])
