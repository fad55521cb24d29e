"""Which topics do several models share, and which model should I use?"""

import streamlit as st

from twcore import figures, tables
from twcore.analysis import choosing, matching
from twcore.errors import MissingInputError
from twcore.figures.comparing import MOST_TOPICS
from twcore.figures.flows import LEAST_PART
from twcore.ui import charts, comparing, models, panels, session, shell
from twcore.ui.markup import plain

VIEWS = {"choose": "Which model?", "match": "Matched topics"}

view = shell.enter()
titles = models.offered()
data = view.data.overlay(title=titles[view.place.model])  # which no other model has
keys = [key for key in titles if key != view.place.model]
if not keys:
    raise MissingInputError("Comparing takes a second model. Fit or upload one under Models.")
# Those of the same kind come first: other uploads, or other examples.
likely = [
    key for key in keys if (key in models.uploads()) == (view.place.model in models.uploads())
]
with st.container(horizontal=True, vertical_alignment="center"):
    kind = session.views("compare-view", VIEWS)
    chosen = st.multiselect(
        "Compare with",
        keys,
        (likely or keys[:1])[-comparing.MOST_MODELS + 1 :],
        titles.__getitem__,
        max_selections=comparing.MOST_MODELS - 1,
        key=f"compared-{view.place.model}",
        label_visibility="collapsed",
        persist_state="session",
    )
if not chosen:
    raise MissingInputError("Choose the models to compare this one with.")
opened = {key: comparing.opened(key) for key in chosen}
others = list(opened.values())

if kind == "choose":
    with st.card("The models", height="content") as card:
        table = tables.models(data, others)
        with card.header_extras:
            panels.table_button(view, "models", lambda: table)
        charts.draw(figures.model_quality.parts(data, others), "models", "The models' measures")
        best, reasons = choosing.suggestion(table)
        st.markdown(f"**Start with {plain(table['model'][best])}.** {plain(reasons)}")
        if best:  # the open model is the first
            st.button("Open it", on_click=session.show_model, args=[chosen[best - 1]])
        st.caption(
            "The models as they were fitted, with coherence in the same texts for all. Stability "
            "takes a second seed. "
            "Measures only narrow the choice: read the topics before you settle on a model."
        )
    left, right = st.columns([13, 7])
    with left, st.card("How topics split", height="content"), panels.explained():
        charts.draw(figures.topic_flows.parts(data, others), "flows", "Flows between topics")
        st.caption(
            "A band is the documents that two topics share or, without a common corpus, their "
            f"likeness. Those under {LEAST_PART:.0%} of both topics are left out."
        )
    with right, st.card("Which topics come back", height="content"), panels.explained():
        charts.draw(figures.topic_stability.parts(data, others), "stability", "Stability of topics")
        st.caption("Mean cosine to its partner under other seeds. Below 0.5, it does not return.")
else:
    with st.container(horizontal=True, vertical_alignment="center"):
        key = st.selectbox(
            "Other", chosen, format_func=titles.__getitem__, label_visibility="collapsed"
        )
        by = st.radio("By", ["Words", "Documents"], horizontal=True, label_visibility="collapsed")
    other = opened[key]
    one, two = matching.matches(data, other)
    left, right = st.columns([13, 7])
    with left, st.card("Every pair of topics", height="content"), panels.explained():
        cells = figures.topic_matches.parts(
            data, other, by="words" if by == "Words" else "documents"
        )
        charts.draw(cells, "matches", "Similarity of the two models' topics")
        st.caption(f"Rows are this model's topics, at most {MOST_TOPICS}; darker is more alike.")
    with right:
        with st.card(f"Only in {plain(data.title)}", height="content"):
            comparing.unmatched(data, one, "only-here", is_open=True)
        with st.card(f"Only in {plain(other.title)}", height="content"):
            comparing.unmatched(other, two, "only-there", is_open=False)
    with st.card(f"{len(one):,} matched pairs", height="content") as card:
        with card.header_extras:
            panels.table_button(view, "compare", lambda: tables.compare(data, other))
        comparing.pairs(data, other)
        st.caption(f"One to one, with a cosine of {matching.MATCH} or more between their words.")
    with st.card("Carry your names over", height="content"):
        comparing.carry_names(data, other)
