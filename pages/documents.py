"""How is the corpus laid out, and what does the model see in one text?"""

import streamlit as st

from twcore import figures
from twcore.analysis import maps, search
from twcore.analysis.documents import corpus_of
from twcore.figures.documents import colouring
from twcore.ui import charts, finder, panels, reader, shell
from twcore.ui.markup import Chip, plain
from twcore.ui.session import bound, choose

view = shell.enter()
data, query = view.data, search.usable(view.data, view.place.query)
left, right = st.columns([11, 9])
row = None

with left, panels.explained():
    corpus = corpus_of(data)
    with st.card("Document map", height="content") as card:
        with card.header_extras:
            colour_by = st.selectbox(
                "Colour",
                ["", *data.metadata],
                format_func=lambda column: f"By {column}" if column else "Topic colours",
                key=f"colour-{view.place.model}",
                label_visibility="collapsed",
                width=170,
                persist_state="session",
            )
            panels.reset_button("document-map")
        st.text_input(
            "Search the texts",
            query,
            max_chars=search.MAX_QUERY_LENGTH,
            placeholder='Search the texts: whole words, "a phrase" or a stem*',
            icon=":material/search:",
            disabled=data.texts is None,
            label_visibility="collapsed",
            **bound("query", query, lambda text: choose(query=text.strip())),
        )
        view = panels.umap_status(view, maps.DOCUMENTS, "document-map")
        region = charts.region("document-map")
        row = finder.current_document(view, query)
        points = figures.document_map.parts(
            view.data,
            row,
            colour_by=colour_by or None,
            where=view.where,
            query=query,
            view=charts.zoom("document-map"),
            region=region,
        )
        charts.draw(points, "document-map", "Map of the documents")
        colours = colouring(data, colour_by or None, view.where)
        if colours.legend:
            panels.chips(list(map(Chip, colours.legend, colours.palette)), "legend")
        st.caption(
            f"{panels.layout_name(view, maps.DOCUMENTS)}: near documents are alike. Drag over a "
            "region to list it, scroll to zoom and shift-drag to move. Zoom in to click any point."
        )
    finder.draw(view, query, region)

with right:
    title = "A text" if row is None else f"Document {plain(corpus.ids.iloc[row])}"
    is_pasting = row is None or st.session_state.get("paste", False)
    with st.card("Your text" if is_pasting else title, height="content") as card:
        card.header_extras.toggle("Paste a text", key="paste", disabled=row is None)
        passage = reader.pasted(view) if is_pasting or row is None else reader.document(view, row)
    if passage is not None and passage.text:
        with st.card("Through the text", height="content"):
            reader.timeline(view, passage)
            st.caption("The topics of each full window of terms, as it slides along the text.")
    if passage is not None and row is not None:
        with st.card("Similar documents", height="content"):
            reader.similar(view, passage if is_pasting else row)
            basis = "topics" if is_pasting or data.embeddings is None else "embeddings"
            st.caption(f"By the cosine between their {basis}; 1 is the same.")
