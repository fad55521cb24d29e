"""Keep results with the model that they were computed from."""

from __future__ import annotations

import functools
import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeVar, cast

from twcore.schema.edits import Annotations

Function = TypeVar("Function", bound=Callable[..., Any])

RESULTS_PER_FUNCTION = 16
READY = "ready"
STORABLE: dict[str, Callable[[Any], Any]] = {}
_NO_ANNOTATIONS = Annotations()
_lock = threading.Lock()


def derived(compute: Function) -> Function:
    """Cache ``compute(data, *hashable_arguments)`` in ``data.memo``.

    A result lives and dies with its model and corpus, so it can never be served for another.
    Overlays share the memo: of the annotations ``compute`` may read only what is hidden, and
    ``data.maps`` only if an argument says whether the map is there. Callers must not change what
    it returns.
    """

    @functools.wraps(compute)
    def cached(data: Any, *args: Any, **options: Any) -> Any:
        key = (args, tuple(options.items()), data.annotations.hidden)
        return _remembered(data, cached, key, lambda: compute(data, *args, **options))

    return cast(Function, cached)


def invariant(compute: Function) -> Function:
    """``derived``, for a costly result that hiding a word or a topic does not change."""

    @functools.wraps(compute)
    def cached(data: Any, *args: Any, **options: Any) -> Any:
        def make() -> Any:
            return compute(data.overlay(annotations=_NO_ANNOTATIONS), *args, **options)

        return _remembered(data, cached, (args, tuple(options.items())), make)

    return cast(Function, cached)


def storable(name: str) -> Callable[[Function], Function]:
    """``invariant``, for an array that a large bundle holds ready under this name.

    What a bundle holds is in the memo, so it is gone from any model that is made from that one.
    Give the result another name if its meaning changes.
    """

    def decorate(compute: Function) -> Function:
        @functools.wraps(compute)
        def fetch(data: Any) -> Any:
            ready = data.memo.get(READY, {})
            return ready[name] if name in ready else compute(data)

        STORABLE[name] = invariant(fetch)
        return cast(Function, STORABLE[name])

    return decorate


def _remembered(data: Any, owner: object, key: object, make: Callable[[], Any]) -> Any:
    with _lock:
        results = data.memo.setdefault(owner, OrderedDict())
        if key in results:
            results.move_to_end(key)
            return results[key]
    result = make()
    with _lock:
        results[key] = result
        if len(results) > RESULTS_PER_FUNCTION:
            results.popitem(last=False)
    return result
