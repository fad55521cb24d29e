"""What an adapter provides. ``adapters/README.md`` shows how to write one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from twcore.schema import Array, Matrix, TopicData


@dataclass(frozen=True)
class Reading:
    """A model in Topicloom's form, with the one thing that cannot be stored as plain data."""

    data: TopicData
    # Texts to (D, V) raw counts, where ``data.tokenizer`` cannot do what the model does.
    count: Callable[[Sequence[str]], Matrix] | None = None


class Adapter(Protocol):
    """Reads one library's models, live or as records of a pickle, from their stored attributes."""

    def recognises(self, model: Any) -> bool:
        """Whether the object is of this adapter's library, even if it turns out incomplete."""

    def read(self, model: Any) -> Reading:
        """Convert the model without changing it, or raise ``TopicloomError`` to say why not."""


@runtime_checkable
class Infers(Protocol):
    """An adapter that can find the topics of new documents."""

    def infer(self, data: TopicData, counts: Matrix) -> Array:
        """(D, V) raw counts to the model's own (D, K) numbers, using ``data.inference``."""
