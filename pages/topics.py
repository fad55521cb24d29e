"""What does each topic mean, how large is it, and which texts show it?"""

import streamlit as st

from twcore import figures, tables
from twcore.analysis import maps
from twcore.analysis.notes import share_note
from twcore.analysis.topics import nearest_topics
from twcore.figures.figure import target
from twcore.ui import charts, downloads, markup, panels, shell, term_panel, topic_table
from twcore.ui.markup import Chip, plain

view = shell.enter()
data, topic, term = view.data, view.place.topic, view.place.term

left, right = st.columns([11, 9])
with left, st.card("Topic map") as card:
    by_umap = (
        maps.suits_umap(data, maps.TOPICS)
        and card.header_extras.segmented_control(
            "Layout",
            ["Scaling", "UMAP"],
            default="Scaling",
            required=True,
            key="layout",
            label_visibility="collapsed",
            persist_state="session",
        )
        == "UMAP"
    )
    if by_umap:
        data = panels.umap_status(view, maps.TOPICS, "topic-map").data
        by_umap = maps.TOPICS in data.maps
    circles = figures.topic_map.parts(
        data, topic, layout="umap" if by_umap else "scaling", term=term, where=view.where
    )
    charts.draw(circles, "topic-map", "Map of the topics")
    area = "Area is importance." if data.n_documents else "Sizes need the corpus."
    if term is not None:
        area = f"Area is each topic's part of **{plain(term)}**, over its usual size."
    st.caption(
        f"{'UMAP' if by_umap else 'Classical scaling'}: near topics use similar words, and circles "
        f"are nudged apart where they would overlap. {area} Click a topic to choose it."
    )
    ways = [Chip("‹ All topics", "", target(topic=""))] * (topic is not None)
    if topic is not None and topic == data.outlier_id:
        ways.append(Chip("About the outliers ›", "", target(page="diagnostics")))
    if term is not None:
        ways.append(Chip(term, "", target(term=""), "✕"))
        ways.append(Chip("See it in use ›", "", target(page="words", word=term)))
    panels.chips(ways, "ways")

with right:
    term_panel.draw(view)

details = st.container()  # always there, or the table below would be drawn anew
if topic is not None:
    left, right = details.columns([11, 9])
    with left, st.card("Its documents"), panels.explained():
        panels.topic_documents(view, view.where, "topic-documents")

    with right:
        with st.card("Its words", height="content"):
            charts.draw(figures.topic_cloud.parts(data, topic), "cloud", "Word cloud of the topic")
            negative = " Grey words are at the negative pole." * data.signed_terms
            st.caption(f"A word's area follows its weight. Click one to see it in use.{negative}")
        with st.card("Nearest topics"):
            nearest = nearest_topics(data, view.row)
            distances = [f"{distance:.2f}" for distance in nearest["distance"]]
            panels.chips(markup.topic_chips(data, nearest["row"], distances), "nearest")
            st.caption(
                "Jensen-Shannon distance: 0 for the same words, 1 for none in common."
                if len(nearest)
                else "There is no topic to compare this one with."
            )

with st.card("All topics", height="content") as card:
    with card.header_extras:
        downloads.spreadsheets_button(view)
        panels.table_button(view, "topics", lambda: tables.topics(data, where=view.where))
    topic_table.draw(view)
    st.caption(f"Double-click a name to change it, or click a heading to sort. {share_note(data)}")
