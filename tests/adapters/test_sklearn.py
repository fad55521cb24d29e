"""The scikit-learn adapter against scikit-learn itself."""

import json
import pickle
import zipfile
from pathlib import Path

import joblib
import numpy as np
import pytest
import snowballstemmer
from scipy.special import softmax
from sklearn.base import BaseEstimator
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, LatentDirichletAllocation, MiniBatchNMF, TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.feature_selection import VarianceThreshold
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer
from twcore_adapters.sklearn import SklearnAdapter

import twcore
from tests.adapters.answers import raw
from twcore import TopicloomError, TopicloomWarning, tables
from twcore.analysis import reading
from twcore.testing import check_adapter

OLD = Path(__file__).parents[1] / "data" / "old_sklearn"
STEMMER = snowballstemmer.stemmer("english")
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def lda():
    return LatentDirichletAllocation(4, max_iter=3, doc_topic_prior=0.3, random_state=0)


def stems(text):
    return STEMMER.stemWords(CountVectorizer(stop_words="english").build_analyzer()(text))


def long_words(text):
    return [word for word in text.split() if len(word) > 3 and word.isalpha()]


def first_halves(texts):
    return [text[: len(text) // 2] for text in texts]


def saved(model, folder):
    joblib.dump(model, folder / "model.joblib", compress=3)
    return folder / "model.joblib"


VARIANTS = {
    "lda": lambda: [CountVectorizer(min_df=3), lda()],
    "binary phrases": lambda: [
        CountVectorizer(min_df=3, binary=True, ngram_range=(1, 3), stop_words="english"),
        lda(),
    ],
    "cased, own pattern": lambda: [
        CountVectorizer(min_df=3, lowercase=False, token_pattern=r"\b(\w{3,})s?\b"),
        NMF(4, random_state=0),
    ],
    "sublinear l1": lambda: [
        TfidfVectorizer(min_df=3, sublinear_tf=True, norm="l1", stop_words=["the", "of"]),
        NMF(4, alpha_W=1e-6, l1_ratio=0.5, shuffle=True, random_state=3),
    ],
    "separate idf, KL": lambda: [
        CountVectorizer(min_df=3),
        TfidfTransformer(smooth_idf=False),
        NMF(4, solver="mu", beta_loss="kullback-leibler", init="nndsvda"),
    ],
    "no idf, float32": lambda: [TfidfVectorizer(min_df=3, use_idf=False, dtype=np.float32), NMF(4)],
    "minibatch": lambda: [TfidfVectorizer(min_df=3), MiniBatchNMF(4, random_state=0)],
    "lsa": lambda: [CountVectorizer(min_df=3), Normalizer(), TruncatedSVD(4, random_state=0)],
    "characters": lambda: [CountVectorizer(analyzer="char_wb", ngram_range=(2, 3)), NMF(4)],
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_live_and_saved_models_give_the_librarys_numbers(variant, sample, tmp_path):
    texts = sample["text"][:200]
    pipeline = make_pipeline(*VARIANTS[variant]()).fit(texts)
    before = pickle.dumps(pipeline)
    opened = [twcore.prepare(model, texts) for model in (pipeline, saved(pipeline, tmp_path))]
    assert pickle.dumps(pipeline) == before
    counter = CountVectorizer(analyzer=pipeline[0].build_analyzer(), vocabulary=opened[0].vocab)
    for data in opened:
        assert data.vocab == tuple(pipeline[0].get_feature_names_out())
        np.testing.assert_array_equal(data.topic_term, pipeline[-1].components_)
        tolerance = 1e-5 if "float32" in variant else 1e-9
        np.testing.assert_allclose(raw(data), pipeline.transform(texts), atol=tolerance)
        assert (data.counts != counter.transform(texts)).nnz == 0


@pytest.mark.parametrize("name", ["1.1.3_nmf.pkl", "1.1.3_lsa.pkl", "1.4.2_nmf.joblib"])
def test_files_of_older_versions_give_those_versions_numbers(name):
    data = twcore.prepare(OLD / name, json.loads((OLD / "texts.json").read_text()))
    np.testing.assert_allclose(raw(data), np.load((OLD / name).with_suffix(".npy")), atol=1e-7)


def test_parts_are_found_in_any_container(pipelines, sample, tmp_path):
    pipeline = pipelines["lda"]
    vectorizer, model = pipeline
    search = GridSearchCV(pipeline, {})
    search.best_estimator_ = pipeline
    containers = [
        (model, vectorizer),
        {"topics": model, "words": vectorizer, "k": 6, "texts": ["a"], "more": KMeans()},
        (vectorizer, model, TfidfTransformer().fit(vectorizer.transform(sample["text"]))),
        (CountVectorizer(vocabulary=list(vectorizer.get_feature_names_out())), model),
        {"pipeline": pipeline, "same": model},
        make_pipeline(make_pipeline(vectorizer), "passthrough", model, Normalizer()),
        search,
    ]
    expected = pipeline.transform(sample["text"][:300])
    for container in containers:
        for source in (container, saved(container, tmp_path)):
            np.testing.assert_allclose(raw(twcore.prepare(source, sample[:300])), expected)


def test_what_is_not_a_whole_topic_model_is_named(pipelines, sample, tmp_path):
    vectorizer, model = pipelines["lda"]
    texts = sample["text"]
    cases = {
        "LatentDirichletAllocation, but no fitted vectorizer": model,
        "LogisticRegression, but no fitted topic model": make_pipeline(
            vectorizer, LogisticRegression()
        ),
        "no fitted topic model": make_pipeline(CountVectorizer(), NMF()),
        "more than one topic model": (vectorizer, model, pipelines["nmf"][-1]),
        "The step VarianceThreshold": make_pipeline(
            CountVectorizer(min_df=20), VarianceThreshold(), NMF(2)
        ).fit(texts),
        r"vocabulary has \d+ terms, but topic_term has \d+": (
            CountVectorizer(max_features=50).fit(texts),
            NMF(2).fit(np.ones((5, 60))),
        ),
        "a list of int": [1, 2],
    }
    for message, case in cases.items():
        for source in (case, saved(case, tmp_path)):
            with pytest.raises(TopicloomError, match=message):
                twcore.prepare(source, texts)


@pytest.mark.filterwarnings("ignore:The parameter 'token_pattern'")
def test_a_models_own_code_runs_only_when_live_or_trusted(sample, tmp_path):
    texts = sample["text"]
    pipeline = make_pipeline(
        FunctionTransformer(first_halves), CountVectorizer(tokenizer=long_words, min_df=3), lda()
    ).fit(texts)
    path, expected = saved(pipeline, tmp_path), pipeline.transform(texts)
    np.testing.assert_allclose(raw(twcore.prepare(pipeline, texts)), expected)
    np.testing.assert_allclose(raw(twcore.prepare(path, texts, trust=True)), expected)
    tokens = [long_words(text.lower()) for text in first_halves(texts)]
    np.testing.assert_allclose(raw(twcore.prepare(path, texts, tokens=tokens)), expected)
    with pytest.warns(TopicloomWarning, match="tokenizer and step FunctionTransformer"):
        twcore.prepare(path, texts)


def test_a_corpus_that_lacks_the_vocabulary_is_refused(pipelines, sample):
    stemmed = [" ".join(stems(text)) for text in sample["text"]]
    pipeline = make_pipeline(CountVectorizer(min_df=3), lda()).fit(stemmed)
    with pytest.raises(TopicloomError, match=r"covers \d\d% of the model's vocabulary.*tokens="):
        twcore.prepare(pipeline, sample)
    with pytest.raises(TopicloomError, match="Check the text column"):
        twcore.prepare(pipelines["lda"], sample, text="president")
    counted = twcore.prepare(pipeline, sample, counts=pipeline[0].transform(stemmed))
    np.testing.assert_allclose(raw(counted), pipeline.transform(stemmed))


@pytest.mark.parametrize("size", [1, 3, 30, 300])
def test_a_small_part_of_the_corpus_is_not_doubted(size, pipelines, sample):
    assert twcore.prepare(pipelines["lda"], sample.sample(size, random_state=0)).warnings == ()


def test_texts_are_never_opened_as_files(sample, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("treaty treaty treaty")
    pipeline = make_pipeline(CountVectorizer(min_df=5), lda()).fit(sample["text"])
    pipeline[0].input = "filename"
    data = twcore.prepare(saved(pipeline, tmp_path), [str(secret), *sample["text"]])
    assert data.counts[0, data.vocab.index("treaty")] == 0


@pytest.mark.parametrize("name", ["lda", "nmf", "lsa"])
def test_empty_texts_stay_in_place_unassigned(name, pipelines, sample):
    data = twcore.prepare(pipelines[name], ["", None, "the of and", *sample["text"][:50]])
    assert tables.documents(data)["topic"].isna().tolist() == [True] * 3 + [False] * 50
    assert tables.topics(data)["documents"].sum() == 50


def test_a_bundle_infers_new_text_as_the_model_does(pipelines, prepared, tmp_path):
    twcore.save(prepared["lda"], tmp_path / "lda.loom")
    text = "The treaty with Mexico, and the public debt."
    passage = reading.pasted_passage(twcore.load(tmp_path / "lda.loom"), text)
    np.testing.assert_allclose(passage.shares, pipelines["lda"].transform([text])[0])


class Mixture(BaseEstimator):
    """Like tweetopic's models: not scikit-learn's own, but with components_ and transform."""

    def fit(self, counts, y=None):
        self.components_ = lda().fit(counts).components_
        return self

    def transform(self, counts):
        phi = self.components_ / self.components_.sum(axis=1, keepdims=True)
        return softmax(counts @ np.log(phi).T, axis=1)


def test_any_estimator_infers_when_live_and_is_estimated_from_a_file(sample, tmp_path):
    texts = sample["text"]
    pipeline = make_pipeline(CountVectorizer(min_df=5, stop_words="english"), Mixture()).fit(texts)
    live, read = (twcore.prepare(m, texts) for m in (pipeline, saved(pipeline, tmp_path)))
    np.testing.assert_allclose(raw(live), pipeline.transform(texts))
    np.testing.assert_allclose(reading.pasted_passage(live, texts[0]).shares, raw(live)[0])
    assert not live.notes
    assert "estimated from the topic-term weights" in read.notes[0]
    assert np.mean(raw(read).argmax(axis=1) == raw(live).argmax(axis=1)) > 0.9


@pytest.mark.parametrize("name", ["lda", "nmf", "lsa"])
def test_the_adapter_conforms(name, pipelines, sample):
    assert check_adapter(SklearnAdapter(), pipelines[name], sample["text"]).n_documents == 600


def test_a_vectorizer_and_a_model_in_two_files_of_a_zip(pipelines, sample, tmp_path):
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        for name, step in pipelines["lda"].steps:
            archive.writestr(f"saved/{name}.pkl", pickle.dumps(step))
        archive.writestr("__MACOSX/saved/._lda.pkl", "clutter")
        archive.writestr("saved/README", "A note.")
    data = twcore.prepare(tmp_path / "both.zip", sample)
    np.testing.assert_allclose(raw(data), pipelines["lda"].transform(sample["text"]))
