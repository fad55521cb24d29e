"""The Gensim adapter against Gensim itself."""

import copy
import pickle
import shutil

import numpy as np
import pytest
from gensim import models
from gensim.corpora import Dictionary
from gensim.matutils import corpus2dense
from gensim.parsing.preprocessing import STOPWORDS, preprocess_string
from gensim.utils import simple_preprocess
from twcore_adapters.gensim import GensimAdapter

import twcore
from tests.adapters.answers import raw, top_terms
from tests.pages import assert_every_page_draws
from twcore import TopicloomError
from twcore.analysis import reading
from twcore.testing import check_adapter

FITS = {
    "lda": lambda c, d: models.LdaModel(c, 5, d, passes=4, alpha="auto", random_state=0),
    "multicore": lambda c, d: models.LdaMulticore(c, 5, d, workers=1, passes=4, random_state=0),
    "nmf": lambda c, d: models.Nmf(c, 5, d, passes=4, random_state=0),
    "lsi": lambda c, d: models.LsiModel(c, 5, d, random_seed=0),
    "hdp": lambda c, d: models.HdpModel(c, d, T=12, random_state=0),
    "ensemble": lambda c, d: models.EnsembleLda(
        corpus=c,
        id2word=d,
        num_topics=4,
        num_models=3,
        passes=3,
        random_state=0,
        epsilon=0.9,
        min_cores=1,
    ),
}
# Gensim starts from random values, and its NMF stops early.
MEAN_ERROR = {"lsi": 1e-6, "hdp": 1e-6, "nmf": 0.02}


def bags(tokens, **options):
    dictionary = Dictionary(tokens)
    dictionary.filter_extremes(**{"no_below": 5} | options)
    return dictionary, [dictionary.doc2bow(words) for words in tokens]


def gensims_rows(model, corpus):
    model = getattr(model, "classic_model_representation", model)
    if hasattr(model, "inference"):
        gamma = model.inference(corpus)
        gamma = gamma[0] if isinstance(gamma, tuple) else gamma
        return gamma / gamma.sum(axis=1, keepdims=True)
    if isinstance(model, models.Nmf):
        rows = [model.get_document_topics(bag, minimum_probability=0) for bag in corpus]
        return corpus2dense(rows, model.num_topics).T
    return corpus2dense(model[corpus], model.num_topics).T


@pytest.fixture(scope="module")
def tokens(texts):
    return [[w for w in simple_preprocess(text) if w not in STOPWORDS] for text in texts]


@pytest.fixture(scope="module")
def lda(tokens):
    dictionary, corpus = bags(tokens)
    return FITS["lda"](corpus, dictionary)


@pytest.mark.parametrize("name", FITS)
def test_live_saved_and_pickled_models_give_gensims_answers(name, tokens, sample, tmp_path):
    dictionary, corpus = bags(tokens)
    model = FITS[name](corpus, dictionary)
    check_adapter(GensimAdapter(), model, sample["text"])
    model.save(str(tmp_path / "m.gensim"))
    model.save(str(tmp_path / "split.gz"), sep_limit=10)
    (tmp_path / "m.pkl").write_bytes(pickle.dumps(model))
    opened = [
        twcore.prepare(s, sample)
        for s in (model, *(tmp_path / n for n in ("m.gensim", "split.gz", "m.pkl")))
    ]
    topics, expected = model.get_topics(), gensims_rows(model, corpus)
    for data in opened:
        assert data.vocab == tuple(dictionary[term] for term in range(len(dictionary)))
        phi = data.topic_term / (data.topic_term.sum(axis=1)[:, None] if name == "nmf" else 1)
        np.testing.assert_allclose(phi, topics, atol=1e-6)
        np.testing.assert_array_equal(
            data.counts.toarray(), corpus2dense(corpus, len(dictionary)).T
        )
        np.testing.assert_allclose(raw(data), raw(opened[0]), atol=1e-9)
        assert np.abs(raw(data) - expected).mean() < MEAN_ERROR.get(name, 0.005)
        assert not any("TF-IDF" in note for note in data.notes)
    assert_every_page_draws(opened[1])


@pytest.mark.parametrize("name", ["lda", "nmf", "lsi", "hdp"])
def test_a_model_fitted_on_tfidf_is_given_tfidf(name, tokens, texts):
    dictionary, corpus = bags(tokens)
    weighted = models.TfidfModel(corpus)[corpus]
    model = FITS[name](weighted, dictionary)
    expected = gensims_rows(model, list(weighted))
    for data in (twcore.prepare(model, texts), twcore.prepare(model, texts, counts=weighted)):
        assert "fitted on TF-IDF" in data.notes[-1]
        assert np.abs(raw(data) - expected).mean() < MEAN_ERROR.get(name, 0.005)
        assert data.counts.sum() == sum(count for bag in corpus for _, count in bag)


def test_a_sequence_model_keeps_its_rows_and_periods(tokens, sample, tmp_path):
    dictionary, corpus = bags(tokens, keep_n=40)
    rows = [row for row, bag in enumerate(corpus) if bag][::15][:36]
    model = models.LdaSeqModel(
        [corpus[row] for row in rows],
        [20, 16],
        dictionary,
        0.01,
        2,
        em_min_iter=1,
        em_max_iter=1,
        random_state=0,
    )
    model.save(str(tmp_path / "m"))
    data = twcore.prepare(tmp_path / "m", sample.iloc[rows])
    np.testing.assert_allclose(raw(data), [model.doc_topics(row) for row in range(36)])
    for period in range(2):
        np.testing.assert_allclose(
            data.time_slices.topic_term[period], model.dtm_vis(period, [])[1]
        )
    table = twcore.tables.timeline(data).query("topic == 1")
    assert table["period_size"].tolist() == [20, 16]
    assert table["words"].iloc[1] == ", ".join(word for word, _ in model.print_topic(1, 1, 5))
    pasted = reading.pasted_passage(twcore.prepare(model), sample["text"][rows[0]])
    np.testing.assert_allclose(pasted.shares, model[corpus[rows[0]]])
    assert_every_page_draws(data)


def test_stems_need_the_users_tokens_or_bags(texts):
    tokens = [preprocess_string(text) for text in texts]
    dictionary, corpus = bags(tokens)
    model = FITS["lsi"](corpus, dictionary)
    with pytest.raises(TopicloomError, match="covers .* of the model's vocabulary.*tokens="):
        twcore.prepare(model, texts)
    for own in ({"tokens": tokens}, {"counts": corpus}):
        np.testing.assert_allclose(
            raw(twcore.prepare(model, texts, **own)), gensims_rows(model, corpus), atol=1e-5
        )


def test_phrases_replace_their_words():
    tokens = [["new_york", "tax"], ["new", "tax", "york"]]
    dictionary, corpus = bags(tokens, no_below=1, no_above=1)
    data = twcore.prepare(models.LsiModel(corpus, 1, dictionary), ["New York tax", "new tax, York"])
    np.testing.assert_array_equal(data.counts.toarray(), corpus2dense(corpus, 4).T)


def test_ids_with_gaps():
    words = {2 * number: f"w{number}" for number in range(24)}
    corpus = [
        [(term, 1 + term) for term in half] for half in (range(0, 24, 2), range(24, 48, 2))
    ] * 9
    model = models.LdaModel(corpus, 2, words, passes=9, random_state=0)
    data = twcore.prepare(model, counts=corpus)
    assert top_terms(data) == {topic: list(dict(model.show_topic(topic))) for topic in range(2)}
    np.testing.assert_allclose(raw(data), gensims_rows(model, corpus), atol=1e-3)


@pytest.mark.parametrize("companion", ["m.state", "m.id2word", "m.expElogbeta.npy"])
def test_a_missing_companion_is_named(companion, lda, tmp_path):
    lda.save(str(tmp_path / "m"))
    zipped = shutil.make_archive(tmp_path.with_suffix(".all"), "zip", tmp_path)
    assert twcore.prepare(zipped).fingerprint == twcore.prepare(lda).fingerprint
    (tmp_path / companion).unlink()
    with pytest.raises(TopicloomError, match=f"{companion} is missing"):
        twcore.prepare(tmp_path / "m")


def test_a_changed_or_absent_dictionary_is_named(lda, tokens):
    changed, terms = copy.deepcopy(lda), len(lda.id2word)
    changed.id2word.filter_extremes(keep_n=100)
    with pytest.raises(TopicloomError, match=f"has 100 words, but the model has {terms:,} terms"):
        twcore.prepare(changed)
    dictionary, corpus = bags(tokens)
    wordless = models.LsiModel(corpus, 2)
    with pytest.raises(TopicloomError, match="has no words"):
        twcore.prepare(wordless)
    assert twcore.prepare((wordless, dictionary)).vocab[7] == dictionary[7]
    with pytest.raises(TopicloomError, match="Found Gensim's Dictionary"):
        twcore.prepare(dictionary)


def test_tfidf_is_found_from_the_corpus_or_taken_from_a_supplied_model(tokens, texts, tmp_path):
    dictionary, corpus = bags(tokens)
    plain = models.TfidfModel(corpus)
    unscaled = models.TfidfModel(corpus, normalize=False)
    without_counts = FITS["lsi"](plain[corpus], dict(dictionary))
    other = FITS["lsi"](unscaled[corpus], dictionary)
    (tmp_path / "m.pkl").write_bytes(pickle.dumps((other, unscaled)))
    for source, model, tfidf in [
        (without_counts, without_counts, plain),
        (tmp_path / "m.pkl", other, unscaled),
    ]:
        expected = gensims_rows(model, list(tfidf[corpus]))
        np.testing.assert_allclose(raw(twcore.prepare(source, texts)), expected, atol=1e-4)


def test_a_placeholder_keeps_lower_casing_and_lemmas_are_noticed(tokens, texts):
    dictionary, corpus = bags([[*words, "NUM"] for words in tokens[:9]] + tokens[9:])
    data = twcore.prepare(FITS["lsi"](corpus, dictionary), texts)
    assert data.counts[:, [data.vocab.index("congress")]].sum() == sum(
        w.count("congress") for w in tokens
    )
    dictionary, corpus = bags([[word.removesuffix("ed") for word in words] for words in tokens])
    with pytest.warns(twcore.TopicloomWarning, match="tokens that the dictionary counted"):
        twcore.prepare(FITS["lsi"](corpus, dictionary), texts)
