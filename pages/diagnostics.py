"""Can these topics be trusted?"""

import streamlit as st

from twcore import figures, tables
from twcore.analysis import diagnostics
from twcore.analysis.hiding import kept_topics
from twcore.analysis.pairs import MOST_CORRELATED
from twcore.ui import charts, doubts, panels, shell

view = shell.enter()
data, topics = view.data, len(kept_topics(view.data))
means = diagnostics.measures(data)[["npmi", "exclusivity"]].mean()

metrics = {
    "Mean coherence (NPMI)": (
        None if data.counts is None else f"{means['npmi']:.3f}",
        "How much more often than chance a topic's ten top words share a document; -1 to 1.",
    ),
    "Mean exclusivity": (
        f"{means['exclusivity']:.2f}",
        "How much of its ten top words a topic has to itself; 0 to 1.",
    ),
    "Diversity": (
        f"{diagnostics.diversity(data):.0%}",
        "The distinct words among all topics' ten top words.",
    ),
    "Flagged topics": (f"{len(diagnostics.flags(data)):,} of {topics:,}", None),
}
for column, (label, (value, meaning)) in zip(st.columns(4), metrics.items(), strict=True):
    column.metric(label, value, help=meaning, border=True)

left, right = st.columns([11, 9])
with left, st.card("Coherence and exclusivity"), panels.explained():
    points = figures.topic_quality.parts(data, view.place.topic)
    charts.draw(points, "quality", "Coherence against exclusivity")
    pole = " Words are those of the positive pole." * data.signed_terms
    whole = " The measures are of the whole corpus, whatever the filter." * bool(view.where)
    st.caption(f"The best topics are at the top right. Larger dots are larger topics.{pole}{whole}")

with right, st.card("Flags"):
    doubts.flags(data)

if data.outlier_id is not None:
    with st.card("Outliers", height="content") as card, panels.explained():
        doubts.outlying(view)
        with card.header_extras:
            panels.table_button(view, "outliers", lambda: tables.outliers(data, where=view.where))

with st.card("Every topic", height="content") as card:
    with card.header_extras:
        panels.table_button(view, "diagnostics", lambda: tables.diagnostics(data))
    doubts.measures(view)

with st.card("Topics that occur together", height="content"), panels.explained():
    cells = figures.topic_correlations.parts(data, where=view.where)
    charts.draw(cells, "correlations", "Correlations between topics")
    st.caption(
        "Correlation across documents. Click a cell to compare two topics."
        + " Shares add up to one, so unrelated topics are slightly negative."
        * (not data.signed_documents)
        + f" The {MOST_CORRELATED} largest topics are shown." * (topics > MOST_CORRELATED)
    )
