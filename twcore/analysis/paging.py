"""Long lists, a page at a time."""

from __future__ import annotations

from typing import Any

from twcore.errors import TopicloomError


def page_of(items: Any, page: int, size: int) -> Any:
    """Pages count from 1, and the first exists even if there are no items."""
    if not 1 <= page <= (last := max(1, -(-len(items) // size))):
        raise TopicloomError(f"There is no page {page}; the last is {last:,}.")
    return items[(page - 1) * size : page * size]
