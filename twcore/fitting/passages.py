"""Long documents as passages, each of which remembers its source."""

from __future__ import annotations

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from twcore.fitting.languages import UNSPACED_LETTER
from twcore.schema import Corpus
from twcore.settings import SOURCE

# Two Chinese or Japanese characters make about one word.
_WORD = re.compile(rf"{UNSPACED_LETTER}{{1,2}}[。！？」]*|(?:(?!{UNSPACED_LETTER})\S)+")
_ENDS_A_SENTENCE = re.compile(r"[.!?。！？…][\"'”’»」)]*\s*$|\n\s*\n")


def split_text(text: str, words: int) -> list[str]:
    """Passages of even length, cut at the end of a sentence if one is near."""
    starts = [match.start() for match in _WORD.finditer(text)]
    count = max(1, round(len(starts) / words))
    cuts, reach = [0], words // 4
    for ideal in (len(starts) * number // count for number in range(1, count)):
        near = sorted(range(ideal - reach, ideal + reach + 1), key=lambda n: abs(n - ideal))
        ends = (n for n in near if _ENDS_A_SENTENCE.search(text[starts[n - 1] : starts[n]]))
        cuts.append(starts[next(ends, ideal)])
    return [text[start:end].strip() for start, end in pairwise([*cuts, len(text)])]


def split_corpus(corpus: Corpus, words: int) -> Corpus:
    """Ids become "report#1", and a column ``source`` holds the document's."""
    assert corpus.texts is not None
    passages = [split_text(text, words) for text in corpus.texts]
    parts = corpus.take(np.arange(len(corpus)).repeat(list(map(len, passages))))
    numbers = pd.Series([f"#{n + 1}" for texts in passages for n in range(len(texts))], dtype="str")
    source = SOURCE
    while source in corpus.metadata:
        source += " document"
    return Corpus(
        parts.ids + numbers,
        pd.Series([text for texts in passages for text in texts], dtype="str"),
        parts.metadata.assign(**{source: parts.ids}),
        corpus.time_column,
    )
