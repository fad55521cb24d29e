"""Keep results with the model that they were computed from."""

from __future__ import annotations

import functools
import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

RESULTS_PER_FUNCTION = 16
_lock = threading.Lock()


def derived(compute: Function) -> Function:
    """Cache ``compute(data, *hashable_arguments)`` in ``data.memo``.

    A result lives and dies with its model and corpus, so it can never be served for another.
    Overlays share the memo: ``compute`` must not read ``data.annotations``, nor ``data.maps``
    unless an argument says whether the map is there. Callers must not change what it returns.
    """

    @functools.wraps(compute)
    def cached(data: Any, *args: Any, **options: Any) -> Any:
        key = (args, tuple(options.items()))
        with _lock:
            results = data.memo.setdefault(cached, OrderedDict())
            if key in results:
                results.move_to_end(key)
                return results[key]
        result = compute(data, *args, **options)
        with _lock:
            results[key] = result
            if len(results) > RESULTS_PER_FUNCTION:
                results.popitem(last=False)
        return result

    return cast(Function, cached)
