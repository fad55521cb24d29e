import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import twcore
from tests.odd_models import ODD_MODELS, toy
from twcore import Filter, figures
from twcore.examples import variant_path
from twcore.figures.colours import dashes
from twcore.figures.documents import colouring
from twcore.figures.packing import Canvas
from twcore.figures.point_map import Box
from twcore.storage import bundle

ARGUMENTS = {
    "term_bars": [3],
    "topic_cloud": [3],
    "word_map": [["tax"]],
    "word_topics": [["tax"]],
    "document_topics": ["1790-Washington-1-1"],
    "document_timeline": ["1790-Washington-1-1"],
    "group_map": ["president"],
    "group_topics": ["party", "Whig"],
    "group_cloud": ["party", "Whig"],
    "group_heat_map": ["party"],
    "group_differences": ["party", "Whig"],
    "group_means": ["party", 3],
    "telling_topics": ["delivery", "spoken"],
    "word_ranks": [3],
    "topic_matches": [toy()],
    "model_quality": [[toy()]],
    "topic_flows": [[toy()]],
    "topic_stability": [[bundle.read(variant_path("example-seed"))]],
    "group_topic_grid": ["party"],
    "group_cloud_grid": ["party"],
    "topic_pair": [3, 5],
    "concept_compass": [3, 5],
}


@pytest.mark.parametrize("name", figures.__all__)
def test_every_figure_is_valid_vega_lite_with_data(name, example):
    data = ODD_MODELS["clusters"]() if name == "outlier_topics" else example
    spec = getattr(figures, name)(data, *ARGUMENTS.get(name, [])).to_dict(validate=True)
    assert any(spec["datasets"].values())


def test_figures_use_the_users_names(example):
    assert "Rivers" in figures.topic_map(twcore.rename(example, {12: "Rivers"})).to_json()
    assert "Rivers" not in figures.topic_map(example).to_json()


def test_circle_area_follows_importance_under_a_filter(example):
    whigs = Filter("party", ["Whig"])
    circles = figures.topic_map.parts(example, where=whigs).datasets["circles"].sort_values("row")
    areas = circles["radius"] ** 2
    np.testing.assert_allclose(
        areas / areas.sum(), twcore.tables.topics(example, where=whigs)["share"]
    )


def test_term_bars_by_hand():
    rows = figures.term_bars.parts(toy(), 3).datasets["rows"]
    assert rows["label"].tolist() == ["dollar", "recession", "computer"]
    assert rows["value"].tolist() == pytest.approx(20 * np.array([0.3, 0.24, 0.06]))  # tokens
    assert rows["reference"].tolist() == pytest.approx(20 * np.array([0.34, 0.24, 0.1125]))


@pytest.mark.parametrize("name", ODD_MODELS)
def test_every_topic_has_a_finite_place_of_its_own(name):
    data = ODD_MODELS[name]()
    places = figures.topic_map.parts(data).datasets["circles"][["x", "y"]]
    assert np.isfinite(places).all(axis=None)
    assert len(places.drop_duplicates()) == len(twcore.tables.topics(data))


def test_a_term_sizes_the_circles_by_its_distribution():
    circles = figures.topic_map.parts(toy(), term="dollar").datasets["circles"].sort_values("row")
    areas = circles["radius"] ** 2
    assert (areas / areas.sum()).tolist() == pytest.approx(np.array([0, 0.03, 0.01, 0.3]) / 0.34)


def test_the_matrix_has_area_by_weight_and_terms_down_the_diagonal(example):
    cells = figures.term_matrix.parts(toy()).datasets["cells"].set_index("target")["size"]
    assert len(cells) == np.count_nonzero(toy().topic_term)
    assert cells["topic=0&term=laser"] / cells["topic=2&term=piano"] == pytest.approx(0.55 / 0.9)
    cells = figures.term_matrix.parts(example).datasets["cells"]
    assert cells.loc[cells.groupby("y")["size"].idxmax(), "x"].is_monotonic_increasing


def test_the_compass_places_words_by_their_loadings():
    data = ODD_MODELS["signed"]()
    parts = figures.concept_compass.parts(data, 1, 3).datasets
    low, high = parts["ends"].to_numpy()
    places = parts["dots"].set_index("label").loc[list(data.vocab), ["x", "y"]]
    np.testing.assert_allclose(low + places * (high - low), data.topic_term[[1, 3]].T, atol=1e-12)


def test_zooming_in_labels_rarer_words(example):
    def labels(view):
        return set(figures.word_map.parts(example, view=view).datasets["labels"]["text"])

    assert len(labels(Box(0.4, 0.7, 0.4, 0.7)) - labels(Box())) > 25


def test_dates_are_coloured_in_ranges_and_many_names_are_pooled(example):
    by_date = colouring(example, "date")
    assert by_date.legend[0].startswith("1790-01-08 to ")
    assert (np.diff(by_date.codes[np.argsort(example.metadata["date"])]) >= 0).all()
    assert colouring(example, "president").legend[-1] == "23 other groups"


@given(st.lists(st.tuples(*[st.floats(1, 120)] * 4), max_size=25))
def test_placed_boxes_neither_overlap_nor_leave_the_canvas(wishes):
    canvas, boxes = Canvas(200, 150), []
    for x, y, width, height in wishes:
        if place := canvas.place(x, y, width, height, reach=60):
            half = np.array([width, height]) / 2 - 1e-6
            boxes.append((place - half, place + half))
    assert all((low >= 0).all() and (high <= (200, 150)).all() for low, high in boxes)
    for (low, high), (other_low, other_high) in itertools.combinations(boxes, 2):
        assert (high <= other_low).any() or (other_high <= low).any()


def test_lines_that_the_colour_blind_would_confuse_are_dashed():
    orange, green, blue = "#e8802a", "#78b141", "#3f7fc4"
    assert dashes([blue, orange, green, orange]) == ["1,0", "1,0", "6,3", "2,2"]
