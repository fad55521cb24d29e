"""A zoomable map of any number of points: a picture of all, under a sample that can be clicked.

Coordinates run from 0 to 1. Each zoom redraws the picture, the sample and the labels for the
part in view.
"""

from __future__ import annotations

import base64
import io
from collections.abc import Iterable
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import pandas as pd

from twcore.analysis.arrays import ratio
from twcore.figures.colours import GREY
from twcore.figures.figure import (
    FIXED_SIZE,
    INK,
    NO_PADDING,
    ON_CANVAS,
    PAPER,
    RING,
    Figure,
    Sheet,
    click_selections,
    clickable,
    own_colour,
    source,
    unit_axes,
)
from twcore.figures.packing import Canvas, nearest_edge
from twcore.schema import Array

LIVE_POINTS = 1200
LABEL_SIZE = 12
_MARGIN = 0.05


class Box(NamedTuple):
    left: float = 0.0
    right: float = 1.0
    bottom: float = 0.0
    top: float = 1.0

    def holds(self, xy: Array) -> Array:
        x, y = xy.T
        return np.asarray(
            (x >= self.left) & (x <= self.right) & (y >= self.bottom) & (y <= self.top)
        )

    def to_pixels(self, xy: Array, width: float, height: float) -> Array:
        return (xy - (self.left, self.top)) * self._pixels_per_unit(width, height)

    def from_pixels(self, pixels: Array, width: float, height: float) -> Array:
        return pixels / self._pixels_per_unit(width, height) + (self.left, self.top)

    def _pixels_per_unit(self, width: float, height: float) -> Array:
        return np.array([width / (self.right - self.left), height / (self.bottom - self.top)])

    def as_table(self) -> pd.DataFrame:
        return pd.DataFrame({"x": [self.left], "x2": self.right, "y": self.bottom, "y2": self.top})


WHOLE = Box()


def unit_square(layout: Array, margin: float = _MARGIN, true_on: Sheet | None = None) -> Array:
    """The layout stretched to fill the map, or only enlarged if distances must be ``true_on`` a
    sheet. Points without a place stay NaN."""
    if np.isnan(layout).all():
        return layout
    low, high = np.nanmin(layout, axis=0), np.nanmax(layout, axis=0)
    span = np.where(high - low > 1e-5 * max((high - low).max(), 1e-2), high - low, 0)
    if true_on is not None:
        sides = np.array([true_on.width, true_on.height])
        span = sides * (span / sides).max()
    centred = layout - (low + high) / 2
    return np.asarray(0.5 + centred * ratio(np.array(1 - 2 * margin), span), dtype=np.float32)


def picture(
    xy: Array, codes: Array, palette: Array, faint: Array, view: Box, sheet: Sheet, ink: float = 1
) -> str | None:
    """A PNG data URL of points coloured ``palette[codes]``, over the ``faint`` points in grey."""
    if not len(xy) and not len(faint):
        return None
    from PIL import Image

    cell = 1 if len(xy) > 200_000 else 2  # sparse points need more ink to be seen
    width, height = sheet.width // cell, sheet.height // cell

    def cells(points: Array) -> Array:
        column, row = view.to_pixels(points, width, height).astype(np.int32).T
        return np.asarray(row.clip(0, height - 1) * width + column.clip(0, width - 1))

    inks = np.array([[*bytes.fromhex(colour[1:]), 60] for colour in [*palette, GREY]], np.uint8)
    pixels = np.zeros((width * height, 4), dtype=np.uint8)
    pixels[cells(faint)] = inks[-1]
    filled, topmost = cells(xy), np.zeros(len(pixels), dtype=codes.dtype)
    topmost[filled] = codes
    counts = np.bincount(filled, minlength=len(pixels))
    used = np.flatnonzero(counts)
    density = np.log(counts[used])
    pixels[used] = inks[:-1][topmost[used]]
    pixels[used, 3] = ink * (130 + 125 * ratio(density, density.max(initial=0)))
    file = io.BytesIO()
    Image.fromarray(pixels.reshape(height, width, 4)).save(file, "png", compress_level=1)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def spaced_labels(
    labels: pd.DataFrame, view: Box, sheet: Sheet, obstacles: pd.DataFrame, most: int
) -> pd.DataFrame:
    """The labels that have room, moved to that room, which is never on an obstacle.

    ``labels`` come most important first, with ``x, y, text``, the pixels to ``lift`` each above
    its point, and how far from there it may ``reach`` for room.
    """
    canvas, places = Canvas(sheet.width, sheet.height), []
    kept: list[int] = []

    def in_pixels(table: pd.DataFrame) -> Any:
        xy = np.c_[table["x"].to_numpy(), table["y"].to_numpy()]
        return view.to_pixels(xy, sheet.width, sheet.height).tolist()

    for (x, y), area in zip(in_pixels(obstacles), obstacles["size"].tolist(), strict=True):
        canvas.occupy(x, y, area**0.5, area**0.5)
    wishes = (labels[name].tolist() for name in ("text", "lift", "reach"))
    for position, ((x, y), text, lift, reach) in enumerate(
        zip(in_pixels(labels), *wishes, strict=True)
    ):
        if len(kept) == most:
            break
        if place := canvas.place_text(x, y - lift, text, LABEL_SIZE + 0.5, reach):
            kept.append(position)
            places.append([place, nearest_edge((x, y), place, text, LABEL_SIZE)])
    moved = view.from_pixels(np.reshape(places, (-1, 2, 2)), sheet.width, sheet.height)
    (x, y), (edge_x, edge_y) = moved.transpose(1, 2, 0)
    labels = labels.iloc[kept].rename(columns={"x": "point_x", "y": "point_y"})
    return labels.assign(x=x, y=y, x2=edge_x, y2=edge_y)


def apart(xy: Array, rows: Array, areas: Array, view: Box, sheet: Sheet) -> Array:
    """The places, with these dots nudged so that none hides another. The largest stay put."""
    canvas, pixels = (
        Canvas(sheet.width, sheet.height),
        view.to_pixels(xy, sheet.width, sheet.height),
    )
    for row in rows[np.argsort(-areas[rows], kind="stable")]:
        (x, y), side = pixels[row], areas[row] ** 0.5
        pixels[row] = canvas.place(x, y, side, side, reach=60) or (x, y)
    return view.from_pixels(pixels, sheet.width, sheet.height)


def rings_around(xy: Array, areas: Array | float = 30) -> pd.DataFrame:
    """Marks for what is chosen. An area is a dot's diameter squared, as in Vega-Lite."""
    return points(xy, size=(np.sqrt(areas) + 7) ** 2).dropna()


def points(xy: Array, **columns: Iterable[Any] | float) -> pd.DataFrame:
    return pd.DataFrame({"x": xy[:, 0], "y": xy[:, 1], **columns})


def point_map(
    sheet: Sheet,
    view: Box,
    dots: pd.DataFrame,
    labels: pd.DataFrame,
    rings: pd.DataFrame,
    image: str | None = None,
    region: Box | None = None,
    selects_regions: bool = False,
    lit: pd.DataFrame | None = None,
) -> Figure:
    """``dots`` have ``x, y, size, opacity, colour``, ``labels`` have ``x, y, text``, and both
    ``label, detail, target``. A label may be ``is_faint``, or ``is_tied`` to its point by a line.
    ``lit`` dots lie on top."""
    datasets = {
        "dots": dots,
        "lit": dots.head(0) if lit is None else lit,
        "labels": labels,
        "rings": rings,
        "image": view.as_table().assign(url=image or "").head(int(image is not None)),
        "region": (region or WHOLE).as_table().head(int(region is not None)),
    }
    return Figure(_template, (sheet, selects_regions), datasets, sheet.height, sheet.width)


def _template(sheet: Sheet, selects_regions: bool) -> alt.LayerChart:
    return alt.LayerChart(
        layer=layers(sheet, _gestures(selects_regions)),
        autosize=FIXED_SIZE,
        padding=NO_PADDING,
        usermeta=ON_CANVAS,
    )


def layers(sheet: Sheet, gestures: list[Any]) -> list[Any]:
    at = unit_axes()
    across = at | {"x2": "x2:Q", "y2": "y2:Q"}
    image = source("image").mark_image(aspect=False, smooth=False, aria=False)
    region = source("region").mark_rect(fill=None, stroke=INK, strokeDash=[4, 3], aria=False)
    dots = source("dots").mark_circle(cursor="pointer", aria=False)
    dots = dots.encode(
        color=own_colour(),
        size=alt.Size("size:Q", scale=None),
        opacity=alt.Opacity("opacity:Q", scale=None),
        **at,
        **clickable(),
    )
    rings = source("rings").mark_circle(**RING)
    size = alt.expr(f"floor({2 * LABEL_SIZE} * min(1, width / {sheet.width})) / 2")
    weight, opacity = alt.expr("datum.is_faint ? 400 : 700"), alt.expr("datum.is_faint ? 0.7 : 1")
    style: dict[str, Any] = {"fontSize": size, "fontWeight": weight, "baseline": "middle"}
    labels = source("labels").encode(text="text:N", **at)
    halos = labels.mark_text(stroke=PAPER, strokeWidth=3, strokeJoin="round", opacity=0.85, **style)
    leaders = source("labels").transform_filter("datum.is_tied").mark_rule(color=GREY, aria=False)
    leaders = leaders.encode(
        x=alt.X("point_x:Q", axis=None), y=alt.Y("point_y:Q", axis=None), x2="x2:Q", y2="y2:Q"
    )
    names = labels.mark_text(color=INK, opacity=opacity, cursor="pointer", **style)
    return [
        image.encode(url="url:N", **across),
        leaders,
        dots.add_params(*click_selections(), *gestures),
        dots.properties(data=alt.NamedData("lit")),
        region.encode(**across),
        rings.encode(size=alt.Size("size:Q", scale=None), **at),
        halos,
        names.encode(**clickable()),
    ]


def _gestures(selects_regions: bool) -> list[Any]:
    if not selects_regions:
        return [alt.selection_interval("zoom", bind="scales")]
    drag = "[pointerdown[{}event.shiftKey], window:pointerup] > window:pointermove!"
    return [
        alt.selection_interval("zoom", bind="scales", translate=drag.format("")),
        alt.selection_interval("region", on=drag.format("!"), translate=False, zoom=False),
    ]
