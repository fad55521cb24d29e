"""What does each topic mean, how large is it, and which texts show it?"""

import streamlit as st

from twcore import figures
from twcore.analysis import maps
from twcore.analysis.names import topic_labels
from twcore.analysis.notes import share_note
from twcore.analysis.terms import library_words
from twcore.analysis.topics import nearest_topics, size_summary
from twcore.ui import charts, markup, panels, shell, topic_table
from twcore.ui.markup import plain

view = shell.enter()
data, topic = view.data, view.place.topic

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
        data, topic, layout="umap" if by_umap else "scaling", where=view.where
    )
    charts.draw(circles, "topic-map", "Map of the topics")
    area = "Area is importance." if data.n_documents else "Sizes need the corpus."
    st.caption(
        f"{'UMAP' if by_umap else 'Classical scaling'}: near topics use similar words, and circles "
        f"are nudged apart where they would overlap. {area} Click a topic to choose it."
    )

with right, st.card(plain(topic_labels(data)[view.row])) as card:
    top = card.header_extras.popover("Terms", icon=":material/tune:").number_input(
        "Number of terms",
        1,
        min(len(data.vocab), 1000),
        min(len(data.vocab), 20),
        key="top",
        persist_state="session",
    )
    summary = size_summary(data, view.row, view.where)
    if own_words := library_words(data, view.row):
        summary += f"  \nThe library describes it as: {plain(', '.join(own_words))}"
    st.markdown(summary)
    charts.draw(
        figures.term_bars.parts(data, topic, top=top, where=view.where), "terms", "Top terms"
    )
    st.caption(
        "Terms at the topic's two poles. Signed loadings are not shares, so they have no total."
        if data.signed_terms
        else "Colour is the term's weight in this topic; grey, in all topics together."
    )

left, right = st.columns([11, 9])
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

with st.card("All topics", height="content"):
    topic_table.draw(view)
    st.caption(f"Double-click a name to change it, or click a heading to sort. {share_note(data)}")
