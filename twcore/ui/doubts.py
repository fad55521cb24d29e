"""The panels of the Diagnostics page: flags, measures and outliers."""

from __future__ import annotations

import numpy as np
import streamlit as st

from twcore import figures, tables
from twcore.analysis import affinity, diagnostics, groups, outliers, shares, words
from twcore.analysis.names import short_names, topic_labels, topic_tags
from twcore.annotations.subjects import merge_obstacle
from twcore.figures.bars import amount
from twcore.figures.figure import target
from twcore.schema import TopicData
from twcore.ui import charts, markup, panels
from twcore.ui.markup import Chip, Item, plain
from twcore.ui.session import View
from twcore.ui.topic_table import EYE, show_column

_FLAGS_PER_PAGE, _OUTLIER_WORDS = 6, 15
# A column's heading, format and meaning.
_MEASURES = {
    "npmi": ("NPMI", "%.3f", "From -1 to 1; 0 if the top words meet only by chance"),
    "umass": ("UMass", "%.2f", "Nearer to 0 is more coherent"),
    "npmi_negative": ("NPMI (−)", "%.3f", "Of the negative pole's words"),
    "umass_negative": ("UMass (−)", "%.2f", "Of the negative pole's words"),
    "exclusivity": ("Exclusivity", "%.2f", "1 if no other topic uses its top words"),
    "share": ("Size", "percent", "Its part of the corpus, or of all importance if it is signed"),
    "documents": ("Documents", "localized", "Documents whose topic this is"),
    "word_dominance": ("Top word", "percent", "The first word's part of the ten top words' weight"),
    "document_dominance": ("Top document", "percent", "One document's part of the squared weight"),
}


def flags(data: TopicData) -> None:
    lines = [
        Item(
            markup.topic_chips(data, [row], [""]),
            " ".join(reasons),
            [Chip("Mark as junk", "", target(junk=data.topic_ids[row]))],
        )
        for row, reasons in diagnostics.junk_signs(data).items()
    ]
    for one, other, distance, shared in diagnostics.twins(data):
        ids = data.topic_ids[[one, other]].tolist()
        actions = [Chip("Compare", "", target(page="pair", topic=ids[0], other=ids[1]))]
        actions += [Chip("Merge", "", target(merge=ids))] * (not merge_obstacle(data, tuple(ids)))
        sign = diagnostics.twin_sign(data, other, distance, shared)
        lines.append(Item(markup.topic_chips(data, [one, other], ["", ""]), sign, actions))
    if lines:
        panels.item_list(lines, "flags", _FLAGS_PER_PAGE)
        st.caption("A flag is a reason to read the topic's documents, not a verdict.")
    else:
        st.success("No topic looks like junk, and no two are nearly the same.")
        st.caption("Measures cannot tell whether a topic means something. The quiz asks people.")


def measures(view: View) -> None:
    data, config = view.data, st.column_config
    table = tables.diagnostics(data).dropna(axis="columns", how="all")
    rows, names = diagnostics.measures(data)["row"], short_names(data)
    table["name"] = [f"{topic_tags(data)[row]} · {names[row]}" for row in rows]
    table.insert(0, "show", EYE)
    targets = [target(page="topics", topic=topic) for topic in table.pop("topic")]
    columns = {
        name: config.NumberColumn(title, format=form, help=meaning)
        for name, (title, form, meaning) in _MEASURES.items()
    }
    columns |= {"name": config.TextColumn("Topic", width=230), "flags": config.TextColumn("Flags")}
    st.dataframe(
        table,
        hide_index=True,
        row_height=33,
        height=33 * min(len(table), 20) + 36,
        column_config=columns | {"show": show_column(targets, "show-measured")},
    )


def outlying(view: View) -> None:
    data, where = view.data, view.where
    is_outlier, counted = outliers.is_outlier(data, where), shares.included(data, where).sum()
    part = amount(is_outlier.sum() / max(counted, 1), False)
    st.markdown(f"**{is_outlier.sum():,}** documents, {part} of all documents, are in no topic.")
    if not is_outlier.any():
        return
    if data.counts is not None:
        terms = groups.distinctive_words(data, is_outlier, _OUTLIER_WORDS)["term"]
        panels.chips(markup.word_chips(data, words.columns_of(data, terms)), "outlier-words")
        st.caption("The words that they use more than the other documents do.")
    nearest, (left, right) = outliers.nearest_topics(data, where), st.columns(2)
    with left:
        bars = figures.outlier_topics.parts(data, where=where)
        charts.draw(bars, "outlier-topics", "The topics that outliers are nearest to")
        st.caption(f"Nearness: {affinity.measure(data).lower()}. Click a topic to list them.")
    near = nearest[nearest["row"] == view.row].sort_values("affinity", ascending=False)
    with right:
        st.caption(f"{len(near):,} outliers are nearest to {plain(topic_labels(data)[view.row])}.")
        values = near.set_index("document")["affinity"]
        rows, subject = np.asarray(values.index), (view.row, where)
        panels.document_list(data, rows, "outliers", subject, lambda row: f"{values[row]:.2f}")
