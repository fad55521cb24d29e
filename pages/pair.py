"""How do two topics differ, and what do they share?"""

import numpy as np
import streamlit as st

from twcore import figures
from twcore.analysis import affinity, pairs
from twcore.analysis.notes import pair_note, shared_documents_note
from twcore.annotations.subjects import merge_obstacle
from twcore.figures.bars import amount
from twcore.ui import annotating, charts, panels, shell
from twcore.ui.session import choose, topic_choice

view = shell.enter()
data, row, topic = view.data, view.row, view.topic
other_row = pairs.counterpart(data, row, view.place.other)
other = int(data.topic_ids[other_row])

with st.container(horizontal=True, vertical_alignment="bottom"):
    first = topic_choice("first", data, row, lambda new: choose(topic=new, other=other, term=None))
    st.selectbox("Compare", **first)
    st.selectbox("with", **topic_choice("other", data, other_row, lambda new: choose(other=new)))
    obstacle = merge_obstacle(data, (topic, other))
    st.button(
        "Merge them",
        help=obstacle or "It can be undone under Judge › Annotations.",
        disabled=obstacle is not None,
        on_click=lambda: annotating.merge(data, [topic, other]),
    )

left, right = st.columns([9, 11])
with left, st.card("What separates them"):
    charts.draw(figures.topic_pair.parts(data, topic, other), "pair", "Terms of the two topics")
    st.caption(f"Each word has a bar for either topic. {pair_note(data, row, other_row)}")

with right, st.card("Concept compass") as card, panels.explained():
    of_words = (
        card.header_extras.segmented_control(
            "Points",
            ["Words", "Documents"],
            default="Words",
            required=True,
            key="points",
            label_visibility="collapsed",
            persist_state="session",
        )
        == "Words"
    )
    points = figures.concept_compass.parts(
        data, topic, other, of="words" if of_words else "documents", where=view.where
    )
    charts.draw(points, "compass", "The two topics as axes")
    rooted = " The axes are square roots, to give light words room." * (not data.signed_terms)
    st.caption(
        f"Colour is the topic in which a word weighs more.{rooted} Click a word to see it in use."
        if of_words
        else "Colour marks the documents whose topic is one of the two. Click one to read it."
    )

with st.card("Documents that they share", height="content"), panels.explained():
    shared = pairs.shared_documents(data, row, other_row, view.where)
    st.caption(f"{len(shared):,} {shared_documents_note(data)}")

    def both(document: int) -> str:
        values = affinity.affinities(data, np.array([document]), np.array([row, other_row]))[0]
        return " and ".join(amount(value, not affinity.is_share(data)) for value in values)

    panels.document_list(data, shared, "shared", (row, other_row, view.where), both)
