"""Arrays from NumPy's, safetensors' and PyTorch's files, without PyTorch and without unpickling."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from twcore.errors import TopicloomError, UnreadableFileError
from twcore.schema import Array
from twcore.storage import pickles
from twcore.storage.file_sets import open_zip
from twcore.storage.pickled_arrays import expect, size_of
from twcore.storage.records import Record

_TORCH_TYPES = {"Float": "<f4", "Double": "<f8", "Half": "<f2", "Int": "<i4", "Long": "<i8"}


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except TopicloomError:
        raise
    except Exception as error:  # damaged bytes can fail in any way
        raise UnreadableFileError(
            f"{name} is not a readable array file ({str(error)[:120]})."
        ) from error


def read_npy(content: bytes, name: str) -> Array:
    with _reading(name):
        return np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)


def read_npz(content: bytes, name: str, limit: int) -> dict[str, Array]:
    members = open_zip(name, content, limit)
    return {key.removesuffix(".npy"): read_npy(read(), name) for key, read in members.items()}


def read_safetensors(content: bytes, name: str) -> dict[str, Array]:
    from safetensors.numpy import load

    with _reading(name):
        return dict(load(content))


def read_torch(content: bytes, name: str, limit: int) -> dict[str, Array]:
    """A dictionary of plain tensors, as ``torch.save`` writes it."""
    members = {key.partition("/")[2]: read for key, read in open_zip(name, content, limit).items()}

    def tensor(record: Record) -> Array:
        expect(record.path == "torch._utils._rebuild_tensor_v2", "something other than tensors")
        storage, offset, shape, strides = record.args[:4]
        _, kind, key, *_ = storage.args[0]
        dtype = _TORCH_TYPES[kind.path.removeprefix("torch.").removesuffix("Storage")]
        values = np.frombuffer(members[f"data/{key}"](), dtype)[offset:][: size_of(shape)]
        return values.reshape(shape, order="F" if len(shape) > 1 and strides[0] == 1 else "C")

    with _reading(name):
        tensors = pickles.loads(members["data.pkl"](), name, limit)
        return {key: tensor(record) for key, record in tensors.items()}
