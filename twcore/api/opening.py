"""From whatever names a model (an object, a file, a folder, a zip) to its ``TopicData``."""

from __future__ import annotations

import io
import os
import pickle
from dataclasses import replace
from pathlib import Path
from typing import Any

from twcore import registry
from twcore.errors import UnreadableFileError
from twcore.schema import TopicData
from twcore.storage import bundle, file_sets
from twcore.storage.file_sets import FileSet
from twcore.storage.records import describe, members

_MOST_MEMBERS = 50


def open_model(model: Any, trust: bool = False) -> TopicData:
    if isinstance(model, TopicData):
        return model
    if isinstance(model, str | os.PathLike):
        if bundle.is_bundle(Path(model)):
            return bundle.read(Path(model))
        model = file_sets.from_path(Path(model))
    if not isinstance(model, FileSet):
        return _read(model, describe(model))
    if model.main is not None and model.main.lower().endswith(bundle.SUFFIX):
        return bundle.read_content(model[model.main], model.main, model.limit)
    content = registry.open_files(model, trust)
    content = _pickled(model, trust) if content is None else content
    data = _read(content, f"{describe(content)} in {model.main or model.title}")
    return replace(data, title=model.title)


def _read(model: Any, description: str) -> TopicData:
    """A model may have been saved in a list or a dict, beside results of its own."""
    return registry.read([model, *members(model)[:_MOST_MEMBERS]], description)


def _pickled(files: FileSet, trust: bool) -> Any:
    """One file's object, or a list of those in several, such as a vectorizer's and a model's."""
    if files.main is not None:
        names = [files.main]
    else:
        # Every pickle since Python 3 starts with its protocol.
        names = [n for n, start in files.beginnings.items() if start.startswith(pickle.PROTO)]
    if not names:
        raise UnreadableFileError(
            f"Found no model among {', '.join(list(files)[:8])}. docs/models.md lists the files "
            "that each library saves."
        )
    objects = [_unpickled(files, name) if trust else files.pickled(name) for name in names]
    return objects[0] if len(objects) == 1 else objects


def _unpickled(files: FileSet, name: str) -> Any:
    import joblib

    try:
        return joblib.load(io.BytesIO(files[name]))
    except Exception as error:  # the file's own code runs here, and can raise anything
        raise UnreadableFileError(
            f"Unpickling {name} failed ({type(error).__name__}: {error}). Without --trust, a "
            "model opens even if its library or its author's code is not installed."
        ) from error
