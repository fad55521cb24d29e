"""From a model, live or saved, to ``TopicData``."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from twcore.analysis import maps
from twcore.analysis.topics import distances
from twcore.api.joining import Documents, join
from twcore.api.opening import open_model
from twcore.api.saving import with_stored_annotations
from twcore.errors import TopicloomWarning
from twcore.schema import TopicData


def prepare(
    model: Any,
    corpus: Any = None,
    *,
    text: str | None = None,
    id: str | None = None,
    time: str | None = None,
    embeddings: Any = None,
    tokens: Iterable[Sequence[str]] | None = None,
    counts: Any = None,
    trust: bool = False,
    title: str | None = None,
    progress: Callable[[str], object] = lambda _stage: None,
) -> TopicData:
    """Read a model and pair it with its documents. The model is neither fitted nor changed.

    model: a live object, or the path of a bundle or a saved model (a file, a folder or a zip).
    corpus: texts, a DataFrame, or the path of a table or of a folder of documents. ``text``,
        ``id`` and ``time`` name its columns; the other columns become metadata.
    embeddings: a (documents, any) array or the path of a ``.npy`` file.
    tokens, counts: each document's tokens, or its counts as a (documents, terms) matrix or as
        Gensim's bags of words, for when the model does not hold its own preprocessing.
    trust: unpickle a saved model in the ordinary way, which runs whatever code it names.
    """
    documents = Documents(corpus, text, id, time, embeddings, tokens, counts, progress=progress)
    return finish(join(open_model(model, trust), documents), title)


def finish(data: TopicData, title: str | None) -> TopicData:
    for message in data.warnings:
        warnings.warn(message, TopicloomWarning, stacklevel=3)
    return with_stored_annotations(data if title is None else replace(data, title=title))


def with_maps(data: TopicData, progress: Callable[[str], None] | None = None) -> TopicData:
    """The same model with every UMAP map made, so that a bundle of it opens with them."""
    from twcore.analysis.umap_layout import umap_layout

    data = data.original
    layouts, missing = dict(data.maps), maps.missing_maps(data)
    for number, name in enumerate(missing, start=1):
        if progress is not None:
            progress(f"Map {number} of {len(missing)}: {name}")
        layouts[name] = umap_layout(maps.map_input(data, name))
    mapped = replace(data, maps=layouts, topic_distances=distances(data))
    mapped.memo.update(data.memo)  # it is the same model and corpus
    return mapped
