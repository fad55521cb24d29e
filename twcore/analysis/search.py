"""Full-text search: whole words in any letter case, "a phrase" in quotes, and tax* for a stem."""

from __future__ import annotations

import re
import sqlite3
import threading
from contextlib import closing
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from twcore.analysis.arrays import chunks, side_by_side
from twcore.analysis.selection import selected
from twcore.errors import MissingInputError, TopicloomError
from twcore.schema import Array, Filter, TopicData, invariant, storable
from twcore.schema.memo import READY

MAX_QUERY_LENGTH = 200
_INDEX, _INDEXED, _TEXTS_PER_CHUNK = "text index", re.compile(r"[^\W_]+\*?"), 20_000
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
    texts, (rows, is_exact) = pa.array(data.texts), _candidates(data, query)
    texts = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    for pattern in [] if is_exact else _patterns(query, _ARROW):
        parts = np.array_split(rows, 1 + len(rows) // _TEXTS_PER_CHUNK)
        rows = np.concatenate(list(side_by_side(partial(_holding, texts, pattern), parts)))
    matches = np.zeros(len(data.texts), dtype=bool)
    matches[rows] = True
    return matches


def _holding(texts: pa.Array, pattern: str, rows: Array) -> Array:
    return rows[np.asarray(pc.match_substring_regex(texts.take(rows), pattern, ignore_case=True))]


@storable(_INDEX)
def text_index(data: TopicData) -> Array:
    """The bytes of an SQLite database that knows which texts have each word, and not the texts."""
    assert data.texts is not None
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(
            "CREATE VIRTUAL TABLE words USING fts5(text, content='', detail=none, columnsize=0, "
            "tokenize=\"unicode61 remove_diacritics 0 tokenchars '_'\")"
        )
        index.execute("INSERT INTO words(words, rank) VALUES ('hashsize', 33554432)")
        for part in chunks(len(data.texts), 100):
            rows = enumerate(data.texts.iloc[part].tolist(), part.start)
            index.executemany("INSERT INTO words(rowid, text) VALUES (?, ?)", rows)
        index.commit()
        return np.frombuffer(index.serialize(), dtype=np.uint8)


@invariant
def _opened_index(data: TopicData) -> tuple[sqlite3.Connection, threading.Lock]:
    index = sqlite3.connect(":memory:", check_same_thread=False)
    index.deserialize(text_index(data).data)
    return index, threading.Lock()


def _candidates(data: TopicData, query: str) -> tuple[Array, bool]:
    """The rows with the query's plain words, if a bundle has an index; and whether those are all
    that it asks for."""
    assert data.texts is not None
    parts = [word for word in re.split(r'[\s"“”]+', query) if word]
    words = [word for word in parts if _INDEXED.fullmatch(word) and not _UNSPACED.search(word)]
    if not words or _INDEX not in data.original.memo.get(READY, {}):
        return np.arange(len(data.texts)), False
    wanted = " ".join(f'"{word.rstrip("*")}"' + "*" * word.endswith("*") for word in words)
    index, lock = _opened_index(data.original)
    with lock:
        sql = "SELECT group_concat(rowid) FROM words WHERE words MATCH ?"
        (rows,) = index.execute(sql, [wanted]).fetchone()
    is_exact = words == parts and query.isascii() and '"' not in query
    return np.fromstring(rows or "", dtype=np.int64, sep=","), is_exact


def match_spans(text: str, query: str) -> list[tuple[int, int]]:
    """Where the query's words and phrases stand in one text."""
    pattern = "|".join(_patterns(query, _PYTHON))
    return [match.span() for match in re.finditer(pattern, text, re.IGNORECASE) if match[0]]
