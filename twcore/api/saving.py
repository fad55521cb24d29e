"""Bundles, and the annotations that go with them."""

from __future__ import annotations

import os
from pathlib import Path

from twcore.analysis.ahead import ready
from twcore.annotations import merged
from twcore.errors import TopicloomError, UnreadableFileError
from twcore.schema import Annotations, TopicData
from twcore.storage import bundle, local_store
from twcore.storage.files import replacing


def load(path: str | os.PathLike[str]) -> TopicData:
    """Open a bundle, with any annotations that were made on this computer since."""
    return with_stored_annotations(bundle.read(Path(path)))


def save(data: TopicData, path: str | os.PathLike[str], *, force: bool = False) -> None:
    """Write a bundle. It appears whole or not at all.

    Saving over a bundle of the same model keeps that bundle's annotations; any other file is
    replaced only with ``force``.
    """
    kept = _annotations_to_keep(Path(path), data.fingerprint, force)
    data = with_stored_annotations(data.overlay(annotations=merged(data.annotations, kept)))
    with replacing(Path(path)) as file:
        bundle.write(data, file, ready(data))


def with_stored_annotations(data: TopicData) -> TopicData:
    stored = local_store.read_annotations(data.fingerprint)
    return data.overlay(annotations=merged(data.annotations, stored))


def _annotations_to_keep(path: Path, fingerprint: str, force: bool) -> Annotations:
    if not path.exists():
        return Annotations()
    try:
        model, kept = bundle.read_annotations(path)
        if model == fingerprint:
            return kept
        obstacle = "holds another model"
    except UnreadableFileError:
        obstacle = "is not a bundle that this Topicloom can read"
    if not force:
        raise TopicloomError(
            f"{path} exists and {obstacle}. Choose another name, or replace it with --force "
            "(force=True in Python)."
        )
    return Annotations()
