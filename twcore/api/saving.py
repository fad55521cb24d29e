"""Bundles, and the names that go with them."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from twcore.annotations import merged, renamed
from twcore.errors import TopicloomError, UnreadableFileError
from twcore.schema import Annotations, TopicData
from twcore.storage import bundle, local_store
from twcore.storage.files import replacing


def load(path: str | os.PathLike[str]) -> TopicData:
    """Open a bundle, with any names that were given to its topics on this computer since."""
    return with_stored_names(bundle.read(Path(path)))


def save(data: TopicData, path: str | os.PathLike[str], *, force: bool = False) -> None:
    """Write a bundle. It appears whole or not at all.

    Saving over a bundle of the same model keeps that bundle's names; any other file is replaced
    only with ``force``.
    """
    kept = names_to_keep(Path(path), data.fingerprint, force)
    data = with_stored_names(data.overlay(annotations=merged(data.annotations, kept)))
    with replacing(Path(path)) as file:
        bundle.write(data, file)


def rename(data: TopicData, names: Mapping[int, str]) -> TopicData:
    """The same model with these names, by topic id. An empty name restores the default."""
    return data.overlay(annotations=renamed(data, names))


def with_stored_names(data: TopicData) -> TopicData:
    stored = local_store.read_annotations(data.fingerprint)
    return data.overlay(annotations=merged(data.annotations, stored))


def names_to_keep(path: Path, fingerprint: str, force: bool) -> Annotations:
    if not path.exists():
        return Annotations()
    try:
        model, names = bundle.read_annotations(path)
        if model == fingerprint:
            return names
        obstacle = "holds another model"
    except UnreadableFileError:
        obstacle = "is not a bundle that this Topicloom can read"
    if not force:
        raise TopicloomError(
            f"{path} exists and {obstacle}. Choose another name, or replace it with --force "
            "(force=True in Python)."
        )
    return Annotations()
