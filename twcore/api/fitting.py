"""From a corpus to fitted models."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, overload

import numpy as np

from twcore import settings
from twcore.analysis import pairing
from twcore.api.preparing import finish
from twcore.errors import TopicloomError
from twcore.schema import Corpus, TopicData
from twcore.storage import bundle
from twcore.storage.corpus import read_corpus

Progress = Callable[[str], object]


@overload
def fit(corpus: Any, topics: int = 20, *, seed: int = 0, **options: Any) -> TopicData: ...
@overload
def fit(corpus: Any, topics: Any = 20, *, seed: Any = 0, **options: Any) -> list[TopicData]: ...
def fit(
    corpus: Any, topics: Any = 20, *, seed: Any = 0, **options: Any
) -> TopicData | list[TopicData]:
    """Fit a model. With a list for ``topics`` or ``seed``, a list of models, one for each pair.

    corpus: texts, a DataFrame, the path of a table or of a folder of documents, or an open model.
    options: ``text``, ``id``, ``time`` and ``title`` as for ``prepare``; ``progress``, a function
        that is told each stage; and the settings in ``docs/fitting.md``, such as ``model="lda"``.
    """
    models = list(fit_each(corpus, np.atleast_1d(topics), np.atleast_1d(seed), **options))
    return models if np.ndim(topics) or np.ndim(seed) else models[0]


def fit_each(
    corpus: Any,
    topics: Iterable[int],
    seeds: Iterable[int],
    *,
    text: str | None = None,
    id: str | None = None,
    time: str | None = None,
    title: str | None = None,
    progress: Progress = lambda _stage: None,
    **options: Any,
) -> Iterator[TopicData]:
    from twcore.fitting import preparation, runs

    preparing, method = settings.split(options)
    source = Path(corpus).resolve().name if isinstance(corpus, str | os.PathLike) else None
    if source is not None and bundle.is_bundle(Path(corpus)):
        corpus = bundle.read(Path(corpus))
    credit = corpus.credit if isinstance(corpus, TopicData) else ""
    progress("Reading the corpus")
    if isinstance(corpus, TopicData):
        if text or id or time:
            raise TopicloomError("A bundle's columns are settled; leave out text, id and time.")
        corpus = corpus.corpus or Corpus.numbered(0)
    documents = corpus if isinstance(corpus, Corpus) else read_corpus(corpus, text, id, time)
    progress("Preparing the texts")
    prepared = preparation.prepare(documents, preparing)
    counts, chosen = (list(dict.fromkeys(map(int, values))) for values in (topics, seeds))
    for data in runs.fitted(prepared, method, counts, chosen, progress):
        recipe = {**(data.recipe or {}), "corpus": source, "text": text, "id": id, "time": time}
        name = f"{title or Path(source or 'Corpus').stem}, {method.model} {recipe['topics']}"
        name += f", seed {recipe['seed']}" * bool(recipe["seed"] or len(chosen) > 1)
        doubts = tuple(pairing.check_ids(data))
        yield finish(replace(data, recipe=recipe, credit=credit, warnings=doubts), name)
