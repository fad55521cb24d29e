"""NumPy values from their pickled descriptions.

NumPy's own restoring code trusts its input, so none of it is used: a dtype is rebuilt from its
parts, and an array is only as large as the bytes that the file really holds.
"""

from __future__ import annotations

import math
import re
from typing import Any

import numpy as np

from twcore.schema import Array

_TYPE_CODE = re.compile(r"[biufcSUVOMm]\d{1,8}")
_MAX_DIMENSIONS = 32


def expect(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def raw_bytes(value: Any) -> bytes:
    """Python 2, and Python 3 before protocol 3, write bytes as Latin-1 text."""
    expect(isinstance(value, str | bytes), "bytes were expected")
    return value.encode("latin1") if isinstance(value, str) else bytes(value)


def dtype_from(code: Any, state: Any) -> np.dtype[Any]:
    expect(isinstance(code, str) and _TYPE_CODE.fullmatch(code), "an unknown array type")
    byte_order = state[1]
    expect(byte_order in ("<", ">", "|", "="), "an unknown byte order")
    if code.startswith("O"):
        return np.dtype(object)
    if code[0] in "Mm":
        unit, multiple = state[8][1][:2]
        name = raw_bytes(unit).decode()
        expect(name.isalpha(), "an unknown time unit")
        return np.dtype(f"{byte_order}{code}" + f"[{int(multiple)}{name}]" * (name != "generic"))
    # Record arrays (trees and indexes inside clustering models) stay opaque bytes.
    return np.dtype(f"{byte_order}{code}")


def size_of(shape: Any) -> int:
    expect(type(shape) is tuple and len(shape) <= _MAX_DIMENSIONS, "a bad array shape")
    expect(all(type(side) is int and 0 <= side < 2**48 for side in shape), "a bad array shape")
    return int(math.prod(shape))


def array_from(content: Any, dtype: Any, shape: Any, order: Any = "C", axes: Any = None) -> Array:
    expect(isinstance(dtype, np.dtype), "an array without a type")
    size = size_of(shape)
    if type(content) is list:  # objects, listed in C order whatever the array's own order
        expect(len(content) == size, "an array that is cut short")
        return np.fromiter(content, dtype=object, count=size).reshape(shape)
    content = raw_bytes(content)
    expect(not dtype.hasobject and dtype.itemsize, "an array of an impossible type")
    expect(len(content) == size * dtype.itemsize, "an array that is cut short")
    values = np.frombuffer(content, dtype).reshape(shape, order="F" if order == "F" else "C")
    if not dtype.isnative:
        values = values.astype(dtype.newbyteorder("="))
    return values if axes is None else values.transpose(axes)


def array_from_state(state: Any) -> Array:
    shape, dtype, fortran, content = state[-4:]
    return array_from(content, dtype, shape, "F" if fortran else "C")


def scalar_from(dtype: Any, content: Any = b"") -> Any:
    if isinstance(dtype, np.dtype) and not dtype.itemsize:
        return ""
    return array_from(content, dtype, ())[()]
