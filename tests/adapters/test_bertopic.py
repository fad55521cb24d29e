"""The BERTopic adapter against BERTopic itself."""

import copy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from bertopic import BERTopic
from bertopic.backend import BaseEmbedder
from bertopic.dimensionality import BaseDimensionalityReduction
from bertopic.representation import KeyBERTInspired
from bertopic.vectorizers import ClassTfidfTransformer
from hdbscan import HDBSCAN
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from twcore_adapters.bertopic import BertopicAdapter
from umap import UMAP

import twcore
from tests.adapters.answers import assigned, names, raw, top_terms
from tests.pages import assert_every_page_draws, open_page
from twcore import TopicloomError, figures, tables
from twcore.analysis import reading, tokens
from twcore.testing import check_adapter

WITHOUT_LIBRARIES = """
import sys

def refuse(event, details):
    if event == "socket.connect":
        sys.exit("It used the network.")
    if event == "import" and details[0] in ("bertopic", "torch", "umap", "hdbscan"):
        sys.exit(f"It imported {details[0]}.")

sys.addaudithook(refuse)
import twcore
print(*(twcore.prepare(path).fingerprint for path in sys.argv[1:]))
"""


class Backend(BaseEmbedder):
    def embed(self, documents, verbose=False):
        return self.embedding_model.encode(documents)


def new_model(**options):
    defaults = {
        "umap_model": PCA(5, random_state=0),
        "hdbscan_model": HDBSCAN(
            8, min_samples=2, cluster_selection_method="leaf", prediction_data=True
        ),
        "vectorizer_model": CountVectorizer(stop_words="english"),
    }
    return BERTopic(**defaults | options)


@pytest.fixture(scope="module")
def zoo(texts, embeddings, encoder, sample):
    def fit(y=None, **options):
        return new_model(**options).fit(texts, embeddings, y=y)

    reducer = UMAP(n_components=5, metric="cosine", random_state=0, compatibility_layout=False)
    fitted = {
        "default": fit(umap_model=reducer),
        "probabilities": fit(calculate_probabilities=True),
        "kmeans": fit(
            hdbscan_model=KMeans(6, random_state=0),
            vectorizer_model=CountVectorizer(ngram_range=(1, 2)),
            ctfidf_model=ClassTfidfTransformer(bm25_weighting=True),
        ),
        "keybert": fit(embedding_model=Backend(encoder), representation_model=KeyBERTInspired()),
        "supervised": fit(
            sample["party"].factorize()[0],
            umap_model=BaseDimensionalityReduction(),
            hdbscan_model=LogisticRegression(),
        ),
        "zero-shot": fit(
            embedding_model=Backend(encoder),
            zeroshot_topic_list=["gold silver currency", "navy ships"],
            zeroshot_min_similarity=0.6,
            calculate_probabilities=True,
        ),
    }
    fitted["reduced"] = copy.deepcopy(fitted["probabilities"]).reduce_topics(texts, nr_topics=5)
    fitted["reduced"].set_topic_labels({1: "A theme"})
    whole = fitted["no outliers left"] = copy.deepcopy(fitted["probabilities"])
    moved = whole.reduce_outliers(texts, whole.topics_, strategy="c-tf-idf")
    whole.update_topics(texts, topics=moved, vectorizer_model=whole.vectorizer_model)
    return fitted


def assert_matches(data, model):
    info = model.get_topic_info().sort_values("Topic")
    table = tables.topics(data)
    assert table["topic"].tolist() == info["Topic"].tolist()
    assert table["documents"].tolist() == info["Count"].tolist()
    assert names(data) == info.get("CustomName", info["Name"]).tolist()
    assert table["words"].tolist() == [", ".join(filter(None, w)) for w in info["Representation"]]
    assert assigned(data) == list(model.topics_)
    assert data.warnings == ()


CASES = [
    "default",
    "probabilities",
    "kmeans",
    "keybert",
    "supervised",
    "zero-shot",
    "reduced",
    "no outliers left",
]


@pytest.mark.parametrize("case", CASES)
def test_every_way_of_saving_gives_bertopics_answers(case, zoo, sample, tmp_path):
    model, sources = zoo[case], [zoo[case]]
    for form in ("pickle", "safetensors", "pytorch"):
        model.save(
            str(tmp_path / form), form, save_embedding_model=form == "pickle", save_ctfidf=True
        )
        sources.append(tmp_path / form)
    cleaned = model.vectorizer_model.transform(model._preprocess_text(sample["text"].to_numpy()))
    for source in sources:
        data = twcore.prepare(source, sample)
        assert_matches(data, model)
        np.testing.assert_array_equal(data.topic_term.toarray(), model.c_tf_idf_.toarray().clip(0))
        assert (data.counts != cleaned).nnz == 0
    assert_every_page_draws(twcore.prepare(tmp_path / "pickle", sample))


def test_the_adapter_conforms(zoo, texts):
    data = check_adapter(BertopicAdapter(), zoo["probabilities"], texts)
    assert twcore.prepare({"model": zoo["probabilities"], "k": [1]}).fingerprint == data.fingerprint
    assert top_terms(data) == {
        t: [w for w, _ in words] for t, words in zoo["probabilities"].get_topics().items()
    }


@pytest.mark.parametrize("case", ["probabilities", "reduced", "no outliers left", "zero-shot"])
def test_stored_probabilities_stay_as_they_are_under_their_own_ids(case, zoo):
    model, data = zoo[case], twcore.prepare(zoo[case])
    np.testing.assert_array_equal(
        raw(data)[:, -model.probabilities_.shape[1] :], model.probabilities_
    )
    if case == "probabilities":
        row = int(np.nanargmin(model.probabilities_.sum(axis=1)))
        bars = (
            figures.document_topics.parts(data, row, raw=True).datasets["rows"].set_index("label")
        )
        assert bars["value"]["Unassigned"] == pytest.approx(1 - model.probabilities_[row].sum())


def test_a_pickle_alone_has_embeddings_strengths_and_some_texts(zoo, embeddings, tmp_path):
    zoo["default"].save(str(tmp_path / "m.pkl"), "pickle")
    data = twcore.prepare(tmp_path / "m.pkl")
    np.testing.assert_allclose(data.embeddings, embeddings)
    np.testing.assert_array_equal(data.assignment_strengths, zoo["default"].probabilities_)
    assert list(data.sample_texts[data.row_of(2)]) == zoo["default"].get_representative_docs(2)
    assert any("texts that the model kept" in c.value for c in open_page(data, "topics").caption)


def test_a_folder_without_ctfidf_has_the_displayed_words(zoo, sample, tmp_path):
    zoo["reduced"].save(str(tmp_path / "m"), "safetensors", save_embedding_model=False)
    data = twcore.prepare(tmp_path / "m", sample)
    assert_matches(data, zoo["reduced"])
    assert tables.topics(data)["importance"].tolist() == tables.topics(data)["documents"].tolist()
    assert_every_page_draws(data)
    (tmp_path / "m" / "config.json").unlink()
    with pytest.raises(TopicloomError, match="lacks its file config.json"):
        twcore.prepare(tmp_path / "m")


def test_highlights_follow_bertopics_cleaning():
    texts = ["Self-sufficiency, at last!", "The army's war."] * 6
    model = new_model(
        umap_model=BaseDimensionalityReduction(), hdbscan_model=KMeans(2, random_state=0)
    )
    found = tokens.locate(twcore.prepare(model.fit(texts, np.tile(np.eye(2), (6, 1)))), texts[0])
    assert texts[0][found.starts[0] : found.ends[0]] == "Self-sufficiency"


def test_a_live_model_infers_pasted_text_itself(zoo, texts):
    model, text = (
        zoo["keybert"],
        "Gold and silver coin in the Treasury, and the notes of the banks.",
    )
    passage = reading.pasted_passage(data := twcore.prepare(model, texts), text)
    np.testing.assert_allclose(passage.shares[1:], model.approximate_distribution(text)[0][0])
    assert data.topic_ids[passage.assigned] == model.transform([text])[0][0]
    assert any("library describes it as" in m.value for m in open_page(data, "topics").markdown)


def test_only_outliers_are_no_topics(way, texts, embeddings, tmp_path):
    new_model(hdbscan_model=HDBSCAN(400)).fit(texts, embeddings).save(str(tmp_path / "m"), "pickle")
    with pytest.raises(TopicloomError, match="found no topics"):
        way(tmp_path / "m")


@pytest.mark.parametrize("case", ["kmeans", "reduced", "no outliers left"])
def test_every_interface_keeps_ids_and_follows_the_assignment(way, case, zoo, sample, tmp_path):
    zoo[case].save(str(tmp_path / "m.pkl"), "pickle")
    sample.to_csv(tmp_path / "corpus.csv", index=False)
    opened = way(tmp_path / "m.pkl", tmp_path / "corpus.csv")
    assert_matches(opened.data, zoo[case])
    assert opened.table("documents")["topic"].tolist() == list(zoo[case].topics_)


def test_files_open_without_bertopic_torch_or_the_network(zoo, tmp_path):
    zoo["keybert"].save(str(tmp_path / "m.pkl"), "pickle")
    zoo["keybert"].save(
        str(tmp_path / "m"), "pytorch", save_ctfidf=True, save_embedding_model="a/b"
    )
    command = [sys.executable, "-c", WITHOUT_LIBRARIES, tmp_path / "m.pkl", tmp_path / "m"]
    printed = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    assert printed.split() == [twcore.prepare(zoo["keybert"]).fingerprint] * 2


@pytest.mark.parametrize("tuned", [True, False])
@pytest.mark.parametrize("case", ["default", "reduced"])
def test_the_timeline_equals_topics_over_time(case, tuned, zoo, sample, tmp_path):
    model, days = copy.deepcopy(zoo[case]), pd.to_datetime(sample["date"])
    model.save(str(tmp_path / "m"), "safetensors", save_ctfidf=True)
    data = twcore.prepare(tmp_path / "m", sample)
    options = {"evolution_tuning": False, "global_tuning": tuned}
    ours = tables.timeline(data, bins=5, **options).query("documents > 0")
    theirs = model.topics_over_time(sample["text"].tolist(), days.tolist(), nr_bins=5, **options)
    assert ours["topic"].tolist() == theirs["Topic"].tolist()
    assert ours["documents"].tolist() == theirs["Frequency"].tolist()
    for cell, words in zip(ours.itertuples(), theirs["Words"], strict=True):
        rows = days.between(cell.start, cell.end, "left") & (np.array(model.topics_) == cell.topic)
        joined = pd.DataFrame({"Document": [" ".join(sample["text"][rows])]})
        weights = normalize(model._c_tf_idf(joined, fit=False)[0], "l1")
        weights += tuned * normalize(model.c_tf_idf_, "l1")[data.row_of(cell.topic)]
        own, other = (
            [weights[0, data.vocab.index(w)] for w in line.split(", ")]
            for line in (cell.words, words)
        )
        assert own == pytest.approx(other)  # the same words, or ones that tie with them
