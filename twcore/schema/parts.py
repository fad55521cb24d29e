"""The plain records that ``TopicData`` is made of."""

from __future__ import annotations

import functools
import mmap
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # a NumPy array (possibly memory-mapped) or a SciPy CSR array

# Stands in ``assignments`` for "no topic". It cannot be -1, which is a real id in BERTopic.
UNASSIGNED = -(2**31)
# What a tokenizer that is ``ascii_only`` deletes.
NOT_PLAIN = re.compile(r"[^A-Za-z0-9 \n\t]+")


def dense(matrix: Matrix) -> Array:
    """The matrix as a float64 NumPy array, copied only if it has to be."""
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, dtype=np.float64)


def stored_values(matrix: Matrix) -> Array:
    """Every value of a dense matrix, or those that a sparse one holds."""
    return np.asarray(matrix.data if sparse.issparse(matrix) else matrix)


class BundleMap(mmap.mmap):
    """A bundle on disk, whose large arrays are used where they lie."""


class Kind(StrEnum):
    """What the numbers in a matrix are."""

    PROBABILITIES = "probabilities"  # a row sums to at most 1; the rest belongs to no topic
    WEIGHTS = "weights"  # non-negative on any scale: counts, pseudo-counts, similarities
    FACTORS = "factors"  # W of a factorisation W·H, whose columns share their scale with H's rows
    SCORES = "scores"  # signed


@dataclass(frozen=True, eq=False)
class Corpus:
    """The documents, in the order of the model's rows. Ids are text, kept as typed."""

    ids: pd.Series
    texts: pd.Series | None = None
    metadata: pd.DataFrame = field(default_factory=pd.DataFrame)
    time_column: str | None = None
    has_own_ids: bool = True  # false if ``ids`` only number the rows

    def __len__(self) -> int:
        return len(self.ids)

    @classmethod
    def numbered(cls, size: int, **parts: Any) -> Corpus:
        """A corpus whose ids are its row numbers, from 0."""
        return cls(pd.Series(np.arange(size)).astype("str"), has_own_ids=False, **parts)

    @classmethod
    def of_row_labels(cls, labels: Sequence[Any]) -> Corpus | None:
        """A model file's row labels as ids; None if they only count the rows, or repeat."""
        ids = pd.Series([str(label) for label in labels], dtype="str")
        numbers = pd.to_numeric(ids, errors="coerce").to_numpy()
        only_counts = not len(ids) or (numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())
        return None if only_counts or not ids.is_unique else cls(ids)

    def take(self, rows: Array) -> Corpus:
        def pick(part: Any) -> Any:
            return part.iloc[rows].reset_index(drop=True)

        texts = None if self.texts is None else pick(self.texts)
        metadata = pick(self.metadata) if len(self.metadata.columns) else self.metadata
        return Corpus(pick(self.ids), texts, metadata, self.time_column, self.has_own_ids)


@dataclass(frozen=True)
class Tokenizer:
    """How a text becomes terms, as settings and never as code."""

    pattern: str = r"(?u)\b\w\w+\b"
    lowercase: bool = True
    dotless_i: bool = False  # as in Turkish, where I is the capital of ı, and İ that of i
    strip_accents: str | None = None  # "ascii" or "unicode"
    stop_words: frozenset[str] = frozenset()  # dropped before phrases are formed
    ngram_range: tuple[int, int] = (1, 1)
    joiner: str = " "
    forms: tuple[tuple[str, str], ...] = ()  # a word, and the stem or lemma that it counts as
    merges_phrases: bool = False  # a known phrase replaces its words, as in Gensim
    ascii_only: bool = False  # all but ASCII letters, digits and spaces is first deleted
    is_untrusted: bool = False  # the pattern is a stranger's, and runs under a time limit
    exact: bool = True  # false if this only stands in for the model's own preprocessing
    lost: str = ""  # the part of the model that was code, such as "tokenizer"

    def cased(self, text: str) -> str:
        if self.lowercase and self.dotless_i:
            text = text.replace("I", "ı").replace("İ", "i")
        return text.lower() if self.lowercase else text

    @functools.cached_property
    def form_of(self) -> dict[str, str]:
        return dict(self.forms)


@dataclass(frozen=True, eq=False)
class Inference:
    """What the named adapter needs to find the topics of a new text."""

    adapter: str
    settings: Mapping[str, Any] = field(default_factory=dict)  # JSON values only
    arrays: Mapping[str, Array] = field(default_factory=dict)
    takes_weights: bool = False  # the model may have been fitted on weights such as TF-IDF


@dataclass(frozen=True, eq=False)
class Batch:
    """New documents, in each form that a model may want them."""

    texts: Sequence[str] | None
    counts: Matrix
    embeddings: Array | None = None


@dataclass(frozen=True, eq=False)
class LiveModel:
    """What only a running model can do. A bundle leaves this out."""

    count: Callable[[Sequence[str]], Matrix] | None = None  # texts to (D, V) raw counts
    infer: Callable[[Batch], Array] | None = None  # to (D, K)
    kind: Kind | None = None  # of what ``infer`` returns, if that is not ``document_kind``
    assign: Callable[[str], int] | None = None  # a text to a clustering model's topic id
    # Fields of the data to replace once the counts of a whole corpus are known.
    calibrate: Callable[[Matrix], dict[str, Any]] | None = None


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """A tree whose first K nodes are the topics, in row order. A root's parent is -1."""

    parents: Array  # (N,) with N >= K
    heights: Array | None = None  # (N,)


@dataclass(frozen=True, eq=False)
class Subtopics:
    """The model's own divisions of its topics. Node K + i is the i-th; parents come first."""

    names: tuple[str, ...]  # such as "3.1"
    parents: Array  # (S,) a topic's row, or an earlier node
    fractions: Array  # (S,) of the weight of all that parent's children
    words: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, eq=False)
class TimeSlices:
    """The periods of a model that is dynamic itself."""

    topic_term: Array  # (T, K, V)
    importance: Array | None = None  # (T, K)
    edges: Array | None = None  # (T + 1,) datetime64; Gensim's periods have no dates
    document_slices: Array | None = None  # (D,)


@dataclass(frozen=True, eq=False)
class ClassWeighting:
    """A model whose topics are class-based TF-IDF: how it weighs the counts of any class."""

    idf: Array  # (V,)
    is_rooted: bool = False  # the square root of each frequency is taken


@dataclass(frozen=True)
class Filter:
    """The documents whose metadata ``column`` holds one of ``groups``, and that pass ``also``."""

    column: str
    groups: tuple[str, ...]
    also: Filter | None = None

    def __post_init__(self) -> None:
        groups: Any = self.groups
        chosen = [groups] if isinstance(groups, str) else groups
        object.__setattr__(self, "groups", tuple(str(group) for group in chosen))
