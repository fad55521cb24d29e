"""Every page on every shape of model, and the links that lead to them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.odd_models import CORPUS, ODD_MODELS, toy
from tests.pages import CHARTS, open_page, said, tour
from twcore.ui import place

# What a page must say instead, when the model lacks what it needs.
LACKING = {
    ("no documents", "documents"): "without documents",
    ("no documents", "groups"): "without documents",
    ("no corpus", "groups"): "no metadata",
    ("no metadata", "groups"): "no metadata",
    ("assignments alone", "groups"): "no metadata",
    ("no texts", "groups"): "Add the corpus's texts",
    ("one group", "groups"): "nothing to compare",
    ("no weight at all", "groups"): "has a topic",
    ("no weight at all", "documents"): "unassigned",
    **{
        (name, "timeline"): "no column of dates"
        for name in ("no documents", "no corpus", "no metadata", "assignments alone")
    },
    ("no texts", "timeline"): "Add the corpus's texts",
    ("one group", "timeline"): "no trend",
    ("no weight at all", "timeline"): "No period has a document",
    ("an unused topic", "timeline"): "",
    ("one topic", "pair"): "no second topic",
    ("one topic", "diagnostics"): "two topics or more",
    ("no documents", "diagnostics"): "without documents",
    ("no corpus", "diagnostics"): "Add the corpus's texts",
    ("no texts", "diagnostics"): "Add the corpus's texts",
    ("assignments alone", "diagnostics"): "never occur together",
}


@pytest.mark.parametrize("name", ODD_MODELS)
def test_every_page_draws_or_says_what_it_lacks(name):
    data = ODD_MODELS[name]()
    assert len(open_page(data, "topics", topic="").get("vega_lite_chart")) == 2
    for topic in set(data.topic_ids[[0, len(data.topic_ids) // 2]]):
        for page, app in tour(data, CHARTS, topic=str(topic), term="dollar"):
            if (name, page) in LACKING:
                assert LACKING[name, page] in said(app.info), page
            else:
                assert len(app.get("vega_lite_chart")) >= CHARTS[page], (page, said(app.info))


@pytest.mark.parametrize("name", ODD_MODELS)
def test_every_view_of_groups_and_time_draws_or_explains(name):
    for view in ("differences", "prediction", "stacked", "groups", "grid"):
        page = "groups" if view in ("differences", "prediction") else "timeline"
        app = open_page(ODD_MODELS[name](), page, view=view, by="kind", period="year")
        assert app.get("vega_lite_chart") or app.info


def test_a_link_cannot_annotate():
    app = open_page(toy(), "annotations", junk="1", star="0", merge=["0", "2"])
    assert "There are none yet" in said(app.info)


def test_a_link_to_what_is_not_there_says_so():
    app = open_page(toy(), "topics", topic="9", word="piano", doc="zz", by="no")
    assert "topic 9; doc zz; by no" in said(app.warning)
    assert app.session_state["place"].words == ("piano",)


@pytest.mark.filterwarnings("ignore::twcore.TopicloomWarning")
@given(
    st.builds(
        place.Place,
        model=st.just("m"),
        topic=st.sampled_from([None, -1, 5, 46, 52]),
        term=st.sampled_from([None, "ball"]),
        relevance=st.floats(0, 1),
        ranking=st.sampled_from(["relevance", "frex"]),
        other=st.sampled_from([None, 5]),
        branch=st.sampled_from([(), (5,), (52, 46)]),
        against=st.sampled_from([None, "NA"]),
        cluster=st.sampled_from([None, "year"]),
        adjust=st.sampled_from([(), ("year (decade)", "kind")]),
        period=st.sampled_from([None, "year"]),
        date_format=st.sampled_from([None, "%Y"]),
        themes=st.none() | st.integers(1, 3),
        words=st.sampled_from([(), ("piano", "ball")]),
        document=st.none() | st.integers(0, 4),
        by=st.just("kind"),
        groups=st.sampled_from([(), ("NA",), ("None", "NA")]),
        focus=st.sampled_from([None, "None"]),
        query=st.text(max_size=5),
    )
)
def test_a_link_leads_back_to_its_place(start):
    data = toy(topic_ids=[-1, 5, 46, 52], corpus=CORPUS.assign(id=["a", "1", "a", "0", "a"]))
    assert place.follow(place.start("m", data), place.to_link(start, data), data) == (start, [])
