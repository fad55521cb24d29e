"""Finds room for labels and words, so that none overlap."""

from __future__ import annotations

import functools
import unicodedata

import numpy as np

from twcore.schema import Array

_STEP = 3  # pixels between the places that are tried
LINE_HEIGHT = 1.15


@functools.cache
def _advance(character: str) -> float:
    """In em, a little wider than Arial, since the browser's font is not known here."""
    if unicodedata.combining(character):
        return 0.0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.25 if unicodedata.category(character) == "So" else 1.0
    if character in " .,:;'!|·ijlftrI()-":
        return 0.32
    if character in "mwMW@%↔…":
        return 0.92
    return 0.56 if character.isascii() and not character.isupper() else 0.72


def text_width(text: str, size: float) -> float:
    return size * sum(map(_advance, text))


def shortened(text: str, length: int) -> str:
    text = " ".join(text[: 2 * length].split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def brief(name: str, length: int) -> str:
    """A name cut to size, between its words if it is a list of them."""
    while len(name) > length and ", " in name:
        name = name.rpartition(", ")[0]
    return shortened(name, length)


class Canvas:
    """Boxes in a rectangle. Positions are the boxes' centres, in pixels from the top left."""

    def __init__(self, width: float, height: float) -> None:
        self.size = np.array([width, height], dtype=float)
        self._boxes = np.zeros((0, 4))

    def occupy(self, x: float, y: float, width: float, height: float) -> None:
        box = [x - width / 2, y - height / 2, x + width / 2, y + height / 2]
        self._boxes = np.vstack([self._boxes, box])

    def place(
        self, x: float, y: float, width: float, height: float, reach: float, flatten: float = 1.0
    ) -> tuple[float, float] | None:
        """Take the free place nearest to (x, y), at most ``reach`` away along either axis.

        ``flatten`` makes vertical distance count that many times more.
        """
        xs, ys = self._tries(0, x, width, reach), self._tries(1, y, height, reach)
        if not len(xs) or not len(ys):
            return None
        cost = (xs - x) ** 2 + ((ys[:, None] - y) * flatten) ** 2
        left, top, right, bottom = self._boxes.T
        blocked = np.c_[
            np.searchsorted(ys, top - height / 2, "right"),
            np.searchsorted(ys, bottom + height / 2),
            np.searchsorted(xs, left - width / 2, "right"),
            np.searchsorted(xs, right + width / 2),
        ]
        in_reach = (blocked[:, 0] < blocked[:, 1]) & (blocked[:, 2] < blocked[:, 3])
        for first_row, last_row, first_column, last_column in blocked[in_reach].tolist():
            cost[first_row:last_row, first_column:last_column] = np.inf
        row, column = divmod(int(cost.argmin()), len(xs))
        if cost[row, column] == np.inf:
            return None
        self.occupy(xs[column], ys[row], width, height)
        return float(xs[column]), float(ys[row])

    def place_text(
        self, x: float, y: float, text: str, size: float, reach: float, flatten: float = 1.0
    ) -> tuple[float, float] | None:
        lines = text.split("\n")
        width = max(text_width(line, size) for line in lines) + 4
        return self.place(x, y, width, len(lines) * size * LINE_HEIGHT + 2, reach, flatten)

    def _tries(self, axis: int, centre: float, extent: float, reach: float) -> Array:
        steps = int(reach // _STEP)
        tries = centre + _STEP * np.arange(-steps, steps + 1)
        return np.asarray(tries[(tries >= extent / 2) & (tries <= self.size[axis] - extent / 2)])
