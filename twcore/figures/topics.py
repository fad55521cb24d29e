"""The map of the topics."""

from __future__ import annotations

import textwrap
from typing import Any, Literal

import altair as alt
import numpy as np
import pandas as pd

from twcore.analysis import maps, shares, words
from twcore.analysis.hiding import is_shown
from twcore.analysis.names import short_names, topic_labels, topic_tags
from twcore.analysis.terms import top_words
from twcore.errors import TopicloomError
from twcore.figures.bars import amount
from twcore.figures.colours import GREY, topic_colours
from twcore.figures.figure import (
    FIXED_SIZE,
    INK,
    NO_PADDING,
    RING,
    Figure,
    Sheet,
    click_selections,
    clickable,
    figure,
    own_colour,
    source,
    target,
)
from twcore.figures.packing import LINE_HEIGHT, Canvas, brief, nearest_edge, text_width
from twcore.figures.point_map import unit_square
from twcore.schema import Array, Filter, TopicData, derived

SHEET = Sheet(560, 500)
NAMED_TOPICS = 30
_UNCOVERED_CIRCLES = 120  # among more, a name has to cover some of the smallest
_INK_SHARE, _LARGEST_RADIUS, _LABEL_SIZE = 0.075, 45, 11.5


@figure
def topic_map(
    data: TopicData,
    topic: int | None = None,
    *,
    layout: Literal["scaling", "umap"] = "scaling",
    term: str | None = None,
    where: Filter | None = None,
) -> Figure:
    """Topics as circles, near if their words are alike. Area is importance, or a term's part."""
    if layout not in ("scaling", "umap"):
        raise TopicloomError(f"The layout is 'scaling' or 'umap', not {layout!r}.")
    by_umap = layout == "umap" and maps.suits_umap(data, maps.TOPICS)
    if by_umap and maps.TOPICS not in data.maps:
        raise TopicloomError("The UMAP layout has not been made; call twcore.with_maps first.")
    chosen = None if topic is None else data.row_of(topic)
    circles = _sized(data, by_umap, where, term)
    largest = circles["row"].head(NAMED_TOPICS).tolist()
    is_drawn = chosen in circles.index
    first = [chosen] if chosen is not None and is_drawn and data.n_topics > NAMED_TOPICS else []
    named = list(dict.fromkeys(first + largest))
    names, labels = short_names(data), np.array(topic_labels(data), dtype=object)
    texts = _labels(data, by_umap, where, term, tuple((row, names[row]) for row in named))
    circles = circles.assign(label=labels[circles["row"]])
    datasets = {
        "circles": circles,
        "labels": texts.assign(label=labels[texts["row"]]),
        "ring": circles.loc[circles["row"] == chosen, ["x", "y", "room"]],
        "outlines": circles.head(0 if term is None else len(circles)),
    }
    return Figure(_map_template, (), datasets, SHEET.height, SHEET.width)


def _positions(data: TopicData, by_umap: bool) -> Array:
    layout = maps.layout(data if by_umap else data.overlay(maps={}), maps.TOPICS)
    unit = unit_square(layout, margin=0.08, true_on=SHEET)
    # The outliers have no distance to any topic, so they sit in a corner.
    return np.where(np.isnan(unit), 0.07, unit) * (SHEET.width, -SHEET.height) + (0, SHEET.height)


@derived
def _circles(data: TopicData, by_umap: bool, where: Filter | None) -> pd.DataFrame:
    """Largest first. A circle that would cover a larger one is moved to the nearest free place."""
    prior = shares.topic_prior(data, where)
    radii = np.sqrt(prior * _INK_SHARE * SHEET.width * SHEET.height / np.pi)
    radii *= min(1, _LARGEST_RADIUS / radii.max())
    rows, canvas = np.argsort(-prior, kind="stable"), Canvas(SHEET.width, SHEET.height)
    places = _positions(data, by_umap)
    for row in rows:
        side = 1.9 * radii[row] + 2
        x, y = places[row]
        places[row] = canvas.place(x, y, side, side, reach=150) or (x, y)
    details = np.array(top_words(data, 6), dtype=object)
    if data.n_documents:
        unit = "of all importance" if data.signed_documents else "of the corpus"
        details = [
            f"{amount(s, False)} {unit}: " for s in shares.topic_shares(data, where)
        ] + details
    table = {
        "row": np.arange(data.n_topics),
        "x": places[:, 0],
        "y": places[:, 1],
        "usual": radii,
        "value": shares.topic_shares(data, where) if data.n_documents else np.nan,
        "colour": topic_colours(data)[:-1],
        "detail": details,
        "target": [target(topic=topic) for topic in data.topic_ids],
    }
    return pd.DataFrame(table).iloc[rows[is_shown(data)[rows]]]


@derived
def _sized(data: TopicData, by_umap: bool, where: Filter | None, term: str | None) -> pd.DataFrame:
    """The circles at their usual size or, in the same places, at that of their part of a term."""
    circles = _circles(data, by_umap, where)
    rows, radii = circles["row"].to_numpy(), circles["usual"].to_numpy()
    if term is not None:
        parts = words.term_distribution(data, term, where)[rows]
        radii = _LARGEST_RADIUS * np.sqrt(parts)
        pairs = zip(parts, circles["detail"], strict=True)
        circles = circles.assign(
            value=parts, detail=[f"{p:.1%} of “{term}”. {d}" for p, d in pairs]
        )
    tags = zip(np.array(topic_tags(data))[rows].tolist(), radii, strict=True)
    numbers = [tag if text_width(tag, 11) < 2 * radius - 2 else "" for tag, radius in tags]
    circles = circles.assign(radius=radii, room=circles["usual"].clip(radii), number=numbers)
    return circles.sort_values("radius", ascending=False, kind="stable")


@derived
def _labels(
    data: TopicData,
    by_umap: bool,
    where: Filter | None,
    term: str | None,
    names: tuple[tuple[int, str], ...],
) -> pd.DataFrame:
    circles, canvas = _sized(data, by_umap, where, term), Canvas(SHEET.width, SHEET.height)
    for x, y, radius in circles[["x", "y", "room"]].head(_UNCOVERED_CIRCLES).to_numpy().tolist():
        canvas.occupy(x, y, 2 * radius, 2 * radius + 4)
    # The most hemmed-in circles choose first, or their labels would end up far away.
    places = circles[["x", "y"]].to_numpy()
    crowding = {
        row: np.exp(
            -(((places - circles.loc[row, ["x", "y"]].to_numpy(float)) / 70) ** 2).sum(1)
        ).sum()
        for row, _ in names
    }
    placed, is_roomy = [], data.n_topics <= 2 * NAMED_TOPICS
    for row, name in sorted(names, key=lambda named: -crowding[named[0]] * is_roomy):
        circle = circles.loc[row].to_dict()
        # A shorter name beside its circle is better than the whole name at a distance.
        near = circle["room"] + 58
        may_go_far = data.n_topics <= NAMED_TOPICS or row == names[0][0]
        for length, reach in [(42, near), (18, near), (18, 170)][not is_roomy : 2 + may_go_far]:
            text = _wrapped(f"{topic_tags(data)[row]} · {brief(name, length)}")
            if place := canvas.place_text(circle["x"], circle["y"], text, _LABEL_SIZE, reach, 1.7):
                placed.append(circle | _label_at(circle, place, text))
                for x, y in np.linspace((circle["x"], circle["y"]), place, 12).tolist():
                    canvas.occupy(x, y, 2, 2)  # later labels keep off this one's line
                break
    return pd.DataFrame(placed, columns=[*circles, "text", "text_x", "text_y", "end_x", "end_y"])


def _wrapped(label: str) -> str:
    return "\n".join(textwrap.wrap(label, 17, max_lines=3, placeholder="…"))


def _label_at(circle: dict[str, float], place: tuple[float, float], text: str) -> dict[str, object]:
    """The label's first line, and where the line from its circle meets it."""
    lines = text.split("\n")
    end = nearest_edge((circle["x"], circle["y"]), place, text, _LABEL_SIZE)
    first_line = place[1] - (len(lines) - 1) * _LABEL_SIZE * LINE_HEIGHT / 2
    return {
        "text": text,
        "text_x": place[0],
        "text_y": first_line,
        "end_x": end[0],
        "end_y": end[1],
    }


def _map_template() -> alt.LayerChart:
    def area(radius: str) -> alt.ExprRef:
        return alt.ExprRef(f"pow(2 * ({radius}) * {SHEET.scale}, 2)")

    at = SHEET.position()
    centred: dict[str, Any] = {"align": "center", "baseline": "middle", "cursor": "pointer"}
    ends = SHEET.position() | SHEET.position("end_x", "end_y", suffix="2")
    leaders = source("labels").transform_calculate(
        **{f"at_{k}": v["expr"] for k, v in ends.items()}
    )
    leaders = leaders.mark_rule(color=GREY, aria=False).encode(
        x=alt.X("at_x:Q", scale=None), y=alt.Y("at_y:Q", scale=None), x2="at_x2", y2="at_y2"
    )
    circles = source("circles").mark_circle(
        size=area("datum.radius"), opacity=1, cursor="pointer", **at
    )
    outlines = source("outlines").mark_circle(
        size=area("datum.usual"), opacity=0.16, cursor="pointer", aria=False, **at
    )
    numbers = source("circles").mark_text(
        color="white", fontWeight=700, fontSize=SHEET.scaled(11), aria=False, **centred, **at
    )
    ring = source("ring").mark_circle(size=area("datum.room + 2"), **RING, **at)
    names = source("labels").mark_text(
        color=INK,
        fontSize=SHEET.scaled(_LABEL_SIZE),
        lineBreak="\n",
        lineHeight=SHEET.scaled(_LABEL_SIZE * LINE_HEIGHT),
        **centred,
        **SHEET.position("text_x", "text_y"),
    )
    layers = [
        leaders,
        outlines.encode(color=own_colour(), **clickable()),
        circles.encode(color=own_colour(), **clickable()).add_params(*click_selections()),
        numbers.encode(text="number:N"),
        ring.encode(detail="room:Q"),  # a layer without any channel fails to compile
        names.encode(text="text:N", **clickable()),
    ]
    return alt.LayerChart(layer=layers, autosize=FIXED_SIZE, padding=NO_PADDING)
