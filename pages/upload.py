"""Open a model of one's own, with its corpus."""

from functools import partial

import streamlit as st

from twcore.ui import models, panels, session, shell
from twcore.ui.fitting import source
from twcore.ui.uploads import form, shelf

view = shell.enter()

left, right = st.columns(2)
with left, st.card("1. The model"):
    model = form.upload("model", "One file, several files, a folder, a zip or a .loom bundle")
    if model and model.result:
        form.show_model(model.result.facts)
    else:
        st.caption(
            "From scikit-learn, Gensim, BERTopic, Turftopic, topicwizard or MALLET, or a "
            "topic-term and a document-topic CSV. Files are read as data: nothing in them is run."
        )

with right, st.card("2. Its corpus"):
    can_share = view.place.model in models.uploads() and view.data.texts is not None
    is_shared = can_share and st.toggle("The same as the open model's")
    hint = "A table, a text file of lines, or many documents"
    corpus = None if is_shared else form.upload("corpus", hint)
    if not is_shared and (corpus is None or corpus.result is None):
        st.caption(
            form.corpus_advice(model.result.facts)
            if model and model.result
            else "CSV, TSV, Excel, Parquet or JSON Lines; or a txt, md, docx or pdf for each text."
        )

table, columns = None, None
if is_shared:
    shared = source.of_open_model(view)
    table, columns = shared.table, shared.columns | {"groups": None, "rows": len(shared.corpus)}
elif corpus and corpus.result:
    with st.card("3. Its columns", height="content"):
        has_texts = bool(model and model.result and model.result.facts["keeps_texts"])
        table = partial(bytes, corpus.result.output)
        columns = form.choose_columns(corpus.result.facts, has_texts)

is_ready = (
    model is not None and model.result is not None and (corpus is None or columns is not None)
)
if st.button("Open the model", type="primary", disabled=not is_ready) and model:
    with panels.explained():
        form.open_uploads(model, table, columns)
st.caption(
    "Uploaded models stay on this computer until you remove them."
    if models.is_local()
    else "Only this browser can open what you upload. The server deletes it after "
    f"{shelf.IDLE_HOURS} hours without a visit, and may lose it sooner: keep its bundle."
)

if uploads := models.uploads():
    with st.card("Your uploads", height="content"):
        titles = models.offered()
        for key in uploads:
            row = st.container(horizontal=True, vertical_alignment="center")
            row.text_input(
                "The upload's name",
                titles[key],
                120,
                label_visibility="collapsed",
                **session.bound(key, titles[key], partial(form.rename, key)),
            )
            if key == view.place.model:
                with row:
                    panels.bundle_button(view, "Download the bundle")
            row.button("Open", f"open-{key}", on_click=session.show_model, args=[key])
            row.button("Remove", f"remove-{key}", on_click=models.remove_upload, args=[key])
