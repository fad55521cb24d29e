"""A chart as a fixed template plus data.

Building Altair objects takes tens of milliseconds, and a changed spec makes the browser start
over. So a template is built once, and a click changes only the data that fill it.
"""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Concatenate, Generic, ParamSpec
from urllib.parse import quote, urlencode

import altair as alt
import pandas as pd
from altair.utils.schemapi import debug_mode

from twcore.analysis.merging import after_merges
from twcore.figures.style import Style
from twcore.schema import TopicData

Arguments = ParamSpec("Arguments")

# Vega's own background signal tells a dark page from a light one.
INK = alt.expr("luminance(background || 'white') < 0.3 ? '#e8e8ee' : '#2b2d38'")
PAPER = alt.expr("background || 'white'")
RING: dict[str, Any] = {
    "fillOpacity": 0,
    "stroke": INK,
    "strokeWidth": 2,
    "opacity": 1,
    "aria": False,
}
FIXED_SIZE = alt.AutoSizeParams(type="none", contains="padding")
DASHED = alt.expr("split(datum.dash || '1,0', ',')")
ON_CANVAS = {"embedOptions": {"renderer": "canvas"}}  # quicker than SVG for a thousand marks
NO_PADDING = dict.fromkeys(("left", "right", "top", "bottom"), 0)
_SHOWN = ["label", "line", "period", "title", "down", "across", "up", "middle", "rank", "weight"]
_SHOWN += ["value", "reference", "low", "high", "first", "second", "p_adjusted", "detail"]
_TITLE_HEIGHT = 26
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def drawable(value: Any) -> Any:
    """A spec without the characters on which the renderer of images aborts its whole process."""
    if isinstance(value, str):
        return _NOT_IN_XML.sub(" ", value)
    if isinstance(value, Mapping):
        return {key: drawable(part) for key, part in value.items()}
    return list(map(drawable, value)) if isinstance(value, list) else value


@dataclass(frozen=True, eq=False)
class Figure:
    template: Callable[..., Any]
    options: tuple[Any, ...]  # the template's arguments
    datasets: dict[str, pd.DataFrame]  # the first is the one that readers can download
    height: int
    width: int = 520

    def spec(self) -> dict[str, Any]:
        """The Vega-Lite spec without its data, for a page that supplies the width."""
        return {**_spec(self.template, self.options), "height": self.height}

    def styled(self, style: Style) -> dict[str, Any]:
        """The whole Vega-Lite spec, with its data."""
        text = json.dumps(_spec(self.template, self.options))
        for old, new in style.scales().items():
            text = text.replace(json.dumps(old), json.dumps(new))
        spec = json.loads(text)
        tables = style.recoloured(self.datasets)
        spec["datasets"] = {
            name: json.loads(table.to_json(orient="records", double_precision=12))
            for name, table in tables.items()
        }
        spec |= {"width": style.width or self.width, "height": style.height or self.height}
        if style.title:  # a chart of fixed size would not make room for it
            spec["title"] = {"text": style.title, "anchor": "start", "frame": "bounds"}
            if isinstance(spec.get("padding"), dict):
                spec["padding"]["top"] += _TITLE_HEIGHT
                spec["height"] += _TITLE_HEIGHT
        return dict(spec | {"background": "white", "config": style.config()})

    def chart(self, style: Style) -> alt.LayerChart:
        spec = drawable(self.styled(style))
        datasets = spec.pop("datasets")
        chart = alt.LayerChart.from_dict(spec, validate=False)
        chart.datasets = datasets
        return chart

    def table(self) -> pd.DataFrame:
        """What the marks show, without what only places and colours them."""
        marks = next(iter(self.datasets.values()))
        is_map = "size" in marks and not {"value", "weight", "across"} & set(marks)
        return marks[[name for name in [*_SHOWN, *["x", "y"] * is_map] if name in marks]]


@functools.lru_cache(maxsize=128)
def _spec(template: Callable[..., Any], options: tuple[Any, ...]) -> dict[str, Any]:
    with debug_mode(False):  # else Altair validates each object as it is made; the tests do that
        return dict(template(*options).to_dict(validate=False))


class figure(Generic[Arguments]):
    """Makes a function return an Altair chart, while ``.parts`` still gives pages the Figure."""

    def __init__(self, parts: Callable[Concatenate[TopicData, Arguments], Figure]) -> None:
        self.parts = after_merges(parts)
        functools.update_wrapper(self, parts)

    def __call__(self, data: TopicData, *args: Any, **options: Any) -> alt.LayerChart:
        """The fields of ``Style`` are options of every figure."""
        style = Style(**{f.name: options.pop(f.name) for f in fields(Style) if f.name in options})
        return self.parts(data, *args, **options).chart(style)


def source(name: str) -> alt.Chart:
    return alt.Chart(alt.NamedData(name))


def target(**choices: object) -> str:
    """What a click on a mark chooses, in the syntax of the app's links. A list repeats."""
    return urlencode(choices, doseq=True, quote_via=quote, safe="/")


def click_selections() -> tuple[Any, Any]:
    """A plain click and a shift-click on any mark that has a ``target`` and a tooltip."""
    pick, add = (
        alt.selection_point(name, fields=["target", "stamp"], on=on, toggle=False, clear=False)
        for name, on in [("pick", "click[!event.shiftKey]"), ("add", "click[event.shiftKey]")]
    )
    return pick, add


def clickable() -> dict[str, Any]:
    """The channels of a mark that can be clicked. Its data need ``label`` and ``detail``."""
    # A tooltip entry called "title" becomes the heading.
    tooltip = [alt.Tooltip("label:N", title="title"), alt.Tooltip("detail:N", title=" ")]
    return {"tooltip": tooltip, "description": "label:N"}


def unit_axes(down: bool = False) -> dict[str, Any]:
    """The channels of marks whose ``x`` and ``y`` are fractions of the chart."""
    across, up = alt.Scale(domain=[0, 1]), alt.Scale(domain=[1, 0] if down else [0, 1])
    return {"x": alt.X("x:Q", scale=across, axis=None), "y": alt.Y("y:Q", scale=up, axis=None)}


def own_colour() -> alt.Color:
    return alt.Color("colour:N", scale=None)


@dataclass(frozen=True)
class Sheet:
    """The pixels that marks were laid out in. Scaling type with it keeps labels apart."""

    width: int
    height: int

    @property
    def scale(self) -> str:
        return f"min(width / {self.width}, height / {self.height}, 1.4)"

    def scaled(self, pixels: str | float) -> Any:
        """Rounded down, since a browser takes a millisecond to load each new size of a font."""
        return alt.expr(f"floor(2 * ({pixels}) * {self.scale}) / 2")

    def position(self, x: str = "x", y: str = "y", suffix: str = "") -> dict[str, Any]:
        """Mark properties that centre the sheet in the chart, whatever size that has."""
        return {
            f"x{suffix}": alt.expr(f"width / 2 + (datum.{x} - {self.width / 2}) * {self.scale}"),
            f"y{suffix}": alt.expr(f"height / 2 + (datum.{y} - {self.height / 2}) * {self.scale}"),
        }
