"""Every page on every shape of model, and the links that lead to them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.odd_models import CORPUS, ODD_MODELS, toy
from tests.pages import CHARTS, open_page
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
}


def said(elements):
    return " ".join(element.value for element in elements).replace("\\", "")


@pytest.mark.parametrize("page", CHARTS)
@pytest.mark.parametrize("name", ODD_MODELS)
def test_every_page_draws_or_says_what_it_lacks(name, page):
    data = ODD_MODELS[name]()
    for topic in data.topic_ids[[0, len(data.topic_ids) // 2]]:
        app = open_page(data, page, topic=str(topic))
        if (name, page) in LACKING:
            assert LACKING[name, page] in said(app.info)
        else:
            assert len(app.get("vega_lite_chart")) >= CHARTS[page]


def test_a_link_to_what_is_not_there_says_so():
    app = open_page(toy(), "topics", topic="9", word="piano", doc="zz", by="no")
    assert "topic 9; doc zz; by no" in said(app.warning)
    assert app.session_state["place"].words == ("piano",)


@pytest.mark.filterwarnings("ignore::twcore.TopicloomWarning")
@given(
    st.builds(
        place.Place,
        model=st.just("m"),
        topic=st.sampled_from([-1, 5, 46, 52]),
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
