"""The map of the documents."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from twcore.analysis import maps, search, shares
from twcore.analysis.arrays import best
from twcore.analysis.documents import corpus_of, document_row
from twcore.analysis.hiding import is_shown
from twcore.analysis.names import short_names, topic_labels
from twcore.analysis.selection import MISSING, grouping, selected
from twcore.analysis.terms import top_words
from twcore.figures import point_map as base
from twcore.figures.colours import GREY, GROUPS, STEPS, topic_colours
from twcore.figures.figure import (
    Figure,
    Sheet,
    figure,
    target,
)
from twcore.figures.packing import brief, shortened
from twcore.figures.point_map import WHOLE, Box
from twcore.schema import Array, Filter, TopicData, derived

SHEET = Sheet(560, 420)
_LABELLED_TOPICS, _DENSITY_CELLS, _FEW_DOTS = 30, 16, 120
_ENOUGH_FOR_LABELS = 50_000


@dataclass(frozen=True, eq=False)
class Colouring:
    codes: Array  # (D,) positions in ``palette``
    palette: Array
    legend: tuple[str, ...] = ()  # topics are labelled on the map instead


@derived
def colouring(data: TopicData, column: str | None, where: Filter | None = None) -> Colouring:
    """By topic or by group. Many ordered groups become ranges; of many others, few get a colour."""
    if column is None:
        return Colouring(shares.document_topics(data), topic_colours(data))
    groups = grouping(data, column)
    labels = np.array(groups.labels, dtype=object)
    sizes = np.bincount(groups.codes[selected(data, where)], minlength=len(labels))
    known = np.flatnonzero((labels != MISSING) & (sizes > 0))
    if groups.ordered and len(known) > len(STEPS):
        steps = (sizes[known].cumsum() - sizes[known]) * len(STEPS) // sizes[known].sum()
        parts, palette = [known[steps == step] for step in np.unique(steps)], STEPS
    else:
        largest = np.sort(known[best(sizes[known], len(GROUPS))])
        parts, palette = list(largest[:, None]), GROUPS
    codes = np.full(len(labels), len(parts))
    for code, part in enumerate(parts):
        codes[part] = code
    legend = [" to ".join(dict.fromkeys(labels[part[[0, -1]]])) for part in parts]
    rest = labels[(codes == len(parts)) & (sizes > 0)]
    legend += list(rest) if len(rest) <= 1 else [f"{len(rest):,} other groups"]
    return Colouring(codes[groups.codes], np.r_[palette[: len(parts)], [GREY]], tuple(legend))


@derived
def _places(data: TopicData, _by_umap: bool) -> Array:
    if not maps.has_only_assignments(data):
        return base.unit_square(maps.layout(data, maps.DOCUMENTS))
    # Each cluster is then a disc of its size, at its topic's place on the topic map.
    topics, random = shares.document_topics(data), np.random.default_rng(0)
    centres = np.nan_to_num(base.unit_square(maps.linear_layout(data, maps.TOPICS), 0.12), nan=0.08)
    xy = np.vstack([centres, [np.nan, np.nan]])[topics]
    radii = 0.09 * np.sqrt(np.bincount(topics + 1)[topics + 1] / len(xy) * random.random(len(xy)))
    angles = random.uniform(0, 2 * np.pi, len(xy))
    return (xy + radii[:, None] * np.c_[np.cos(angles), np.sin(angles)]).clip(0, 1)


def places(data: TopicData) -> Array:
    """(D, 2) in the map's own coordinates, which are those of a ``Box``."""
    return _places(data, maps.DOCUMENTS in data.maps)


def found_documents(data: TopicData, where: Filter | None, query: str, region: Box | None) -> Array:
    """(D,) the documents that pass the filter, match the search and lie in the region."""
    found = search.found(data, where, query)
    return found if region is None else found & region.holds(places(data))


@figure
def document_map(
    data: TopicData,
    document: str | int | None = None,
    *,
    colour_by: str | None = None,
    where: Filter | None = None,
    query: str = "",
    view: Box = WHOLE,
    region: Box | None = None,
) -> Figure:
    """Documents, coloured by topic or by a metadata column. Those not found are faint."""
    dots, image, anchors = _in_view(
        data, maps.DOCUMENTS in data.maps, colour_by, where, query, view
    )
    rings = base.rings_around(
        places(data)[[] if document is None else [document_row(data, document)]]
    )
    names, titles, rows = short_names(data), topic_labels(data), anchors["row"].tolist()
    labels = anchors.assign(
        text=[brief(names[row], 22) for row in rows],
        label=[titles[row] for row in rows],
        lift=0,
        reach=24,
    )
    obstacles = pd.concat([rings, dots[list(rings)]]) if len(dots) <= _FEW_DOTS else rings
    labels = base.spaced_labels(labels, view, SHEET, obstacles, _LABELLED_TOPICS)
    return base.point_map(SHEET, view, dots, labels, rings, image, region, selects_regions=True)


@derived
def _shuffled(data: TopicData, by_umap: bool) -> tuple[Array, Array]:
    """Rows and places in a fixed random order, so that no part of the corpus lies over the rest."""
    order = np.random.default_rng(0).permutation(data.n_documents)
    return order, np.asfortranarray(_places(data, by_umap)[order])


@derived
def _in_view(
    data: TopicData, by_umap: bool, column: str | None, where: Filter | None, query: str, view: Box
) -> tuple[pd.DataFrame, str | None, pd.DataFrame]:
    (order, xy), colours = _shuffled(data, by_umap), colouring(data, column, where)
    visible, found = view.holds(xy), search.found(data, where, query)[order]
    faint = xy.T.compress(visible & ~found, axis=1).T
    rows, xy = order[visible & found], xy.T.compress(visible & found, axis=1).T
    codes, live, sample = colours.codes[rows], base.LIVE_POINTS, slice(_ENOUGH_FOR_LABELS)
    image = base.picture(xy[live:], codes[live:], colours.palette, faint, view, SHEET)
    dots = document_dots(data, rows[:live], xy[:live], colours.palette[codes[:live]], len(rows))
    topics = shares.document_topics(data)[rows[sample]]
    return dots, image, _topic_anchors(data, xy[sample], topics, view)


def document_dots(
    data: TopicData, rows: Array, xy: Array, colours: Array, crowd: int
) -> pd.DataFrame:
    """Dots for these documents, at a size that suits a crowd of that many."""
    corpus = corpus_of(data)
    texts = [""] * len(rows) if corpus.texts is None else corpus.texts.iloc[rows].str[:200].tolist()
    return base.points(
        xy,
        size=float(np.clip(25_000 / max(crowd, 1), 12, 70)),
        opacity=0.85,
        colour=colours,
        label=corpus.ids.iloc[rows].tolist(),
        detail=[shortened(text, 100) for text in texts],
        target=[f"row={row}" for row in rows.tolist()],
    )


def _topic_anchors(data: TopicData, xy: Array, topics: Array, view: Box) -> pd.DataFrame:
    """Where each topic is densest among the places in which no other has more documents."""
    column, line = view.to_pixels(xy, _DENSITY_CELLS, _DENSITY_CELLS).astype(int).T
    cells, shape = line * (_DENSITY_CELLS + 1) + column, (data.n_topics, (_DENSITY_CELLS + 1) ** 2)
    density = np.bincount(topics * shape[1] + cells, minlength=shape[0] * shape[1]).reshape(shape)
    leading = density * (density == density.max(axis=0))
    sizes = leading.sum(axis=1)
    rows = best(np.where((sizes > 0) & is_shown(data), sizes, -np.inf), 2 * _LABELLED_TOPICS)
    anchors = [xy[(topics == row) & (cells == leading[row].argmax())].mean(axis=0) for row in rows]
    return base.points(
        np.reshape(anchors, (-1, 2)),
        row=rows,
        detail=[top_words(data, 6)[row] for row in rows],
        target=[target(topic=topic) for topic in data.topic_ids[rows]],
    )
