"""Puts back together what Gensim's ``save()`` spreads over several files."""

from __future__ import annotations

import re
from typing import Any

from twcore.errors import UnreadableFileError
from twcore.storage.array_files import read_npy, read_npz
from twcore.storage.file_sets import FileSet
from twcore.storage.records import Record, attributes, is_a

_COMPANION = re.compile(r"\.(state|id2word|projection)(\.gz|\.bz2)?$|\.np[yz]$")
_COMPRESSED = re.compile(r"\.(gz|bz2)$")
_DEEPEST = 4


def assemble(files: FileSet) -> list[Record] | None:
    """The Gensim objects among the files, whole; None if there are none."""
    names = [name for name in files.beginnings if _is_gensims(files, name)]
    mains = [name for name in names if not _COMPANION.search(name)]
    if names and not mains:
        main = _COMPANION.sub("", names[0])
        raise UnreadableFileError(f"{names[0]} is only a companion of the Gensim model {main}.")
    return [_whole(files, name) for name in mains] or None


def _is_gensims(files: FileSet, name: str) -> bool:
    starts_so = re.match(rb"(?s).{0,16}gensim\.", files.beginnings[name])
    return starts_so is not None and is_a(files.pickled(name), "gensim")


def _whole(files: FileSet, name: str) -> Any:
    model = files.pickled(name)
    stored, ignored = attributes(model), attributes(model).get("__ignoreds", ())
    _restore_arrays(files, model, name, bool(_COMPRESSED.search(name)))
    for part in ("state", "projection", "id2word"):
        if part in ignored and stored.get(part) is None:
            stored[part] = _whole(files, _required(files, _companion(name, part)))
    return model


def _companion(name: str, part: str) -> str:
    """m.gz has m.state.gz beside it."""
    ending = match[0] if (match := _COMPRESSED.search(name)) else ""
    return f"{name.removesuffix(ending)}.{part}{ending}"


def _required(files: FileSet, name: str) -> str:
    if name not in files:
        raise UnreadableFileError(
            f"The file {name} is missing. Gensim saves a model as several files; give them all."
        )
    return name


def _restore_arrays(files: FileSet, owner: Any, prefix: str, packed: bool, depth: int = 0) -> None:
    """Large arrays lie in files named after the attributes that lead to them."""
    stored = attributes(owner)
    for key in stored.get("__recursive_saveloads", ()) if depth < _DEEPEST else ():
        _restore_arrays(files, stored.get(key), f"{prefix}.{key}", packed, depth + 1)
    # A model that is pickled after a save still lists these, although it holds them.
    for key in [key for key in stored.get("__numpys", ()) if key not in stored]:
        name = _required(files, f"{prefix}.{key}.{'npz' if packed else 'npy'}")
        content = files[name]
        stored[key] = (
            read_npz(content, name, files.limit)["val"] if packed else read_npy(content, name)
        )
