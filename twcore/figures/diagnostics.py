"""The quality of the topics, and where a clustering model's outliers lean."""

from __future__ import annotations

import numpy as np

from twcore.analysis import diagnostics, outliers, shares, words
from twcore.analysis.arrays import best, positive
from twcore.analysis.names import topic_labels
from twcore.figures import point_map as base
from twcore.figures.bars import COUNT_FORMAT, bars, topic_bars
from twcore.figures.colours import topic_colours
from twcore.figures.figure import Figure, figure, target
from twcore.figures.packing import brief
from twcore.figures.point_map import WHOLE
from twcore.figures.scatter import SHEET, Plane
from twcore.schema import Filter, TopicData

_LABEL_CANDIDATES, _LABELS, _BARS = 60, 40, 15


@figure
def topic_quality(data: TopicData, topic: int | None = None) -> Figure:
    """Each topic's coherence against its exclusivity. Flagged topics are marked with ⚑."""
    words.require_counts(data)
    found, flags, names = diagnostics.measures(data), diagnostics.flags(data), topic_labels(data)
    rows, values = found["row"].to_numpy(), found[["npmi", "exclusivity"]].to_numpy()
    plane, prior = Plane(values, with_zero=False), shares.topic_prior(data, None)[rows]
    xy, areas = plane.unit(values), 25 + np.minimum(3500 * prior, 600)
    dots = base.points(
        xy,
        size=areas,
        opacity=0.85,
        colour=topic_colours(data)[rows],
        label=["⚑ " * (row in flags) + names[row] for row in rows],
        detail=[f"NPMI {npmi:.3f}; exclusivity {alone:.2f}" for npmi, alone in values.tolist()],
        target=[target(topic=chosen) for chosen in data.topic_ids[rows]],
    )
    is_chosen = rows == (None if topic is None else data.row_of(topic))
    rings = base.rings_around(xy[is_chosen], areas[is_chosen])
    # The chosen, the flagged and the outlying are named first.
    priority = 4 * is_chosen + np.isin(rows, list(flags)) + np.hypot(*(xy - xy.mean(axis=0)).T)
    labels = dots.iloc[best(priority, _LABEL_CANDIDATES)]
    texts = [brief(label, 20) for label in labels["label"]]
    labels = labels.assign(text=texts, lift=2, reach=60, is_tied=True, is_faint=True)
    labels = base.spaced_labels(labels, WHOLE, SHEET, dots.nlargest(150, "size"), _LABELS)
    points = base.point_map(SHEET, WHOLE, dots.sort_values("size", ascending=False), labels, rings)
    return plane.frame(points, ("Coherence (NPMI)", "Exclusivity"), "~f")


@figure
def outlier_topics(data: TopicData, *, where: Filter | None = None) -> Figure:
    """How many of a clustering model's outliers are nearest to each topic."""
    nearest = outliers.nearest_topics(data, where)["row"].to_numpy()
    counts = np.bincount(nearest[nearest != shares.NO_TOPIC], minlength=data.n_topics)
    rows = best(positive(counts), _BARS)
    details = [f"{counts[row]:,} of the {len(nearest):,} outliers" for row in rows]
    table = topic_bars(data, rows, counts, None, details)
    table["target"] = [target(topic=topic) for topic in data.topic_ids[rows]]
    return bars(table, "Outliers that are nearest to the topic", COUNT_FORMAT)
