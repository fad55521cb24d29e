"""Several files as one input: a folder, a zip or an upload. Their names are labels, never paths."""

from __future__ import annotations

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import Any

from twcore.errors import UnreadableFileError
from twcore.storage import pickles
from twcore.storage.files import read_bytes

MAX_FILES = 200_000
_SNIFFED_FILES = 50
_CLUTTER = re.compile(r"(^|/)(\.[^./]|__MACOSX/|~\$|Thumbs\.db$|desktop\.ini$)")


@dataclass(eq=False)
class FileSet(Mapping[str, bytes]):
    """Names to contents, which are read when they are asked for."""

    title: str
    readers: Mapping[str, Callable[[], bytes]]
    main: str | None = None  # the file that the user named, if the others only lie beside it
    path: Path | None = None  # where the files are, if the user of this computer named them
    limit: int = pickles.MAX_UNPACKED_BYTES
    is_own: bool = True  # false for a stranger's files, which no other program may be given
    results: dict[str, Any] = field(default_factory=dict)  # of reading that is worth keeping

    def __getitem__(self, name: str) -> bytes:
        return self.readers[name]()

    def __contains__(self, name: object) -> bool:
        return name in self.readers

    def __iter__(self) -> Iterator[str]:
        return iter(self.readers)

    def __len__(self) -> int:
        return len(self.readers)

    @property
    def chosen(self) -> list[str]:
        """The files that the user meant."""
        return list(self) if self.main is None else [self.main]

    @cached_property
    def beginnings(self) -> dict[str, bytes]:
        """How each of the first chosen files starts once unpacked, to tell its format by.

        Every adapter asks, and a model's file can be large, so each is read for this only once.
        """
        return {name: pickles.first_bytes(self[name]) for name in self.chosen[:_SNIFFED_FILES]}

    def unpacked(self, name: str) -> bytes:
        """The content without any gzip, bzip2, xz or zlib around it."""
        try:
            return pickles.unpacked(self[name], name, self.limit)
        except pickles.UNPACKING_ERRORS as error:
            raise UnreadableFileError(f"{name} is damaged or cut short ({error}).") from error

    def pickled(self, name: str) -> Any:
        """A pickle or joblib file as records; nothing in it runs."""
        if name not in self.results:
            self.results[name] = pickles.loads(self[name], name, self.limit)
        return self.results[name]


def from_path(path: Path) -> FileSet:
    """A folder's files, a zip's, or one file with any beside it whose names start like its own."""
    if path.is_dir():
        found = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
        readers = {}
        for file in found:
            readers[file.relative_to(path).as_posix()] = partial(read_bytes, file)
            _check_count(len(readers), path.name)
        return FileSet(path.resolve().name, _tidy(readers, path.name), None, path)
    if not path.exists():
        raise UnreadableFileError(f"Cannot read {path}: there is no such file or folder.")
    if path.suffix.lower() == ".zip":
        return _from_zip(path.name, read_bytes(path), pickles.MAX_UNPACKED_BYTES)
    stem = path.name.removesuffix(".gz").removesuffix(".bz2")
    beside = [file for file in path.parent.iterdir() if file.name.startswith(f"{stem}.")]
    readers = {file.name: partial(read_bytes, file) for file in [path, *beside]}
    return FileSet(path.stem, readers, path.name, path)


def from_contents(
    contents: Mapping[str, bytes], limit: int = pickles.MAX_UNPACKED_BYTES
) -> FileSet:
    """Uploaded files. A zip on its own is opened."""
    _check_count(len(contents), "The upload")
    first = PurePosixPath(min(contents, key=len, default="").replace("\\", "/"))
    if len(contents) == 1 and first.suffix.lower() == ".zip":
        return _from_zip(first.name, next(iter(contents.values())), limit)
    readers = _tidy({n: partial(bytes, content) for n, content in contents.items()}, "The upload")
    title = first.parts[0] if len(first.parts) > 1 else first.stem
    return FileSet(title, readers, next(iter(readers)) if len(readers) == 1 else None, None, limit)


def open_zip(name: str, content: bytes, limit: int) -> dict[str, Callable[[], bytes]]:
    """A reader for each member. None gives more than the size that it declares."""

    def read(member: zipfile.ZipInfo) -> bytes:
        try:
            with archive.open(member) as file:
                return file.read(member.file_size)
        except (zipfile.BadZipFile, RuntimeError, ValueError, *pickles.UNPACKING_ERRORS) as error:
            raise UnreadableFileError(f"{name} cannot be unpacked: {str(error)[:200]}") from error

    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise UnreadableFileError(f"{name} is not a zip file, or is cut short.") from error
    members = [member for member in archive.infolist() if not member.filename.endswith("/")]
    _check_count(len(members), name)
    if sum(member.file_size for member in members) > limit:
        raise UnreadableFileError(f"{name} unpacks to more than {limit // 2**20:,} MB.")
    return {member.filename: partial(read, member) for member in members}


def _from_zip(name: str, content: bytes, limit: int) -> FileSet:
    readers = _tidy(open_zip(name, content, limit), name)
    if inner := [member for member in readers if member.lower().endswith(".zip")]:
        raise UnreadableFileError(f"{name} holds another zip, {inner[0]}. Unpack that one first.")
    main = next(iter(readers)) if len(readers) == 1 else None
    return FileSet(PurePosixPath(name).stem, readers, main, None, limit)


def _check_count(count: int, source: str) -> None:
    if count > MAX_FILES:
        raise UnreadableFileError(f"{source} holds more than {MAX_FILES:,} files.")


def _tidy(
    readers: Mapping[str, Callable[[], bytes]], source: str
) -> dict[str, Callable[[], bytes]]:
    """In natural order, without hidden files and without the folder that holds them all."""
    named = {name.replace("\\", "/"): read for name, read in readers.items()}
    names = sorted((name for name in named if not _CLUTTER.search(name)), key=_natural)
    if not names:
        raise UnreadableFileError(f"{source} holds no files.")
    shared = os.path.commonprefix(names).rfind("/") + 1  # noqa: RUF071
    return {name[shared:]: named[name] for name in names}


def _natural(name: str) -> list[str]:
    return [part.zfill(30) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]
