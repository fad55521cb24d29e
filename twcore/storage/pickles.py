"""Reads pickle and joblib files as data. Nothing that a file names is imported or called.

A class or function becomes a ``Reference``. Calling one gives a ``Record`` of the call, except
for the few names in ``_PLAIN_VALUES``, which our own checking functions answer.
"""

from __future__ import annotations

import bz2
import datetime
import gzip
import io
import lzma
import pickle
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from twcore.errors import TopicloomError, UnreadableFileError
from twcore.storage import pickled_arrays as arrays
from twcore.storage.pickled_arrays import expect
from twcore.storage.records import Record, Reference, attributes

MAX_UNPACKED_BYTES = 4 * 2**30
MAX_KEY_PARTS = 64
MAX_NESTED_PICKLES = 8
UNPACKING_ERRORS = (OSError, EOFError, lzma.LZMAError, zlib.error)
_JOBLIB_ARRAY = "joblib.numpy_pickle.NumpyArrayWrapper"
_RENAMED_MODULES = {
    "__builtin__": "builtins",
    "copy_reg": "copyreg",
    "numpy.core.multiarray": "numpy._core.multiarray",
    "numpy.core.numeric": "numpy._core.numeric",
}


def loads(content: bytes, name: str = "The file", limit: int = MAX_UNPACKED_BYTES) -> Any:
    """The data in a pickle or joblib file, which may be compressed."""
    try:
        return _Reader(io.BytesIO(unpacked(content, name, limit))).load()
    except TopicloomError:
        raise
    except MemoryError as error:
        raise UnreadableFileError(
            f"{name} takes more memory than there is, or is damaged."
        ) from error
    except Exception as error:  # hostile or damaged bytes can fail in any way
        if content[:1] == pickle.PROTO or _unpacker(content):
            problem = f"is damaged or cut short ({str(error)[:80] or type(error).__name__})"
        else:
            problem = (
                "is not a pickle or joblib file, which is how most models are saved. If a model "
                "is several files, give its folder; a table of texts is the corpus, not the model"
            )
        raise UnreadableFileError(f"{name} {problem}.") from error


def first_bytes(content: bytes) -> bytes:
    """Enough of the content, unpacked if it is compressed, to tell its format by."""
    try:
        read = _unpacker(content)
        return content[:512] if read is None else read(512)
    except UNPACKING_ERRORS:
        return b""


def _unpacker(content: bytes) -> Callable[[int], bytes] | None:
    stream = io.BytesIO(content)
    if content.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=stream).read
    if content.startswith(b"BZh"):
        return bz2.BZ2File(stream).read
    if content.startswith((b"\xfd7zXZ", b"\x5d\x00")):
        return lzma.LZMAFile(stream).read
    if content[:2] in (b"\x78\x01", b"\x78\x5e", b"\x78\x9c", b"\x78\xda"):
        inflater = zlib.decompressobj()
        return lambda size: inflater.decompress(inflater.unconsumed_tail or stream.read(size), size)
    return None


def unpacked(content: bytes, name: str, limit: int = MAX_UNPACKED_BYTES) -> bytes:
    """The bytes without the compression that joblib or Gensim may have put around them."""
    if content.startswith(b"\x04\x22\x4d\x18"):
        raise UnreadableFileError(f"{name} is compressed with lz4; save it with compress=3.")
    if (read := _unpacker(content)) is None:
        return content
    result = io.BytesIO()
    while piece := read(2**22):
        result.write(piece)
        if result.tell() > limit:
            raise UnreadableFileError(f"{name} unpacks to more than {limit // 2**20:,} MB.")
    return result.getvalue()


@dataclass(eq=False, slots=True)
class _Unfinished:
    """An array or dtype, which a pickle creates and remembers before it sends its content."""

    finish: Callable[[Any], Any]
    result: Any = None


class _Memo(dict[int, Any]):
    def __getitem__(self, index: int) -> Any:
        value = super().__getitem__(index)
        return value.result if type(value) is _Unfinished and value.result is not None else value


def _hashable(keys: Iterable[Any]) -> list[Any]:
    """Hashing a deeply nested tuple overflows the C stack, and a much-shared one never ends."""
    keys = list(keys)
    for key in keys:
        if type(key) is tuple:
            parts = [key]
            for part in parts:
                if type(part) is tuple:
                    parts.extend(part)
                expect(len(parts) <= MAX_KEY_PARTS, "a key that is nested too deeply")
    return keys


def _set_from(members: Any = ()) -> set[Any]:
    expect(type(members) in (list, tuple), "a bad set")
    return set(_hashable(members))


def _dict_from(content: Any = ()) -> dict[Any, Any]:
    if type(content) is dict:
        return content
    expect(type(content) in (list, tuple), "a bad dictionary")
    return dict(zip(_hashable(pair[0] for pair in content), (p[1] for p in content), strict=True))


def _datetime_from(packed: Any, _zone: Any = None) -> datetime.datetime:
    """The wall-clock time. A time zone is an object that cannot be restored, and is dropped."""
    raw = arrays.raw_bytes(packed)
    month, day, hour, minute, second = raw[2:7]
    year, microsecond = int.from_bytes(raw[:2]), int.from_bytes(raw[7:10])
    return datetime.datetime(year, month % 128, day, hour, minute, second, microsecond)


def _instance_from(cls: Any, _base: Any, content: Any) -> Record:
    expect(type(cls) is Reference, "an object without a class")
    return Record(cls.path, entries=content if type(content) is dict else {})


_PLAIN_VALUES: dict[str, Callable[..., Any]] = {
    "numpy.dtype": lambda code, *_: _Unfinished(lambda state: arrays.dtype_from(code, state)),
    "numpy._core.multiarray._reconstruct": lambda *_: _Unfinished(arrays.array_from_state),
    "numpy._core.multiarray.scalar": arrays.scalar_from,
    "numpy._core.numeric._frombuffer": arrays.array_from,
    "_codecs.encode": lambda text, _encoding: arrays.raw_bytes(text),
    "builtins.bytes": lambda: b"",
    "builtins.set": _set_from,
    "builtins.frozenset": lambda members=(): frozenset(_set_from(members)),
    "collections.Counter": _dict_from,
    "collections.defaultdict": lambda *_: {},
    "collections.OrderedDict": _dict_from,
    "copyreg._reconstructor": _instance_from,
    "datetime.datetime": _datetime_from,
}


def _call(target: Any, args: Any) -> Any:
    expect(type(args) is tuple, "a call without arguments")
    if type(target) is not Reference:
        return Record("builtins.call", (target, *args))
    build = _PLAIN_VALUES.get(target.path)
    return build(*args) if build else Record(target.path, args)


class _Reader(pickle._Unpickler):
    """The pure-Python unpickler, because joblib puts raw arrays between the opcodes.

    Every opcode that would call a method of an object on the stack is replaced.
    """

    stack: list[Any]
    pop_mark: Callable[[], list[Any]]
    read: Callable[[int], bytes]

    def __init__(self, stream: io.BytesIO, depth: int = 0) -> None:
        expect(depth <= MAX_NESTED_PICKLES, "pickles that are nested too deeply")
        super().__init__(stream, encoding="latin1")
        self.stream, self.depth, self.memo = stream, depth, _Memo()

    def find_class(self, module: str, name: str) -> Reference:
        return Reference(f"{_RENAMED_MODULES.get(module, module)}.{name}")

    def persistent_load(self, pid: Any) -> Record:
        return Record("pickle.persistent", (pid,))

    def get_extension(self, _code: int) -> None:
        raise ValueError("an extension code")

    def _instantiate(self, target: Any, args: list[Any]) -> None:
        self.stack.append(_call(target, tuple(args)))

    def _reduce(self) -> None:
        args, target = self.stack.pop(), self.stack.pop()
        self.stack.append(_call(target, args))

    def _reduce_with_keywords(self) -> None:
        self.stack.pop()
        self._reduce()

    def _build(self) -> None:
        state, target = self.stack.pop(), self.stack[-1]
        if type(target) is _Unfinished:
            self.stack[-1] = target.result = target.finish(state)
        elif type(target) is Record:
            target.state = state
            if target.path == _JOBLIB_ARRAY:
                self.stack[-1] = self._joblib_array(attributes(target))
        else:  # an OrderedDict may carry attributes, which no adapter reads
            expect(type(target) is dict, "state for a plain value")

    def _joblib_array(self, header: dict[str, Any]) -> Any:
        dtype, shape = header["dtype"], header["shape"]
        expect(isinstance(dtype, np.dtype), "an array without a type")
        if dtype.hasobject:  # written as a pickle of its own
            return _Reader(self.stream, self.depth + 1).load()
        if header.get("numpy_array_alignment_bytes") is not None:
            self.stream.read(self.stream.read(1)[0])
        content = self.stream.read(arrays.size_of(shape) * dtype.itemsize)
        return arrays.array_from(content, dtype, shape, header["order"])

    def _add_items(self, values: list[Any]) -> None:
        target = self.stack[-1]
        items: Any = target.items if type(target) is Record else target
        expect(type(items) in (list, set), "items for something that holds none")
        if isinstance(items, set):
            items.update(_hashable(values))
        else:
            items.extend(values)

    def _add_entries(self, flat: list[Any]) -> None:
        target = self.stack[-1]
        entries = target.entries if type(target) is Record else target
        expect(type(entries) is dict, "entries for something that holds none")
        entries.update(zip(_hashable(flat[::2]), flat[1::2], strict=True))

    def _add_entry(self) -> None:
        value, key = self.stack.pop(), self.stack.pop()
        self._add_entries([key, value])

    def _new_dict(self) -> None:
        flat = self.pop_mark()
        self.stack.append({})
        self._add_entries(flat)

    def _new_frozenset(self) -> None:
        members = self.pop_mark()
        self.stack.append(frozenset(_hashable(members)))

    def _new_bytearray(self) -> None:
        # The standard opcode allocates the size that the file claims before it reads anything.
        self.stack.append(self.read(int.from_bytes(self.read(8), "little")))

    dispatch: ClassVar[dict[int, Callable[[Any], None]]] = {
        **pickle._Unpickler.dispatch,
        pickle.REDUCE[0]: _reduce,
        pickle.NEWOBJ[0]: _reduce,
        pickle.NEWOBJ_EX[0]: _reduce_with_keywords,
        pickle.BUILD[0]: _build,
        pickle.APPEND[0]: lambda self: self._add_items([self.stack.pop()]),
        pickle.APPENDS[0]: lambda self: self._add_items(self.pop_mark()),
        pickle.ADDITEMS[0]: lambda self: self._add_items(self.pop_mark()),
        pickle.SETITEM[0]: _add_entry,
        pickle.SETITEMS[0]: lambda self: self._add_entries(self.pop_mark()),
        pickle.DICT[0]: _new_dict,
        pickle.FROZENSET[0]: _new_frozenset,
        pickle.BYTEARRAY8[0]: _new_bytearray,
        pickle.READONLY_BUFFER[0]: lambda self: expect(False, "a buffer outside the file"),
    }
