"""A model's parts as JSON, with their arrays and tables as members of a zip."""

from __future__ import annotations

import dataclasses
import io
import struct
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from twcore.schema import (
    Array,
    ClassWeighting,
    Corpus,
    Hierarchy,
    Inference,
    Subtopics,
    TimeSlices,
    Tokenizer,
)
from twcore.schema.parts import BundleMap
from twcore.storage.records import compressed_matrix

_RECORDS = {
    cls.__name__: cls
    for cls in (ClassWeighting, Corpus, Hierarchy, Inference, Subtopics, TimeSlices, Tokenizer)
}
_SPARSE_PIECES = ("data", "indices", "indptr")
# A larger part is not compressed, so that it can be used without being read into memory.
_SMALL_BYTES = 16 * 2**20
_ALIGNMENT, _HEADER_BYTES, _ZIP64_BYTES, _PADDING_FIELD = 64, 30, 20, 0xD935


class Writer:
    """Turns a part into JSON, moving its arrays and tables into members of the archive."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive

    def member(self, name: str, compress: bool) -> Any:
        entry = zipfile.ZipInfo(name)  # with no date, so equal data give equal bytes
        entry.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        entry.external_attr = 0o644 << 16
        if not compress:
            header = self.archive.start_dir + _HEADER_BYTES + len(name) + _ZIP64_BYTES + 4
            padding = -header % _ALIGNMENT
            entry.extra = struct.pack("<HH", _PADDING_FIELD, padding) + bytes(padding)
        return self.archive.open(entry, "w", force_zip64=True)

    def encode(self, value: Any, name: str) -> Any:
        if isinstance(value, np.ndarray):
            return {"array": self._array(value, name)}
        if sparse.issparse(value):
            members = {p: self._array(getattr(value, p), f"{name}/{p}") for p in _SPARSE_PIECES}
            return {"sparse": members, "shape": list(map(int, value.shape))}
        if isinstance(value, pd.Series) and value.nbytes >= _SMALL_BYTES:
            return {"texts": self._texts(value, name)}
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
        with self.member(f"{name}.npy", array.nbytes < _SMALL_BYTES) as member:
            np.lib.format.write_array(member, array, allow_pickle=False)
        return f"{name}.npy"

    def _texts(self, texts: pd.Series, name: str) -> str:
        """In one piece, since Arrow joins all pieces to take a few rows from them."""
        table = pa.table({"value": pa.array(texts, pa.large_string())}).combine_chunks()
        with (
            self.member(f"{name}.arrow", False) as member,
            pa.ipc.new_file(member, table.schema) as file,
        ):
            file.write_table(table)
        return f"{name}.arrow"

    def _table(self, frame: pd.DataFrame, name: str) -> str:
        table, buffer = pa.Table.from_pandas(frame, preserve_index=False), io.BytesIO()
        level = 7 if table.nbytes < _SMALL_BYTES else 1
        pq.write_table(
            table, buffer, compression="zstd", compression_level=level, row_group_size=50_000
        )
        with self.member(f"{name}.parquet", compress=False) as member:
            member.write(buffer.getbuffer())
        return f"{name}.parquet"


class Reader:
    """With ``mapped``, the archive's own bytes, large members are views of those."""

    def __init__(self, archive: zipfile.ZipFile, mapped: BundleMap | None) -> None:
        self.archive, self.mapped = archive, mapped

    def decode(self, value: Any) -> Any:
        match value:
            case str() | int() | float() | None:
                return value
            case list():
                return tuple(map(self.decode, value))
            case {"set": members}:
                return frozenset(members)
            case {"array": name}:
                return self._array(name)
            case {"sparse": members, "shape": shape}:
                values, indices, pointers = (self._array(members[p]) for p in _SPARSE_PIECES)
                return compressed_matrix(values, indices, pointers, shape, copy=False)
            case {"column": name}:
                return self._table(name)["value"].rename(None)
            case {"texts": name}:
                return self._texts(name)
            case {"table": name}:
                return self._table(name)
            case {"record": kind, "fields": fields}:
                return _RECORDS[kind](**self.decode({"mapping": fields}))
            case {"mapping": entries}:
                return {key: self.decode(part) for key, part in entries.items()}
        raise ValueError("a part of an unknown kind")

    def _in_place(self, name: str) -> memoryview | None:
        entry = self.archive.getinfo(name)
        if self.mapped is None or entry.compress_type != zipfile.ZIP_STORED:
            return None
        lengths = struct.unpack_from("<HH", self.mapped, entry.header_offset + _HEADER_BYTES - 4)
        start = entry.header_offset + _HEADER_BYTES + sum(lengths)
        return (
            None if start % _ALIGNMENT else memoryview(self.mapped)[start : start + entry.file_size]
        )

    def _array(self, name: str) -> Array:
        with self.archive.open(name) as member:
            if (content := self._in_place(name)) is None:
                return np.lib.format.read_array(member, allow_pickle=False)
            np.lib.format.read_magic(member)
            shape, is_fortran, dtype = np.lib.format.read_array_header_1_0(member)
            values = np.frombuffer(content, dtype, offset=member.tell())
            return values.reshape(shape, order="F" if is_fortran else "C")

    def _table(self, name: str) -> pd.DataFrame:
        return pq.ParquetFile(pa.BufferReader(self.archive.read(name))).read().to_pandas()

    def _texts(self, name: str) -> pd.Series:
        content = self._in_place(name)
        column = pa.ipc.open_file(pa.py_buffer(content or self.archive.read(name))).read_all()[0]
        column.validate(full=content is None)
        return pd.Series(pd.array(column, dtype="str"), copy=False)
