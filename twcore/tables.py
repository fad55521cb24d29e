"""The public tables. The pages, ``topicloom table`` and scripts all get their numbers here.

``where`` keeps some documents only, as the sidebar does: ``Filter("party", ["Whig"])``.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Unpack

import numpy as np
import pandas as pd

from twcore.analysis import effects, hierarchy, intrusion, maps, shares
from twcore.analysis import prediction as predicting
from twcore.analysis.choosing import model_table
from twcore.analysis.dates import time_column
from twcore.analysis.diagnostics import diagnostics_table
from twcore.analysis.documents import corpus_of
from twcore.analysis.effects import Design
from twcore.analysis.evolution import Wording
from twcore.analysis.groups import group_topics
from twcore.analysis.hiding import is_shown, shown_topics
from twcore.analysis.intervals import group_table
from twcore.analysis.ledger import ledger
from twcore.analysis.matching import comparison_table
from twcore.analysis.merging import after_merges, with_merges
from twcore.analysis.names import short_names, topic_labels
from twcore.analysis.outliers import nearest_topics
from twcore.analysis.periods import Timing, division
from twcore.analysis.saliency import saliency_table
from twcore.analysis.selection import selected
from twcore.analysis.terms import RELEVANCE, ranked_terms, term_table, vocabulary
from twcore.analysis.timeline import timeline_table
from twcore.analysis.topics import topic_table
from twcore.annotations import starred_rows
from twcore.errors import MissingInputError, TopicloomError
from twcore.schema import Array, Filter, TopicData, dense


@after_merges
def topics(data: TopicData, *, where: Filter | None = None) -> pd.DataFrame:
    """Each topic's name, importance, share, number of documents, top words and note."""
    return topic_table(data, where)


@after_merges
def terms(
    data: TopicData, *, top: int = 10, relevance: float = 1.0, ranking: str = RELEVANCE
) -> pd.DataFrame:
    """Each topic's top terms with their weights, by "relevance", "frex" or the "library"."""
    _check_top(top)
    parts = [
        term_table(data, row, top, relevance, ranking=ranking).assign(topic=data.topic_ids[row])
        for row in shown_topics(data)
    ]
    columns = ["topic", "rank", "term", "weight"] + ["pole"] * data.signed_terms
    return pd.concat(parts, ignore_index=True)[columns]


@after_merges
def saliency(data: TopicData, *, top: int = 30, where: Filter | None = None) -> pd.DataFrame:
    """The terms that best tell the topics apart."""
    _check_top(top)
    return saliency_table(data, top, where)


def _label(group: object) -> str | None:
    return None if group is None else str(group)


def _check_top(top: int) -> None:
    if top < 1:
        raise TopicloomError(f"The number of terms must be at least 1, not {top}.")


def _topic_ids(data: TopicData, rows: Array) -> pd.arrays.IntegerArray:
    return pd.arrays.IntegerArray(data.topic_ids[rows].astype(np.int64), rows == shares.NO_TOPIC)


@after_merges
def documents(data: TopicData, *, where: Filter | None = None) -> pd.DataFrame:
    """Each document's id, topic, place on the UMAP map and metadata, in corpus order."""
    rows = shares.document_topics(data)
    table = {"id": corpus_of(data).ids, "topic": _topic_ids(data, rows)}
    if not is_shown(data).all():
        table["junk"] = np.r_[~is_shown(data), False][rows]
    if starred := list(starred_rows(data)):
        table["starred"] = np.isin(np.arange(len(rows)), starred)
    if maps.DOCUMENTS in data.maps:
        table["x"], table["y"] = data.maps[maps.DOCUMENTS].T
    own = {*table, "x", "y", "topic name"}
    for name in data.metadata:
        heading = name
        while heading in own or (heading != name and heading in data.metadata):
            heading += " (metadata)"
        table[heading] = data.metadata[name]
    return _kept(data, pd.DataFrame(table), where)


@after_merges
def document_topics(
    data: TopicData, *, raw: bool = False, where: Filter | None = None
) -> pd.DataFrame:
    """Each document's share of each topic, empty if it is unassigned; or the raw numbers."""
    data = data.original if raw else data
    if not raw:
        values = np.where(shares.included(data, None)[:, None], shares.theta(data), np.nan)
    elif data.document_topic is None:
        shares.require_documents(data)
        raise MissingInputError("This model stores assignments only, so it has no raw numbers.")
    else:
        values = dense(data.document_topic)
    rows = np.arange(data.n_topics) if raw else shown_topics(data)
    table = pd.DataFrame(values[:, rows], columns=data.topic_ids[rows].tolist())
    table.insert(0, "id", corpus_of(data).ids)
    return _kept(data, table, where)


@after_merges
def groups(
    data: TopicData, *, by: str, cluster: str | None = None, where: Filter | None = None
) -> pd.DataFrame:
    """For each group and topic: documents, summed share, and mean share with its 95% interval."""
    return group_table(data, by, where, cluster, group_topics(data, by, where).present)


@after_merges
def differences(
    data: TopicData,
    *,
    by: str,
    group: str,
    against: str | None = None,
    cluster: str | None = None,
    adjust: str | Sequence[str] = (),
    date_format: str | None = None,
    where: Filter | None = None,
) -> pd.DataFrame:
    """Each topic's mean in a group, less that in another or in all others."""
    design = Design.of(where, cluster, adjust, date_format)
    found = effects.difference(data, by, str(group), _label(against), design)
    sides = f"{by}: {group} less {'the rest' if against is None else against}"
    about = f"{sides}; {found.basis(design)}"
    return effects.effect_table(data, found, "difference").assign(design=about)


@after_merges
def trends(
    data: TopicData,
    *,
    along: str | None = None,
    date_format: str | None = None,
    cluster: str | None = None,
    adjust: str | Sequence[str] = (),
    where: Filter | None = None,
) -> pd.DataFrame:
    """Each topic's straight-line change per year or, ``along`` a column of numbers, per unit."""
    design = Design.of(where, cluster, adjust, date_format)
    found = effects.trend(data, time_column(data, along), design)
    unit = "year" if effects.is_dated(data, time_column(data, along)) else "unit"
    about = f"per {unit} of {time_column(data, along)}; {found.basis(design)}"
    return effects.effect_table(data, found, "slope").assign(design=about)


@after_merges
def group_words(
    data: TopicData,
    *,
    by: str,
    group: str,
    against: str | None = None,
    topic: int | None = None,
    top: int = 30,
    where: Filter | None = None,
) -> pd.DataFrame:
    """The words that set a group apart from another or from all others, overall or in a topic."""
    _check_top(top)
    row = None if topic is None else data.row_of(topic)
    return effects.side_words(data, by, str(group), _label(against), where, top, row).copy()


@after_merges
def prediction(
    data: TopicData, *, by: str, cluster: str | None = None, where: Filter | None = None
) -> pd.DataFrame:
    """How well the topics predict a document's group under cross-validation."""
    return predicting.prediction_table(data, predicting.prediction(data, by, where, cluster))


@after_merges
def timeline(
    data: TopicData,
    *,
    evolution_tuning: bool = True,
    global_tuning: bool = True,
    cluster: str | None = None,
    where: Filter | None = None,
    **timing: Unpack[Timing],
) -> pd.DataFrame:
    """Each topic in each period: documents, mean share with its 95% interval, and words."""
    wording = Wording(division(data, **timing), where, evolution_tuning, global_tuning)
    return timeline_table(data, wording, cluster)


@after_merges
def diagnostics(data: TopicData) -> pd.DataFrame:
    """Each topic's coherence, exclusivity, size and dominance, and any doubts in plain words."""
    return diagnostics_table(data)


@after_merges
def outliers(data: TopicData, *, where: Filter | None = None) -> pd.DataFrame:
    """Each outlier of a clustering model, with the topic that it is nearest to."""
    found = nearest_topics(data, where)
    ids = corpus_of(data).ids.iloc[found["document"]].reset_index(drop=True)
    nearest = _topic_ids(data, found["row"].to_numpy())
    return pd.DataFrame({"id": ids, "nearest_topic": nearest, "affinity": found["affinity"]})


@after_merges
def themes(
    data: TopicData, *, count: int | None = None, where: Filter | None = None
) -> pd.DataFrame:
    """The tree of the topics, cut into ``count`` branches."""
    return hierarchy.theme_table(data, hierarchy.themes(data, count), where)


@after_merges
def ranked_words(data: TopicData, *, top: int = 30, relevance: float = 1.0) -> pd.DataFrame:
    """A column of words for each topic, headed by its id and name; two for a signed one."""
    _check_top(top)
    labels, columns = topic_labels(data), {}
    poles = {1: " (+)", -1: " (−)"} if data.signed_terms else {1: ""}
    for row in shown_topics(data):
        for pole, sign in poles.items():
            words = vocabulary(data)[ranked_terms(data, row, top, relevance, pole)]
            columns[labels[row] + sign] = pd.Series(words, dtype="str")
    table = pd.DataFrame(columns)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank")).reset_index()


@after_merges
def shares_by_name(data: TopicData, *, where: Filter | None = None) -> pd.DataFrame:
    """``documents``, with the name of each one's top topic and a column for each topic by name."""
    table, rows = (
        documents(data, where=where).drop(columns=["x", "y"], errors="ignore"),
        shown_topics(data),
    )
    names, labels = short_names(data), topic_labels(data)
    taken = Counter([*names, *table, "topic name"])
    headings = [names[row] if taken[names[row]] == 1 else labels[row] for row in rows]
    values = document_topics(data, where=where).drop(columns="id").set_axis(headings, axis=1)
    if len(rows) < data.n_topics and not data.signed_documents:  # so that each row still adds up
        junk = shares.theta(data) @ ~is_shown(data)
        column = pd.DataFrame({"junk": np.where(shares.included(data, None), junk, np.nan)})
        values["(junk topics)"] = _kept(data, column, where)["junk"]
    named = table["topic"].map(dict(zip(data.topic_ids.tolist(), names, strict=True)))
    parts = [table.iloc[:, :2], named.rename("topic name"), table.iloc[:, 2:], values]
    return pd.concat(parts, axis=1)


@after_merges
def compare(data: TopicData, other: TopicData) -> pd.DataFrame:
    """Each topic's best match in another model, by words and on a shared corpus by documents."""
    return comparison_table(data, with_merges(other))


def models(data: TopicData, others: Sequence[TopicData]) -> pd.DataFrame:
    """The measures of several models, with coherence in the first one's texts, and a suggestion."""
    return model_table([data, *others])


def annotations(data: TopicData) -> pd.DataFrame:
    """Every name, note, junk mark, merge, hidden word and star, oldest first."""
    return ledger(data).drop(columns="key")


def quiz(data: TopicData) -> pd.DataFrame:
    """Every answer in the word-intrusion quiz."""
    return intrusion.answer_table(data)


def _kept(data: TopicData, table: pd.DataFrame, where: Filter | None) -> pd.DataFrame:
    return table if where is None else table[selected(data, where)].reset_index(drop=True)


TABLES: dict[str, Callable[..., pd.DataFrame]] = {
    "topics": topics,
    "terms": terms,
    "documents": documents,
    "document-topics": document_topics,
    "groups": groups,
    "differences": differences,
    "trends": trends,
    "group-words": group_words,
    "prediction": prediction,
    "timeline": timeline,
    "ranked-words": ranked_words,
    "shares-by-name": shares_by_name,
    "compare": compare,
    "models": models,
    "saliency": saliency,
    "diagnostics": diagnostics,
    "outliers": outliers,
    "themes": themes,
    "annotations": annotations,
    "quiz": quiz,
}
