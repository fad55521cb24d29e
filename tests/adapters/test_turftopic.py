"""The Turftopic adapter against Turftopic itself."""

import datetime

import joblib
import numpy as np
import pytest
import turftopic
from sklearn.cluster import HDBSCAN
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer
from twcore_adapters.turftopic import TurftopicAdapter

import twcore
from tests.adapters.answers import assigned, names, raw
from tests.pages import assert_every_page_draws
from twcore import Kind, tables
from twcore.analysis import reading
from twcore.testing import check_adapter

STORING = {
    "keynmf": lambda **common: turftopic.KeyNMF(5, **common),
    "s3": lambda **common: turftopic.SemanticSignalSeparation(5, **common),
    "gmm": lambda **common: turftopic.GMM(5, **common),
    "clustering": lambda **common: turftopic.ClusteringTopicModel(
        dimensionality_reduction=PCA(5, random_state=0),
        clustering=HDBSCAN(8, 2, cluster_selection_method="leaf", copy=True),
        n_reduce_to=4,
        **common,
    ),
}
NEURAL = {
    "autoencoding": lambda **common: turftopic.AutoEncodingTopicModel(
        4, n_epochs=3, combined=True, **common
    ),
    "fastopic": lambda **common: turftopic.FASTopic(4, n_epochs=3, **common),
}
pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture
def fit(encoder, texts, embeddings):
    def fit(name):
        vectorizer = CountVectorizer(min_df=5, stop_words="english")
        model = (STORING | NEURAL)[name](encoder=encoder, vectorizer=vectorizer, random_state=0)
        return model, model.fit_transform(texts, embeddings=embeddings)

    return fit


def assert_same_topics(data, model):
    assert data.topic_ids.tolist() == [topic for topic, _ in model.get_topics()]
    assert data.vocab == tuple(model.get_vocab())
    np.testing.assert_array_equal(data.topic_term, model.components_)
    # Turftopic orders tied words by chance.
    assert [sorted(n.split("_")[:2]) for n in names(data)] == [
        sorted(n.split("_")[:2]) for n in model.topic_names
    ]


@pytest.mark.parametrize("name", STORING)
def test_live_and_saved_models_give_turftopics_answers(name, fit, sample, tmp_path):
    model, rows = fit(name)
    check_adapter(TurftopicAdapter(), model, sample["text"])
    model.to_disk(tmp_path / "m")
    for source in (model, tmp_path / "m"):
        data = twcore.prepare(source, sample)
        assert_same_topics(data, model)
        np.testing.assert_allclose(raw(data), rows, atol=1e-9)
        assert data.warnings == ()
        if name in ("gmm", "clustering"):
            assert assigned(data) == model.labels_.tolist()
    assert (data.document_kind == Kind.FACTORS) == (name == "keynmf")
    assert_every_page_draws(data)


@pytest.mark.parametrize("name", ["keynmf", "s3", "clustering"])
def test_topic_data_brings_its_corpus_and_keeps_its_ids(name, fit, texts, embeddings, tmp_path):
    model, _ = fit(name)
    theirs = model.prepare_topic_data(texts, embeddings=embeddings)
    theirs.to_disk(tmp_path / "data.joblib")
    counter = CountVectorizer(vocabulary=model.get_vocab())
    for source in (theirs, tmp_path / "data.joblib"):
        data = twcore.prepare(source)
        assert_same_topics(data, model)
        np.testing.assert_array_equal(raw(data), theirs.document_topic_matrix)
        assert data.texts.tolist() == texts
        assert (data.counts != counter.transform(texts)).nnz == 0  # KeyNMF stores similarities
        assert data.clustering == (name == "clustering")


def test_a_dynamic_model_keeps_its_periods_and_its_users_names(
    encoder, sample, embeddings, tmp_path
):
    model = STORING["keynmf"](encoder=encoder, random_state=0)
    dates = [datetime.datetime.fromisoformat(date) for date in sample["date"]]
    model.fit_transform_dynamic(sample["text"].tolist(), dates, embeddings=embeddings, bins=3)
    model.rename_topics({2: "Money"})
    model.to_disk(tmp_path / "m")
    data = twcore.prepare(tmp_path / "m", sample)
    np.testing.assert_array_equal(data.time_slices.topic_term, model.temporal_components_)
    assert data.time_slices.edges.tolist() == list(model.time_bin_edges)
    assert names(data)[2] == "Money"
    table = tables.timeline(data).query("topic == 2")
    slices, _ = model.bin_timestamps(dates, 3)
    assert table["period_size"].tolist() == np.bincount(slices[raw(data).any(axis=1)]).tolist()
    leading = model.get_vocab()[model.temporal_components_[:, 2].argmax(axis=1)]
    assert [words.split(", ")[0] for words in table["words"]] == leading.tolist()
    assert_every_page_draws(data)


def test_a_trusted_model_infers_pasted_text_itself(fit, tmp_path):
    model, text = fit("s3")[0], "The treaty with Mexico."
    model.to_disk(tmp_path / "m")
    passage = reading.pasted_passage(twcore.prepare(tmp_path / "m", trust=True), text)
    np.testing.assert_allclose(passage.shares, model.transform([text])[0], atol=1e-6)


@pytest.mark.parametrize("name", NEURAL)
def test_neural_models_infer_when_live(name, fit, sample):
    model, _ = fit(name)
    data = twcore.prepare(model, sample)
    assert reading.pasted_passage(data, "The treaty.").shares.sum() == pytest.approx(1)
    assert_same_topics(data, model)  # so nothing above has refitted its vectorizer
    model.model.eval()
    np.testing.assert_allclose(raw(data), model.transform(sample["text"].tolist()), atol=1e-5)
    assert_every_page_draws(data)


def test_a_saved_fastopic_model_is_estimated(fit, sample, tmp_path):
    model, _ = fit("fastopic")
    model.to_disk(tmp_path / "m")
    data = twcore.prepare(tmp_path / "m", sample)
    assert_same_topics(data, model)
    assert "estimated" in data.notes[0]


def test_topicwizards_topic_data(pipelines, prepared, texts, tmp_path):
    pipeline = pipelines["nmf"]
    fields = {
        "corpus": texts,
        "vocab": pipeline[0].get_feature_names_out(),
        "document_term_matrix": pipeline[0].transform(texts),
        "document_topic_matrix": pipeline.transform(texts),
        "topic_term_matrix": pipeline[-1].components_,
        "document_representation": pipeline[0].transform(texts),
        "transform": pipeline.transform,
        "topic_names": [],
    }
    joblib.dump(fields, tmp_path / "data.joblib")
    ours = tables.topics(twcore.prepare(tmp_path / "data.joblib"))
    np.testing.assert_allclose(ours["importance"], tables.topics(prepared["nmf"])["importance"])
    # Its Gensim wrapper gives every document the same topics.
    mended = twcore.prepare(fields | {"document_topic_matrix": np.full((600, 6), 1 / 6)})
    assert "is not used" in mended.notes[0]
    assert len(set(assigned(mended))) == 6


def test_its_own_tree_and_subtopics_are_shown(fit, sample, tmp_path):
    model, _ = fit("keynmf")
    model.hierarchy[1].divide(n_subtopics=3)
    model.to_disk(tmp_path / "m")
    twcore.save(twcore.prepare(tmp_path / "m", sample), tmp_path / "m.loom")
    boxes = twcore.figures.icicle.parts(twcore.load(tmp_path / "m.loom")).datasets["boxes"]
    for label, child in zip(boxes["label"].tail(3), model.hierarchy[1].children, strict=True):
        assert label.startswith(f"1.{child.path[-1]} · {child.get_words()[0][0]}")
    model, _ = fit("clustering")
    data = twcore.prepare(model, sample)
    assert_every_page_draws(data)
    assert len(tables.themes(data, count=2)) == 2
