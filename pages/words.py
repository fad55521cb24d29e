"""Which topics does a word belong to, which words are near it, and how is it used?"""

import streamlit as st

from twcore import figures
from twcore.analysis import maps, words
from twcore.analysis.terms import leading_term
from twcore.annotations import with_hidden_words
from twcore.ui import annotating, charts, markup, panels, shell, word_search
from twcore.ui.markup import plain

NEIGHBOURS = 15

view = shell.enter()
data = view.data
terms = view.place.words or (leading_term(data, view.row),)
columns = words.columns_of(data, terms)
neighbours = st.session_state.get("near", NEIGHBOURS)

left, right = st.columns([11, 9])
with left, st.card("Word map") as card:
    with card.header_extras:
        panels.reset_button("word-map")
    view = panels.umap_status(view, maps.WORDS, "word-map")
    points = figures.word_map.parts(
        view.data, terms, neighbours=neighbours, view=charts.zoom("word-map")
    )
    charts.draw(points, "word-map", "Map of the vocabulary")
    sampled = f" The {maps.MAX_WORDS:,} most frequent are mapped." * (
        len(data.vocab) > maps.MAX_WORDS
    )
    st.caption(
        f"{panels.layout_name(view, maps.WORDS)}: near words belong to the same topics. Colour is "
        f"the main topic, size the frequency.{sampled} Scroll to zoom, click to choose a word and "
        "shift-click to add one."
    )

with right:
    with st.card("Words", height="content") as card:
        is_hidden = data.annotations.hidden.words.issuperset(terms)
        card.header_extras.button(
            "Show in lists again" if is_hidden else "Hide from lists",
            type="tertiary",
            disabled=not view.place.words,
            on_click=lambda: annotating.edit(data, with_hidden_words, terms, not is_hidden),
        )
        word_search.draw(view)
    with st.card(f"Topics of {plain(', '.join(terms))}", height="content"):
        bars = figures.word_topics.parts(data, terms, neighbours=neighbours, where=view.where)
        charts.draw(bars, "word-topics", "Topics of the chosen words")
        st.caption("Colour is for the chosen words; grey, for their nearest words together.")
    with st.card("Nearest words") as card:
        card.header_extras.number_input(
            "How many",
            0,
            200,
            NEIGHBOURS,
            5,
            key="near",
            label_visibility="collapsed",
            width=140,
            persist_state="session",
        )
        nearest, cosines = words.nearest_words(data, columns, neighbours)
        notes = [f"{cosine:.2f}" for cosine in cosines]
        panels.chips(markup.word_chips(data, nearest, notes), "nearest-words")
        st.caption("Cosine between the words' weights across the topics; 1 is the same pattern.")

with st.card("In context", height="content"), panels.explained():
    rows = words.documents_using(data, terms, view.where)
    st.caption(f"{len(rows):,} documents use {'any of these words' if len(terms) > 1 else 'it'}.")
    panels.document_list(
        data,
        rows,
        "contexts",
        (terms, view.where),
        find=lambda text: words.term_spans(data, text, columns),
    )
