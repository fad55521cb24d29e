"""Which terms belong to one topic, and which run through several?"""

import streamlit as st

from twcore import figures
from twcore.analysis import shares, termite, words
from twcore.analysis.hiding import kept_topics
from twcore.analysis.names import topic_labels
from twcore.figures.matrix import WIDE_FROM
from twcore.ui import charts, panels, shell
from twcore.ui.markup import plain

view = shell.enter()
data, term, topics = view.data, view.place.term, len(kept_topics(view.data))
is_wide = topics >= WIDE_FROM
left, right = (st.container(), st.container()) if is_wide else st.columns([13, 7])

with left, st.card("Terms by topics", height="content") as card:
    with card.header_extras:
        page = panels.page_number(topics, termite.TOPICS_PER_PAGE, "matrix-page", view.place.model)
        top = st.popover("Terms", icon=":material/tune:").number_input(
            "Number of terms",
            5,
            300,
            termite.default_terms(topics),
            5,
            key=f"matrix-terms-{view.place.model}",
            persist_state="session",
        )
    matrix = figures.term_matrix.parts(
        data, view.place.topic, term=term, top=top, page=page, where=view.where
    )
    with st.container(height=600 if is_wide else "content", border=False):
        charts.draw(matrix, "matrix", "Matrix of terms and topics")
    st.caption(
        (
            "The strongest terms. A circle's area is the loading, and a hollow one is negative. "
            if data.signed_terms
            else "The most salient terms. A circle's area is the term's share of that topic. "
        )
        + "Alike topics are neighbours, and terms follow their heaviest topic, whose id is on the "
        "right. Click a circle to read its texts."
    )

title = f"Documents of {plain(topic_labels(data)[view.row])}"
with right, st.card(title, height="content"), panels.explained():
    if term is None:
        panels.topic_documents(view, view.where, "matrix-documents")
    else:
        pole, everything = words.pole_of(data, view.row, term), shares.included(data, view.where)
        panels.documents_among(view, everything, "matrix-documents", view.where, pole)
