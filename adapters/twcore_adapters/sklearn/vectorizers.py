"""A fitted CountVectorizer or TfidfVectorizer as a vocabulary and a way to count."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from twcore.errors import TopicloomError
from twcore.schema import Matrix, Tokenizer
from twcore.storage.records import Record, attributes, class_name, class_paths

Counter = Callable[[Sequence[str]], Matrix]
_CHARACTER_ANALYSERS = ("char", "char_wb")
_STANDARD = (
    "sklearn.feature_extraction.text.CountVectorizer",
    "sklearn.feature_extraction.text.TfidfVectorizer",
    "bertopic.vectorizers._online_cv.OnlineCountVectorizer",
)


@dataclass(frozen=True)
class TextSide:
    vocab: tuple[str, ...]
    tokenizer: Tokenizer
    count: Counter | None


def is_vectorizer(part: Any) -> bool:
    return _columns(attributes(part)) is not None


def _columns(stored: dict[str, Any]) -> dict[Any, Any] | None:
    """A CountVectorizer that was given its vocabulary needs no fitting."""
    if "vocabulary_" in stored or "use_idf" in stored or "token_pattern" not in stored:
        fitted = stored.get("vocabulary_")
        return fitted if isinstance(fitted, dict) else None
    given = stored.get("vocabulary")
    if given is None or isinstance(given, dict):
        return given
    terms = sorted(given) if isinstance(given, set) else given
    return {term: column for column, term in enumerate(terms)}


def vocabulary(columns: dict[Any, Any]) -> tuple[str, ...]:
    """Terms in column order, which is not the order of the dictionary."""
    terms = sorted(columns, key=columns.__getitem__)
    if [columns[term] for term in terms] != list(range(len(terms))):
        raise TopicloomError("The vectorizer's vocabulary does not number its terms 0, 1, 2, ….")
    return tuple(map(str, terms))


def read_vectorizer(
    vectorizer: Any, steps_before: Sequence[Any] = (), vocab: tuple[str, ...] | None = None
) -> TextSide:
    """``vocab`` is for a model whose terms are not its vectorizer's own."""
    stored = attributes(vectorizer)
    vocab = vocab or vocabulary(_columns(stored) or {})
    code = _code_in(vectorizer) + [f"step {class_name(step)}" for step in steps_before]
    by_character = stored.get("analyzer") in _CHARACTER_ANALYSERS
    tokenizer = _tokenizer(stored, by_character, " and ".join(code))
    if tokenizer.exact:
        return TextSide(vocab, tokenizer, None)
    if not isinstance(vectorizer, Record):
        return TextSide(vocab, tokenizer, _live_counter(vectorizer, steps_before, vocab))
    return TextSide(vocab, tokenizer, None if code else _character_counter(stored, vocab))


def _code_in(vectorizer: Any) -> list[str]:
    stored = attributes(vectorizer)
    settings = ("analyzer", "preprocessor", "tokenizer", "strip_accents")
    code = [name for name in settings if not isinstance(stored.get(name), str | bool | None)]
    return code if class_paths(vectorizer)[0] in _STANDARD else [class_name(vectorizer), *code]


def _tokenizer(stored: dict[str, Any], by_character: bool, lost: str) -> Tokenizer:
    pattern, accents = stored.get("token_pattern"), stored.get("strip_accents")
    if isinstance(pattern, re.Pattern | Record):
        pattern = pattern.args[0] if isinstance(pattern, Record) else pattern.pattern
    shortest, longest = stored.get("ngram_range", (1, 1))
    return Tokenizer(
        pattern="(?s)." if by_character else pattern or Tokenizer.pattern,
        lowercase=bool(stored.get("lowercase", True)),
        strip_accents=accents if accents in ("ascii", "unicode") else None,
        stop_words=frozenset() if by_character else _stop_words(stored.get("stop_words")),
        ngram_range=(int(shortest), int(longest)),
        joiner="" if by_character else " ",
        exact=not lost and not by_character,
        lost=lost,
    )


def _stop_words(setting: Any) -> frozenset[str]:
    if isinstance(setting, str):
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        return frozenset(ENGLISH_STOP_WORDS)
    return frozenset(() if setting is None else map(str, setting))


def _counter(vocab: Sequence[str], **settings: Any) -> Any:
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(vocabulary=vocab, dtype=np.int32, **settings)


def _live_counter(vectorizer: Any, steps: Sequence[Any], vocab: Sequence[str]) -> Counter:
    def count(texts: Sequence[str]) -> Matrix:
        for step in steps:
            texts = step.transform(texts)
        # With input="filename" the analyser would open each text as a path.
        reader = copy.copy(vectorizer)
        reader.input = "content"
        return _counter(vocab, analyzer=reader.build_analyzer()).transform(texts)

    return count


def _character_counter(stored: dict[str, Any], vocab: Sequence[str]) -> Counter:
    settings = {
        name: stored[name] for name in ("analyzer", "lowercase", "strip_accents", "ngram_range")
    }
    return lambda texts: _counter(vocab, **settings).transform(texts)
