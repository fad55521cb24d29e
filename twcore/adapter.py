"""What an adapter provides. ``adapters/README.md`` shows how to write one."""

from __future__ import annotations

from typing import Any, Protocol, runtime_checkable

from twcore.schema import Array, Matrix, TopicData


@runtime_checkable
class Adapter(Protocol):
    """Reads one library's models, live or as records of a pickle, from their stored attributes."""

    def recognises(self, model: Any) -> bool:
        """Whether the object is of this adapter's library, even if it turns out incomplete."""

    def read(self, model: Any) -> TopicData:
        """Convert the model without changing it, or raise ``TopicloomError`` to say why not."""


@runtime_checkable
class OpensFiles(Protocol):
    """An adapter whose library saves something other than a single pickle."""

    def open(self, files: Any, trust: bool) -> Any:
        """What ``read`` takes, from a ``FileSet``; or None if the files are not its library's.

        Only with ``trust`` may it run a library's own loader.
        """


@runtime_checkable
class Infers(Protocol):
    """An adapter that finds the topics of new documents from stored values alone."""

    def infer(self, data: TopicData, counts: Matrix) -> Array:
        """(D, V) raw counts to the model's own (D, K) numbers, using ``data.inference``.

        If ``takes_weights`` is set there, floats are weights that the user has already applied.
        """
