"""What Topicloom keeps on this computer: the one store of annotations, maps and uploads."""

from __future__ import annotations

import os
from pathlib import Path

import platformdirs

from twcore.annotations import from_json, merged, to_json
from twcore.errors import TopicloomError, UnreadableFileError
from twcore.schema import Annotations
from twcore.storage.files import read_bytes, replacing

HOME_VARIABLE = "TOPICLOOM_HOME"
_DATA = platformdirs.user_data_path("topicloom", appauthor=False)
_CACHE = platformdirs.user_cache_path("topicloom", appauthor=False)


def _folder(name: str, default: Path) -> Path:
    return Path(os.environ.get(HOME_VARIABLE) or default) / name


def map_folder() -> Path:
    return _folder("maps", _CACHE)


def upload_folder() -> Path:
    return _folder("uploads", _DATA)


def visitor_folder() -> Path:
    return _folder("visitors", _CACHE)


def annotations_path(fingerprint: str) -> Path:
    return _folder("annotations", _DATA) / f"{fingerprint}.json"


def read_annotations(fingerprint: str) -> Annotations:
    path = annotations_path(fingerprint)
    if not path.exists():
        return Annotations()
    try:
        return from_json(read_bytes(path), fingerprint)
    except UnreadableFileError as error:
        raise UnreadableFileError(
            f"The stored annotations in {path} cannot be used. {error} Repair or move that file."
        ) from error


def add_annotations(fingerprint: str, edits: Annotations) -> None:
    """Merge edits into the store, under a lock that other tabs and processes respect."""
    from filelock import FileLock  # only writers need it, and it is slow to import

    path = annotations_path(fingerprint)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=10):
            everything = merged(read_annotations(fingerprint), edits)
            with replacing(path) as file:
                file.write(to_json(everything, fingerprint).encode())
    except OSError as error:
        raise TopicloomError(f"Cannot write {path}: {error.strerror or error}.") from error
