"""Texts to terms, as scikit-learn's vectorizers do it, with each term's place in the text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat

import numpy as np
from scipy import sparse

from twcore.analysis.terms import term_index
from twcore.schema import Array, Matrix, Tokenizer, TopicData, derived

_TEXTS_PER_CHUNK = 2000
# The same matches as scikit-learn's default pattern, found a third faster.
_FASTER_PATTERNS = {Tokenizer.pattern: r"\w\w+"}


@dataclass(frozen=True, eq=False)
class Occurrences:
    """The vocabulary terms in a text, by where they start; the longer of two comes first."""

    starts: Array
    ends: Array
    columns: Array


@derived
def tokenizer_of(data: TopicData) -> Tokenizer:
    return data.tokenizer or _guess_tokenizer(data.vocab)


def _guess_tokenizer(vocab: Sequence[str]) -> Tokenizer:
    """A stand-in, for a model that does not record how it split its texts."""
    letters = "\n".join(vocab)
    joiner = " " if " " in letters or "_" not in letters else "_"
    # Accents that are separate characters, as in Hindi, belong to the word but are not \w.
    marks = "".join(sorted(c for c in set(letters) if unicodedata.category(c).startswith("M")))
    letter = r"\w" if re.search(r"\d", letters) else r"[^\W\d]"
    word = f"(?:{letter}|[{marks}])+" if marks else f"{letter}+"
    if inner := re.escape("".join(c for c in "-'’." if re.search(rf"\w[{c}]\w", letters))):
        word = rf"{word}(?:[{inner}]{word})*"
    longest = min(4, max(term.count(joiner) for term in vocab) + 1)
    lowercase = letters == letters.lower()
    return Tokenizer(word, lowercase, ngram_range=(1, longest), joiner=joiner, exact=False)


def _normalise(tokenizer: Tokenizer, text: str) -> str:
    if tokenizer.lowercase:
        text = text.lower()
    if tokenizer.strip_accents is None or text.isascii():
        return text
    parts = unicodedata.normalize("NFKD", text)
    if tokenizer.strip_accents == "ascii":
        return parts.encode("ascii", "ignore").decode()
    return "".join(part for part in parts if not unicodedata.combining(part))


def _pattern(tokenizer: Tokenizer) -> re.Pattern[str]:
    return re.compile(_FASTER_PATTERNS.get(tokenizer.pattern, tokenizer.pattern))


def _phrases(tokenizer: Tokenizer, words: list[str]) -> Iterable[tuple[int, Iterable[str]]]:
    """Each phrase length, with the phrases of that length in order."""
    shortest, longest = tokenizer.ngram_range
    for size in range(shortest, min(longest, len(words)) + 1):
        runs = zip(*(words[offset:] for offset in range(size)), strict=False)
        yield size, words if size == 1 else map(tokenizer.joiner.join, runs)


def terms_of_words(tokenizer: Tokenizer, words: list[str]) -> list[str]:
    """Drop the stop words, then form the phrases."""
    if stop_words := tokenizer.stop_words:
        words = [word for word in words if word not in stop_words]
    if tokenizer.ngram_range == (1, 1):
        return words
    return [phrase for _, phrases in _phrases(tokenizer, words) for phrase in phrases]


def terms_of_text(tokenizer: Tokenizer, text: str) -> list[str]:
    """A text's terms, whether they are in the vocabulary or not."""
    return terms_of_words(tokenizer, _pattern(tokenizer).findall(_normalise(tokenizer, text)))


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
    tokenizer = tokenizer_of(data)
    return count_terms((terms_of_text(tokenizer, text) for text in texts), term_index(data))


def locate(data: TopicData, text: str) -> Occurrences:
    """Where the terms that ``count_texts`` counts stand in the text as it was written."""
    tokenizer, index = tokenizer_of(data), term_index(data)
    pattern, stop_words = _pattern(tokenizer), tokenizer.stop_words
    group, plain = pattern.groups, _normalise(tokenizer, text)
    matches = [m for m in pattern.finditer(plain) if m[group] and m[group] not in stop_words]
    found = [
        (matches[first].start(group), matches[first + size - 1].end(group), index[phrase])
        for size, phrases in _phrases(tokenizer, [match[group] for match in matches])
        for first, phrase in enumerate(phrases)
        if phrase in index
    ]
    found.sort(key=lambda place: (place[0], -place[1]))
    starts, ends, columns = np.array(found, dtype=np.int64).reshape(-1, 3).T
    if not text.isascii():  # lower-casing and stripping accents can lengthen or drop a character
        widths = {character: len(_normalise(tokenizer, character)) for character in set(text)}
        origin = np.r_[np.repeat(np.arange(len(text)), [widths[c] for c in text]), len(text)]
        starts, ends = origin[starts], np.maximum(origin[ends - 1] + 1, origin[ends])
    return Occurrences(starts, ends, columns)
