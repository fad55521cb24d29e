"""The map of the vocabulary, and the topics of chosen words."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from twcore.analysis import maps, words
from twcore.analysis.arrays import best, ratio
from twcore.analysis.hiding import is_shown, is_shown_term, unless_junk
from twcore.analysis.names import topic_tags
from twcore.analysis.terms import vocabulary
from twcore.figures import point_map as base
from twcore.figures.bars import amount, axis_format, bars, topic_bars
from twcore.figures.colours import topic_colours
from twcore.figures.figure import Figure, Sheet, figure, target
from twcore.figures.packing import shortened
from twcore.figures.point_map import WHOLE, Box
from twcore.schema import Array, Filter, TopicData, derived

SHEET = Sheet(560, 560)
_LABELS, _LABEL_CANDIDATES, _TOPICS, _LIT_AREA = 60, 150, 6, 70


@figure
def word_map(
    data: TopicData, terms: Sequence[str] = (), *, neighbours: int = 15, view: Box = WHOLE
) -> Figure:
    """Words by main topic and frequency, with ``terms`` and their nearest words lit up."""
    chosen = words.columns_of(data, terms)
    lit = np.r_[chosen, words.nearest_words(data, chosen, neighbours)[0]]
    xy, dots, image = _in_view(data, maps.WORDS in data.maps, view)
    lit = _dots(data, xy, lit[view.holds(xy[lit])])
    lit = lit.assign(size=lit["size"].clip(_LIT_AREA), opacity=1.0)
    rings = base.rings_around(xy[chosen], _areas(data, chosen).clip(_LIT_AREA))
    others = dots.tail(_LABEL_CANDIDATES)[::-1]
    others = others[~others["label"].isin(lit["label"])]
    labels = pd.concat([lit, others], ignore_index=True)[["x", "y", "label", "detail", "target"]]
    is_lit = np.arange(len(labels)) < len(lit)
    labels = labels.assign(
        text=[shortened(term, 24) for term in labels["label"].tolist()],
        lift=9,
        is_tied=is_lit,
        reach=np.where(is_lit, 36, 9),
        is_faint=~is_lit & bool(len(chosen)),
    )
    labels = base.spaced_labels(labels, view, SHEET, rings, _LABELS)
    return base.point_map(SHEET, view, dots, labels, rings, image, lit=lit)


@derived
def _in_view(data: TopicData, _by_umap: bool, view: Box) -> tuple[Array, pd.DataFrame, str | None]:
    """All places, the most frequent words in view (those last), and a picture of the others."""
    xy = base.unit_square(maps.layout(data, maps.WORDS))
    visible = view.holds(xy) & is_shown_term(data)
    frequent = best(np.where(visible, words.frequencies(data), -np.inf), base.LIVE_POINTS)
    visible[frequent] = False
    codes = words.word_topics(data)[visible]
    image = base.picture(xy[visible], codes, topic_colours(data), xy[:0], view, SHEET, ink=0.6)
    return xy, _dots(data, xy, frequent[::-1]), image


def _areas(data: TopicData, columns: Array) -> Array:
    frequencies = words.frequencies(data)
    return 12 + 400 * ratio(frequencies[columns], frequencies.max())


def _dots(data: TopicData, xy: Array, columns: Array) -> pd.DataFrame:
    frequencies, rows = words.frequencies(data), words.word_topics(data)[columns]
    terms = vocabulary(data)[columns]
    tags, shown = topic_tags(data), is_shown(data)
    details = [f"Mostly topic {tags[row]}" if shown[row] else "Mostly junk" for row in rows]
    if data.counts is not None:
        pairs = zip(frequencies[columns].tolist(), details, strict=True)
        details = [f"Used {count:,.0f} times. {detail}" for count, detail in pairs]
    return base.points(
        xy[columns],
        size=_areas(data, columns),
        opacity=0.45,
        colour=topic_colours(data)[rows],
        label=terms,
        detail=details,
        target=[target(word=term) for term in terms],
    )


@figure
def word_topics(
    data: TopicData, terms: Sequence[str], *, neighbours: int = 15, where: Filter | None = None
) -> Figure:
    """The topics that these words belong to and, in grey, those of their nearest words."""
    chosen, signed = words.columns_of(data, terms), data.signed_terms
    own = words.topics_of_words(data, chosen, where)
    nearby = words.topics_of_words(data, words.nearest_words(data, chosen, neighbours)[0], where)
    sizes = unless_junk(data, np.maximum(np.abs(own), np.abs(nearby)))
    rows = best(np.where(sizes >= sizes.max() / 200, sizes, -np.inf), _TOPICS)
    rows = rows[np.argsort(-own[rows], kind="stable")]
    details = [
        f"Chosen words: {amount(own[row], signed)}. Nearest words: {amount(nearby[row], signed)}."
        for row in rows
    ]
    title = "Mean loading" if signed else "Share of the words' weight"
    return bars(
        topic_bars(data, rows, own, nearby, details), title, axis_format(signed), beside=True
    )
