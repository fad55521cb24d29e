"""Finds room for labels and words, so that none overlap."""

from __future__ import annotations

import functools
import math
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


def _text_box(text: str, size: float) -> tuple[float, float]:
    lines = text.split("\n")
    return max(text_width(line, size) for line in lines), len(lines) * size * LINE_HEIGHT


def nearest_edge(
    start: tuple[float, float], centre: tuple[float, float], text: str, size: float
) -> tuple[float, float]:
    """Where a line from ``start`` meets the letters of a label."""
    width, height = _text_box(text, size)
    x = min(max(start[0], centre[0] - 0.43 * width), centre[0] + 0.43 * width)
    return x, min(max(start[1], centre[1] - height / 2), centre[1] + height / 2)


class Canvas:
    """Boxes in a rectangle. Positions are the boxes' centres, in pixels from the top left."""

    def __init__(self, width: float, height: float) -> None:
        self.size = (width, height)
        self._boxes = np.zeros((0, 4))

    def occupy(self, x: float, y: float, width: float, height: float) -> None:
        box = [x - width / 2, y - height / 2, x + width / 2, y + height / 2]
        self._boxes = np.concatenate([self._boxes, [box]])

    def place(
        self, x: float, y: float, width: float, height: float, reach: float, flatten: float = 1.0
    ) -> tuple[float, float] | None:
        """Take the free place nearest to (x, y), at most ``reach`` away along either axis.

        ``flatten`` makes vertical distance count that many times more.
        """
        xs, ys = self._tries(0, x, width, reach), self._tries(1, y, height, reach)
        if not len(xs) or not len(ys):
            return None
        cost = np.add.outer(((ys - y) * flatten) ** 2, (xs - x) ** 2)
        # In steps from the first try, the centres at which this box would touch each other one.
        grown = self._boxes + np.array([-width, -height, width, height]) / 2
        steps = (grown - (xs[0], ys[0], xs[0], ys[0])) / _STEP + (1, 1, 1 - 1e-9, 1 - 1e-9)
        blocked = np.maximum(steps, 0).astype(int)
        in_reach = (blocked[:, :2] < np.minimum(blocked[:, 2:], (len(xs), len(ys)))).all(axis=1)
        for left, top, right, bottom in blocked[in_reach].tolist():
            cost[top:bottom, left:right] = np.inf
        row, column = divmod(int(cost.argmin()), len(xs))
        if cost[row, column] == np.inf:
            return None
        self.occupy(xs[column], ys[row], width, height)
        return float(xs[column]), float(ys[row])

    def place_text(
        self, x: float, y: float, text: str, size: float, reach: float, flatten: float = 1.0
    ) -> tuple[float, float] | None:
        width, height = _text_box(text, size)
        return self.place(x, y, width + 4, height + 2, reach, flatten)

    def _tries(self, axis: int, centre: float, extent: float, reach: float) -> Array:
        first = math.ceil(max(-reach, extent / 2 - centre) / _STEP)
        last = math.floor(min(reach, self.size[axis] - extent / 2 - centre) / _STEP)
        return centre + _STEP * np.arange(first, last + 1)
