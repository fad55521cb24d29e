"""One way to look at a model, whether it is live or was read from a pickle as records."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from twcore.errors import UnreadableFileError
from twcore.schema import Matrix


@dataclass(frozen=True, slots=True)
class Reference:
    """A class or function that a pickle names. It is never imported."""

    path: str


@dataclass(eq=False, repr=False, slots=True)
class Record:
    """An object that a pickle describes, kept as the description."""

    path: str
    args: tuple[Any, ...] = ()
    state: Any = None
    items: list[Any] = field(default_factory=list)  # if the object is a kind of list
    entries: dict[Any, Any] = field(default_factory=dict)  # if it is a kind of dict


def attributes(value: Any) -> dict[str, Any]:
    """What the object stores. Properties are left out, since a file does not hold them."""
    state = value.state if isinstance(value, Record) else getattr(value, "__dict__", None)
    if isinstance(state, tuple) and len(state) == 2:  # __dict__ and __slots__
        return {k: v for part in state if isinstance(part, dict) for k, v in part.items()}
    return state if isinstance(state, dict) else {}


def class_paths(value: Any) -> list[str]:
    """The object's class and, if it is live, its base classes, as dotted paths."""
    if isinstance(value, Record | Reference):
        return [value.path]
    return [f"{cls.__module__}.{cls.__qualname__}" for cls in type(value).__mro__]


def class_name(value: Any) -> str:
    return class_paths(value)[0].rpartition(".")[2][:80]


def is_a(value: Any, library: str, *names: str) -> bool:
    """Whether the object is of the library and, if any are given, of one of these classes."""
    return any(
        path.partition(".")[0] == library and (not names or path.rpartition(".")[2] in names)
        for path in class_paths(value)
    )


def describe(value: Any) -> str:
    """A phrase for error messages, such as "a list of CountVectorizer, int"."""
    if isinstance(value, dict | list | tuple) and value:
        kinds = dict.fromkeys(class_name(member) for member in members(value)[:20])
        return f"a {class_name(value)} of {', '.join(kinds)}"
    return f"an object of type {class_name(value)}"


def members(model: Any) -> list[Any]:
    """What a list, tuple or dict of a model's parts holds; else the model alone."""
    if isinstance(model, dict | list | tuple):
        return list(model.values() if isinstance(model, dict) else model)
    return [model]


def text_lists(lists: Iterable[Iterable[Any]]) -> tuple[tuple[str, ...], ...]:
    """Each topic's stored words or texts, without padding and without what is not text."""
    return tuple(tuple(str(t) for t in texts if isinstance(t, str) and t) for texts in lists)


def matrix(value: Any, name: str) -> Matrix:
    """A stored array or SciPy sparse matrix, as a NumPy array or a checked CSR array."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "iuf":
        return np.asarray(value)
    if sparse.issparse(value):
        return sparse.csr_array(value)
    if not is_a(value, "scipy"):
        raise UnreadableFileError(f"The model's {name} is missing or is not an array of numbers.")
    stored, layout = attributes(value), class_name(value)[:3]
    if layout == "dia":
        parts = (stored["data"], stored["offsets"])
        return sparse.csr_array(sparse.dia_array(parts, shape=stored["_shape"]))
    parts_by_name = {key: stored[key] for key in ("data", "indices", "indptr")}
    return compressed_matrix(**parts_by_name, shape=stored["_shape"], by_column=layout == "csc")


def compressed_matrix(
    data: Any, indices: Any, indptr: Any, shape: Any, by_column: bool = False, copy: bool = True
) -> Matrix:
    """A CSR array from untrusted parts. SciPy's compiled code trusts indices, so check all."""
    layout = sparse.csc_array if by_column else sparse.csr_array
    try:
        built = layout((data, indices, indptr), shape=tuple(map(int, shape)), copy=copy)
        built.check_format(full_check=True)
        if (np.diff(built.indptr) < 0).any():  # which SciPy leaves unchecked if the last is 0
            raise ValueError("row pointers decrease")
    except (ValueError, TypeError, OverflowError) as error:
        raise UnreadableFileError(f"A sparse matrix in the file is damaged ({error}).") from error
    return sparse.csr_array(built)
