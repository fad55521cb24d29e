"""The ``.loom`` bundle: a zip of JSON, NumPy arrays and Parquet. See ``docs/bundle.md``."""

from __future__ import annotations

import dataclasses
import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from twcore.annotations import from_json, to_json
from twcore.errors import TopicloomError, UnreadableFileError
from twcore.schema import (
    Annotations,
    Array,
    ClassWeighting,
    Corpus,
    Hierarchy,
    Inference,
    Kind,
    Subtopics,
    TimeSlices,
    Tokenizer,
    TopicData,
)
from twcore.storage.file_sets import open_zip
from twcore.storage.records import compressed_matrix

FORMAT = "topicloom-bundle"
VERSION = 2
SUFFIX = ".loom"
_MANIFEST, _ANNOTATIONS = "manifest.json", "annotations.json"
_RECORDS = {
    cls.__name__: cls
    for cls in (ClassWeighting, Corpus, Hierarchy, Inference, Subtopics, TimeSlices, Tokenizer)
}
# Annotations have a file of their own, merges are among them, and a live model is code.
_UNLISTED = ("annotations", "merging", "live")
_SPARSE_PIECES = ("data", "indices", "indptr")
# Compressing a large part hard takes far longer than it saves.
_COMPRESS_BELOW_BYTES = 16 * 2**20


def is_bundle(path: Path) -> bool:
    """By content, or by name for a file that is too damaged to tell."""
    try:
        with zipfile.ZipFile(path) as archive:
            return {_MANIFEST, _ANNOTATIONS} <= set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return path.suffix.lower() == SUFFIX


def write(data: TopicData, file: BinaryIO) -> None:
    data = data.original
    with zipfile.ZipFile(file, "w") as archive:
        writer = _Writer(archive)
        names = [field.name for field in dataclasses.fields(data) if field.init]
        parts = {n: writer.encode(getattr(data, n), n) for n in names if n not in _UNLISTED}
        manifest = {"format": FORMAT, "version": VERSION, "model": data.fingerprint, "parts": parts}
        texts = {
            _MANIFEST: json.dumps(manifest),
            _ANNOTATIONS: to_json(data.annotations, data.fingerprint),
        }
        for name, text in texts.items():
            with writer.member(name, compress=True) as member:
                member.write(text.encode())


def read(path: Path) -> TopicData:
    with _opened(_existing(path), path.name) as opened:
        return _data(*opened)


def read_content(content: bytes, name: str, limit: int) -> TopicData:
    open_zip(name, content, limit)  # which refuses what would unpack past the limit
    with _opened(io.BytesIO(content), name) as opened:
        return _data(*opened)


def read_annotations(path: Path) -> tuple[str, Annotations]:
    """The fingerprint of the bundle's model and its annotations, without reading the rest."""
    with _opened(_existing(path), path.name) as (archive, manifest):
        model = manifest["model"]
        return model, from_json(archive.read(_ANNOTATIONS), model)


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise UnreadableFileError(f"There is no file {path}.")
    return path


def _data(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> TopicData:
    parts = {name: _decode(archive, value) for name, value in manifest["parts"].items()}
    for name in ("term_kind", "document_kind"):
        parts[name] = Kind(parts[name])
    saved = from_json(archive.read(_ANNOTATIONS), manifest["model"])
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


class _Writer:
    """Turns a part into JSON, moving its arrays and tables into members of the archive."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive

    def member(self, name: str, compress: bool) -> Any:
        entry = zipfile.ZipInfo(name)  # with no date, so equal data give equal bytes
        entry.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        entry.external_attr = 0o644 << 16
        return self.archive.open(entry, "w", force_zip64=True)

    def encode(self, value: Any, name: str) -> Any:
        if isinstance(value, np.ndarray):
            return {"array": self._array(value, name)}
        if sparse.issparse(value):
            members = {p: self._array(getattr(value, p), f"{name}/{p}") for p in _SPARSE_PIECES}
            return {"sparse": members, "shape": list(map(int, value.shape))}
        if isinstance(value, pd.Series):
            return {"column": self._table(value.to_frame("value"), name)}
        if isinstance(value, pd.DataFrame):
            return {"table": self._table(value, name)}
        if type(value) in _RECORDS.values():
            keys = (field.name for field in dataclasses.fields(value))
            fields = {key: self.encode(getattr(value, key), f"{name}/{key}") for key in keys}
            return {"record": type(value).__name__, "fields": fields}
        if isinstance(value, frozenset):
            return {"set": sorted(value)}
        if isinstance(value, Mapping):  # keys may be users' text, so members are numbered
            entries = enumerate(value.items())
            return {"mapping": {k: self.encode(v, f"{name}/{i}") for i, (k, v) in entries}}
        return value.item() if isinstance(value, np.generic) else value

    def _array(self, array: Array, name: str) -> str:
        with self.member(f"{name}.npy", array.nbytes < _COMPRESS_BELOW_BYTES) as member:
            np.lib.format.write_array(member, array, allow_pickle=False)
        return f"{name}.npy"

    def _table(self, frame: pd.DataFrame, name: str) -> str:
        table, buffer = pa.Table.from_pandas(frame, preserve_index=False), io.BytesIO()
        level = 7 if table.nbytes < _COMPRESS_BELOW_BYTES else 1
        pq.write_table(
            table, buffer, compression="zstd", compression_level=level, row_group_size=50_000
        )
        with self.member(f"{name}.parquet", compress=False) as member:
            member.write(buffer.getbuffer())
        return f"{name}.parquet"


def _decode(archive: zipfile.ZipFile, value: Any) -> Any:
    def array(name: str) -> Array:
        with archive.open(name) as member:
            return np.lib.format.read_array(member, allow_pickle=False)

    def table(name: str) -> pd.DataFrame:
        return pq.ParquetFile(pa.BufferReader(archive.read(name))).read().to_pandas()

    def each(parts: dict[str, Any]) -> dict[str, Any]:
        return {key: _decode(archive, part) for key, part in parts.items()}

    match value:
        case str() | int() | float() | None:
            return value
        case list():
            return tuple(_decode(archive, item) for item in value)
        case {"set": members}:
            return frozenset(members)
        case {"array": name}:
            return array(name)
        case {"sparse": members, "shape": shape}:
            values, indices, pointers = (array(members[piece]) for piece in _SPARSE_PIECES)
            return compressed_matrix(values, indices, pointers, shape)
        case {"column": name}:
            return table(name)["value"].rename(None)
        case {"table": name}:
            return table(name)
        case {"record": kind, "fields": fields}:
            return _RECORDS[kind](**each(fields))
        case {"mapping": entries}:
            return each(entries)
    raise ValueError("a part of an unknown kind")
