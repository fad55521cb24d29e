"""A figure's size, type and colours outside the app, where no page's theme applies."""

from __future__ import annotations

import base64
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from twcore.errors import TopicloomError
from twcore.figures.colours import DASHES, DIVERGING, GREY, SEQUENTIAL, STEPS, TONES

THEMES = ("colour", "print")
# Okabe and Ito's, which people with each common colour blindness can tell apart.
PALETTES = {
    "okabe-ito": ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#000000")
}
_GREYS, _ONE_GREY, _PALE = ("#111111", "#777777", "#444444", "#a5a5a5"), "#4d4d4d", "#c4c4c4"
_PIXELS, _PNG = range(100, 5001), "data:image/png;base64,"


@dataclass(frozen=True)
class Style:
    width: int | None = None
    height: int | None = None
    font: str = "Arial, Helvetica, Liberation Sans, sans-serif"  # labels are spaced for its widths
    palette: str | Sequence[str] | None = None
    theme: str = "colour"
    title: str | None = None

    def __post_init__(self) -> None:
        if self.theme not in THEMES:
            raise TopicloomError(f"The theme is one of {', '.join(THEMES)}; not {self.theme!r}.")
        if any(size not in _PIXELS for size in (self.width, self.height) if size is not None):
            raise TopicloomError("A figure's width and height are from 100 to 5,000 pixels.")
        if not all(re.fullmatch("#[0-9a-fA-F]{6}", colour) for colour in self.colours):
            raise TopicloomError(f"A palette is {', '.join(PALETTES)}, or colours such as #0072b2.")

    @property
    def colours(self) -> Sequence[str]:
        if isinstance(self.palette, str):
            return PALETTES.get(self.palette) or self.palette.replace(",", " ").split()
        return self.palette or ()

    def config(self) -> dict[str, Any]:
        labels = {"labelFontSize": 11, "titleFontSize": 12, "titleFontWeight": 400}
        axis = {
            "gridColor": "#e6e6e6",
            "domain": False,
            "ticks": False,
            "labelPadding": 6,
            **labels,
        }
        return {"font": self.font, "view": {"stroke": None}, "axis": axis, "legend": labels}

    def recoloured(self, datasets: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
        swaps = self._swaps(datasets)
        dashes = {old: DASHES[n % len(DASHES)] for n, old in enumerate(swaps)}
        tables = {name: table.copy() for name, table in datasets.items()}
        for table in tables.values():
            if self.theme == "print" and "colour" in table:
                table["dash"] = table["colour"].map(dashes)
            for column in _colour_columns(table):
                table[column] = table[column].map(lambda old: swaps.get(old, old))
            if "url" in table and swaps:
                table["url"] = [_recoloured_picture(url, swaps) for url in table["url"]]
        return tables

    def _swaps(self, datasets: Mapping[str, pd.DataFrame]) -> dict[str, str]:
        cells = (t[column] for t in datasets.values() for column in _colour_columns(t))
        used = list(dict.fromkeys(c for column in cells for c in column.unique() if c != GREY))
        if self.theme == "print":
            # Many greys cannot be told apart, and such figures label their marks anyway.
            greys = _GREYS if 1 < len(used) <= len(DASHES) + 1 else [_ONE_GREY]
            steps = {old: f"#{f'{24 + 25 * n:02x}' * 3}" for n, old in enumerate(STEPS)}
            own = {
                old: greys[n % len(greys)] for n, old in enumerate(dict.fromkeys([*used, *TONES]))
            }
            return own | steps | {GREY: _PALE}
        colours = self.colours
        return {old: colours[n % len(colours)] for n, old in enumerate(TONES)} if colours else {}

    def scales(self) -> dict[tuple[str, ...], list[str]]:
        """In grey, a diverging scale has to run from light to dark, or its ends would be alike."""
        greys = {
            tuple(SEQUENTIAL): "#f7f7f7 #aaaaaa #111111",
            tuple(DIVERGING): "#ffffff #b5b5b5 #111111",
        }
        return {old: new.split() for old, new in greys.items() if self.theme == "print"}


def _colour_columns(table: pd.DataFrame) -> list[str]:
    return [name for name in table if name.endswith("colour")]


def _recoloured_picture(url: str, swaps: Mapping[str, str]) -> str:
    from PIL import Image

    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(url.removeprefix(_PNG)))))
    before, file = pixels[..., :3].copy(), io.BytesIO()
    for old, new in swaps.items():
        pixels[(before == list(bytes.fromhex(old[1:]))).all(axis=-1), :3] = list(
            bytes.fromhex(new[1:])
        )
    Image.fromarray(pixels).save(file, "png")
    return _PNG + base64.b64encode(file.getvalue()).decode()
