"""The ``.loom`` bundle: a zip of JSON, NumPy arrays and Parquet. See ``docs/bundle.md``."""

from __future__ import annotations

import dataclasses
import io
import json
import mmap
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa

from twcore.annotations import from_json, to_json
from twcore.errors import TopicloomError, UnreadableFileError
from twcore.schema import (
    Annotations,
    Kind,
    TopicData,
)
from twcore.schema.memo import READY
from twcore.schema.parts import BundleMap
from twcore.storage.bundle_parts import Reader, Writer
from twcore.storage.file_sets import open_zip

FORMAT = "topicloom-bundle"
VERSION = 2
SUFFIX = ".loom"
_MANIFEST, _ANNOTATIONS = "manifest.json", "annotations.json"
# Annotations have a file of their own, merges are among them, and a live model is code.
_UNLISTED = ("annotations", "merging", "live")


def is_bundle(path: Path) -> bool:
    """By content, or by name for a file that is too damaged to tell."""
    try:
        with zipfile.ZipFile(path) as archive:
            return {_MANIFEST, _ANNOTATIONS} <= set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return path.suffix.lower() == SUFFIX


def write(data: TopicData, file: BinaryIO, ready: Mapping[str, Any] | None = None) -> None:
    """``ready`` are results that would take long to compute on opening; see ``storable``."""
    data = data.original
    with zipfile.ZipFile(file, "w") as archive:
        writer = Writer(archive)
        names = [field.name for field in dataclasses.fields(data) if field.init]
        parts = {n: writer.encode(getattr(data, n), n) for n in names if n not in _UNLISTED}
        manifest = {"format": FORMAT, "version": VERSION, "model": data.fingerprint, "parts": parts}
        manifest[READY] = writer.encode(ready or {}, READY)
        texts = {
            _MANIFEST: json.dumps(manifest),
            _ANNOTATIONS: to_json(data.annotations, data.fingerprint),
        }
        for name, text in texts.items():
            with writer.member(name, compress=True) as member:
                member.write(text.encode())


def read(path: Path) -> TopicData:
    with _opened(_existing(path), path.name) as (archive, manifest):
        reader = Reader(archive, _mapped(archive))
        data = _data(reader, manifest)
        data.memo[READY] = reader.decode(manifest.get(READY, {"mapping": {}}))
        if reader.mapped is not None:  # checking the matrices has brought them into memory
            reader.mapped.madvise(mmap.MADV_DONTNEED)
        pa.default_memory_pool().release_unused()
        return data


def _mapped(archive: zipfile.ZipFile) -> BundleMap | None:
    """Not on Windows, where a mapped bundle could not be saved over."""
    assert archive.fp is not None
    return None if os.name == "nt" else BundleMap(archive.fp.fileno(), 0, access=mmap.ACCESS_COPY)


def read_content(content: bytes, name: str, limit: int) -> TopicData:
    """A stranger's bundle: all of it is checked, and no result in it is believed."""
    open_zip(name, content, limit)  # which refuses what would unpack past the limit
    with _opened(io.BytesIO(content), name) as (archive, manifest):
        return _data(Reader(archive, None), manifest)


def read_annotations(path: Path) -> tuple[str, Annotations]:
    """The fingerprint of the bundle's model and its annotations, without reading the rest."""
    with _opened(_existing(path), path.name) as (archive, manifest):
        model = manifest["model"]
        return model, from_json(archive.read(_ANNOTATIONS), model)


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise UnreadableFileError(f"There is no file {path}.")
    return path


def _data(reader: Reader, manifest: dict[str, Any]) -> TopicData:
    parts = reader.decode({"mapping": manifest["parts"]})
    for name in ("term_kind", "document_kind"):
        parts[name] = Kind(parts[name])
    saved = from_json(reader.archive.read(_ANNOTATIONS), manifest["model"])
    return TopicData(**parts, annotations=saved, merging=None, live=None)


@contextmanager
def _opened(file: Path | BinaryIO, name: str) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    try:
        with zipfile.ZipFile(file) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["format"] != FORMAT:
                raise ValueError("another format")
            if manifest["version"] > VERSION:
                raise UnreadableFileError(f"{name} is from a newer Topicloom; upgrade it.")
            yield archive, manifest
    except (TopicloomError, MemoryError):
        raise
    except Exception as error:  # a damaged archive can fail in any of four libraries
        raise UnreadableFileError(
            f"{name} is not a Topicloom bundle, or is damaged ({str(error)[:120]}). "
            "`topicloom prepare` makes a bundle from a model."
        ) from error
