"""From a model, live or saved, to ``TopicData``."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from twcore import registry
from twcore.adapter import Reading
from twcore.analysis import maps
from twcore.api.joining import Documents, join
from twcore.api.saving import with_stored_names
from twcore.errors import TopicloomWarning
from twcore.schema import TopicData
from twcore.storage import bundle, model_files
from twcore.storage.records import describe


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
) -> TopicData:
    """Read a model and pair it with its documents. The model is neither fitted nor changed.

    model: a live object, or the path of a saved model or of a bundle.
    corpus: texts, a DataFrame or a file's path. ``text``, ``id`` and ``time`` name its columns;
        the other columns become metadata.
    embeddings: a (documents, any) array or the path of a ``.npy`` file.
    tokens, counts: each document's tokens, or a (documents, terms) matrix of raw counts, for
        when the model does not hold its own preprocessing.
    trust: unpickle a saved model in the ordinary way, which runs whatever code it names.
    """
    reading = _read(model, trust)
    documents = Documents(corpus, text, id, time, embeddings, tokens, counts)
    return finish(join(reading, documents), title)


def finish(data: TopicData, title: str | None) -> TopicData:
    for message in data.warnings:
        warnings.warn(message, TopicloomWarning, stacklevel=3)
    return with_stored_names(data if title is None else replace(data, title=title))


def _read(model: Any, trust: bool) -> Reading:
    if isinstance(model, TopicData):
        return Reading(model)
    if not isinstance(model, str | os.PathLike):
        return registry.read(model, describe(model))
    path = Path(model)
    if bundle.is_bundle(path):
        return Reading(bundle.read(path))
    content = model_files.read_model(path, trust)
    reading = registry.read(content, f"{describe(content)} in {path.name}")
    return replace(reading, data=replace(reading.data, title=path.stem))


def with_maps(data: TopicData, progress: Callable[[str], None] | None = None) -> TopicData:
    """The same model with every UMAP map made, so that a bundle of it opens with them."""
    from twcore.analysis.umap_layout import umap_layout

    layouts, missing = dict(data.maps), maps.missing_maps(data)
    for number, name in enumerate(missing, start=1):
        if progress is not None:
            progress(f"Map {number} of {len(missing)}: {name}")
        layouts[name] = umap_layout(maps.map_input(data, name))
    return data.overlay(maps=layouts)
