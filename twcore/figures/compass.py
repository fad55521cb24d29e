"""The concept compass: words or documents, with two topics as the axes."""

from __future__ import annotations

from typing import Literal

import numpy as np
import pandas as pd

from twcore.analysis import affinity, shares
from twcore.analysis.arrays import best
from twcore.analysis.hiding import is_shown_term
from twcore.analysis.names import topic_labels, topic_tags
from twcore.analysis.terms import vocabulary
from twcore.errors import TopicloomError
from twcore.figures import point_map as base
from twcore.figures.bars import amount, axis_format
from twcore.figures.colours import topic_colours
from twcore.figures.documents import document_dots
from twcore.figures.figure import Figure, figure, target
from twcore.figures.packing import brief, shortened
from twcore.figures.point_map import WHOLE
from twcore.figures.scatter import SHEET, Plane
from twcore.schema import Array, Filter, TopicData, derived

_LIVE_WORDS, _LABEL_CANDIDATES, _LABELS, _CELLS = 400, 160, 70, 36


@figure
def concept_compass(
    data: TopicData,
    topic: int,
    other: int,
    *,
    of: Literal["words", "documents"] = "words",
    where: Filter | None = None,
) -> Figure:
    """Words by their weight in two topics, or documents by how much they have of each."""
    rows = data.row_of(topic), data.row_of(other)
    if of == "words":
        plane, points = _words(data, rows)
        measure, is_share = "Loading" if data.signed_terms else "Weight", not data.signed_terms
    elif of == "documents":
        plane, points = _documents(data, rows, where)
        measure, is_share = affinity.measure(data), affinity.is_share(data)
    else:
        raise TopicloomError(f"The compass is of 'words' or 'documents', not {of!r}.")
    across, up = (f"{measure}: {brief(topic_labels(data)[row], 40)}" for row in rows)
    return plane.frame(points, (across, up), axis_format(not is_share))


@derived
def _words(data: TopicData, rows: tuple[int, int]) -> tuple[Plane, Figure]:
    weights, signed = shares.phi(data)[list(rows)].T, data.signed_terms
    columns = np.flatnonzero(weights.any(axis=1) & is_shown_term(data))
    weights = weights[columns]
    plane = Plane(weights, is_rooted=not signed)
    xy, sides = plane.unit(weights), np.abs(weights).argmax(axis=1)
    live = best(np.linalg.norm(xy - plane.unit(np.zeros(2)), axis=1), _LIVE_WORDS)
    palette, terms = topic_colours(data)[list(rows)], vocabulary(data)[columns[live]]
    one, two = (topic_tags(data)[row] for row in rows)
    dots = base.points(
        xy[live],
        size=22,
        opacity=0.8,
        colour=palette[sides[live]],
        label=pd.array(terms, dtype="str"),
        detail=[
            f"{amount(x, signed)} in topic {one}; {amount(y, signed)} in topic {two}"
            for x, y in weights[live].tolist()
        ],
        target=[target(page="words", word=term) for term in terms],
    )
    labels = dots.head(_LABEL_CANDIDATES)
    texts = [shortened(term, 22) for term in labels["label"]]
    labels = labels.assign(text=texts, lift=9, reach=27, is_tied=True, is_faint=True)
    labels = base.spaced_labels(labels, WHOLE, SHEET, dots.head(_LABELS), _LABELS)
    return plane, _points(dots, labels, xy, sides, palette, live)


@derived
def _documents(
    data: TopicData, rows: tuple[int, int], where: Filter | None
) -> tuple[Plane, Figure]:
    documents = np.flatnonzero(shares.included(data, where))
    documents = np.random.default_rng(0).permutation(documents)
    values = affinity.affinities(data, documents, np.array(rows))
    plane, topics = Plane(values), shares.document_topics(data)[documents]
    xy, sides = plane.unit(values), (topics == rows[1]) - 1 * ~np.isin(topics, rows)
    palette = topic_colours(data)[[*rows, shares.NO_TOPIC]]
    # One document in each cell of a grid can be clicked, so every part of the cloud can.
    live = np.unique((xy * _CELLS).astype(int) @ [_CELLS + 1, 1], return_index=True)[1]
    dots = document_dots(data, documents[live], xy[live], palette[sides[live]], len(documents))
    dots["target"] += "&page=documents"
    labels = dots.head(0).assign(text="", lift=0, reach=0)
    labels = base.spaced_labels(labels, WHOLE, SHEET, dots.head(0), 0)
    return plane, _points(dots, labels, xy, sides, palette, live)


def _points(
    dots: pd.DataFrame, labels: pd.DataFrame, xy: Array, sides: Array, palette: Array, live: Array
) -> Figure:
    rest = np.delete(xy, live, axis=0), np.delete(sides, live)
    image = base.picture(*rest, palette, xy[:0], WHOLE, SHEET)
    return base.point_map(SHEET, WHOLE, dots, labels, base.rings_around(xy[:0]), image)
