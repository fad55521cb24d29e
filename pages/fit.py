"""From documents to a model."""

import streamlit as st

from twcore.ui import models, panels, session, shell
from twcore.ui.fitting import form, job, results, source
from twcore.ui.markup import plain
from twcore.ui.uploads.limits import FitLimits

view = shell.enter()
running = st.session_state.get("fit job")
if running is not None and running.is_done:
    st.session_state["fit outcome"] = st.session_state.pop("fit job")
    if running.keys:
        session.open_model(running.keys[0])
    st.rerun()
outcome = st.session_state.get("fit outcome")

with st.container():
    if view.data.recipe is not None:
        results.record(view, outcome is not None and len(outcome.keys) > 1)

corpus, settings = None, None
with st.card("1. The corpus", height="content"), panels.explained():
    corpus = source.choose(view)

left, right = st.columns(2)
with left, st.card("2. Its words", height="content"), panels.explained():
    settings = form.preparing()
    if view.data.recipe is not None:
        st.button("Use the open model's settings", on_click=form.adopt, args=[view.data.recipe])
with right, st.card("The vocabulary that results"), panels.explained():
    if corpus is None or settings is None:
        st.caption("Its commonest terms appear here, and change as you change the settings.")
    else:
        form.preview(corpus, settings)

with left, st.card("3. The model", height="content"), panels.explained():
    if running is not None:
        results.progress(running)
    is_whole = settings is not None and not settings.passage_words
    method, topics, seeds = form.modelling(len(corpus.corpus) if corpus and is_whole else None)
    is_pressed = st.button("Fit", type="primary", disabled=corpus is None or running is not None)
    if is_pressed and corpus is not None and settings is not None:
        if not models.is_local() and corpus.corpus.texts is not None:
            FitLimits().check(corpus.corpus.texts, topics, len(topics) * len(seeds))
        request = form.request(corpus, settings, method) | {"topics": topics, "seeds": seeds}
        st.session_state["fit job"] = job.start(corpus.table(), request, models.own_shelf())
        st.session_state.pop("fit outcome", None)
        st.rerun()
    if outcome is not None and outcome.error:
        st.error(plain(outcome.error))
    elif outcome is not None and outcome.keys:
        st.success("It is fitted and open. The top of this page has its record and spreadsheets.")
        st.button("Go to its topics", on_click=session.follow, args=["page=topics"])

lesson = st.expander("How does the open model think that a document is written?", on_change="rerun")
if lesson.open:
    with lesson, panels.explained():
        results.lesson(view)
