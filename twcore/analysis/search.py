"""Full-text search: whole words in any letter case, "a phrase" in quotes, and tax* for a stem."""

from __future__ import annotations

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from twcore.analysis.selection import selected
from twcore.errors import MissingInputError, TopicloomError
from twcore.schema import Array, Filter, TopicData, invariant

MAX_QUERY_LENGTH = 200
# Scripts that put no spaces between words, so that a match needs no boundary.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uac00-\ud7af]")
# A word's start, its end, the rest of a stem and a gap, for Arrow's RE2 and for Python's re.
_ARROW = (r"(?:^|[^\pL\pN_])", r"(?:$|[^\pL\pN_])", r"[\pL\pN_]*", r"[\s\pZ]+")
_PYTHON = (r"(?<!\w)", r"(?!\w)", r"\w*", r"\s+")


def _patterns(query: str, syntax: tuple[str, str, str, str]) -> list[str]:
    if len(query) > MAX_QUERY_LENGTH:
        raise TopicloomError(f"A search may have {MAX_QUERY_LENGTH} characters at most.")
    start, end, stem, gap = syntax
    patterns = []
    for phrase, word in re.findall(r'["“”]([^"“”]*)["“”]|([^\s"“”]+)', query):
        if not (wanted := (phrase or word).strip()).strip("* "):
            continue
        words = [stem.join(map(_literal, re.split(r"\*+", part))) for part in wanted.split()]
        before, after = _needs_boundary(wanted[0]), _needs_boundary(wanted[-1])
        patterns.append(start * before + gap.join(words) + end * after)
    return patterns


def _needs_boundary(character: str) -> bool:
    return character.isalnum() and not _UNSPACED.match(character)


def _literal(text: str) -> str:
    return re.sub("['’]", "['’]", re.escape(text))


def usable(data: TopicData, query: str) -> str:
    """The query, or "" if there are no texts to search or no word to search for."""
    return query if data.texts is not None and _patterns(query, _PYTHON) else ""


def found(data: TopicData, where: Filter | None, query: str) -> Array:
    """(D,) the documents that pass the filter and match the query, if there is one."""
    return selected(data, where) & _matching(data, query) if query else selected(data, where)


@invariant
def _matching(data: TopicData, query: str) -> Array:
    """(D,) whether each text holds every word and phrase of the query."""
    if data.texts is None:
        raise MissingInputError("Searching needs the texts. Open the model with its corpus.")
    texts, rows = pa.array(data.texts), np.arange(len(data.texts))
    for pattern in _patterns(query, _ARROW):
        hits = pc.match_substring_regex(texts, pattern, ignore_case=True)
        texts, rows = texts.filter(hits), rows[np.asarray(hits)]
    matches = np.zeros(len(data.texts), dtype=bool)
    matches[rows] = True
    return matches


def match_spans(text: str, query: str) -> list[tuple[int, int]]:
    """Where the query's words and phrases stand in one text."""
    pattern = "|".join(_patterns(query, _PYTHON))
    return [match.span() for match in re.finditer(pattern, text, re.IGNORECASE) if match[0]]
