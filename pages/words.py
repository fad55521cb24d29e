"""Which topics does a word belong to, which words are near it, and how is it used?"""

import streamlit as st

from twcore import figures
from twcore.analysis import maps, words
from twcore.analysis.terms import leading_term
from twcore.figures.colours import topic_colours
from twcore.ui import charts, markup, panels, shell
from twcore.ui.markup import plain
from twcore.ui.place import MAX_WORDS
from twcore.ui.session import bound, choose

SUGGESTIONS = 10_000

view = shell.enter()
data = view.data
terms = view.place.words or (leading_term(data, view.row),)
columns = words.columns_of(data, terms)


def choose_words(typed: list[str]) -> None:
    found = {text: words.find_term(data, text) for text in typed}
    choose(words=tuple(dict.fromkeys(term for term in found.values() if term is not None)))
    st.session_state["unknown words"] = [text for text, term in found.items() if term is None]


search, count = st.columns([3, 1])
search.multiselect(
    "Words",
    words.frequent_terms(data, SUGGESTIONS),
    placeholder=f"Search the vocabulary. Showing “{terms[0]}”, from the current topic.",
    accept_new_options=True,
    max_selections=MAX_WORDS,
    filter_mode="contains",
    select_all=False,
    **bound("words", list(view.place.words), choose_words),
)
neighbours = count.slider(
    "Nearest words to light up", 0, 100, 15, key="near", persist_state="session"
)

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
    for text in st.session_state.pop("unknown words", []):
        st.warning(f"“{plain(text)}” is not in the model's vocabulary: too rare, or a stop word.")
    with st.card(f"Topics of {plain(', '.join(terms))}", height="content"):
        bars = figures.word_topics.parts(data, terms, neighbours=neighbours, where=view.where)
        charts.draw(bars, "word-topics", "Topics of the chosen words")
        st.caption("Colour is for the chosen words; grey, for their nearest words together.")
    with st.card("Nearest words"):
        nearest, cosines = words.nearest_words(data, columns, neighbours)
        chips = markup.word_chips(
            [data.vocab[column] for column in nearest],
            topic_colours(data)[words.word_topics(data)[nearest]],
            [f"{cosine:.2f}" for cosine in cosines],
        )
        panels.chips(chips, "nearest-words")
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
