"""Preparing texts and fitting models."""

import shlex

import numpy as np
import pandas as pd
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer

import twcore
from tests.pages import assert_every_page_draws
from twcore import TopicloomError, cli, tables
from twcore.analysis import generating, recipe, tokens
from twcore.fitting.passages import split_text

LETTERS = "bcdfghjklmnpqrstvwxz"
WORDS = [f"{a}o{b}u" for a in LETTERS for b in LETTERS[:5]]


@pytest.fixture(scope="module")
def planted():
    random = np.random.default_rng(0)
    phi = 0.95 * np.kron(np.eye(5), random.dirichlet(np.ones(20) * 3)) + 0.05 / 100
    mixes = random.dirichlet(np.full(5, 0.15), 400)
    texts = [" ".join(random.choice(WORDS, 50, p=mix @ phi)) for mix in mixes]
    return twcore.from_matrices(topic_term=phi, vocab=WORDS, document_topic=mixes, corpus=texts)


@pytest.mark.parametrize("model", ["nmf", "lda", "gibbs", "plsa"])
def test_planted_topics_are_recovered_and_the_seed_repeats_them(model, planted):
    options = {"starts": 2, "burn_in": 50, "iterations": 50, "thin": 10} if model == "gibbs" else {}
    data = twcore.fit(planted, 5, model=model, **options)
    table = tables.compare(planted, data)
    assert table["matched"].all()
    assert table[["similarity", "document_similarity"]].min(axis=None) > 0.93
    assert twcore.fit(planted, 5, model=model, **options).fingerprint == data.fingerprint
    assert twcore.fit(planted, 5, model=model, seed=1, **options).fingerprint != data.fingerprint


def test_counts_and_lda_equal_scikit_learns_own(sample):
    options = {"language": "none", "min_documents": 5, "max_share": 0.3, "iterations": 3}
    data = twcore.fit(sample, 4, model="lda", **options)
    vectorizer = CountVectorizer(token_pattern=r"[^\W\d_]{2,}", min_df=5, max_df=0.3)
    model = LatentDirichletAllocation(4, max_iter=3, random_state=0)
    rows = model.fit_transform(vectorizer.fit_transform(sample["text"]))
    assert data.vocab == tuple(vectorizer.get_feature_names_out())
    np.testing.assert_allclose(data.document_topic, rows, atol=1e-6)


def found_in(data, text):
    places = tokens.locate(data, text)
    spans = zip(places.starts, places.ends, places.columns, strict=True)
    return {text[start:end]: data.vocab[column] for start, end, column in spans}


def test_stems_and_phrases_are_readable_and_found_again_after_saving(sample, tmp_path):
    twcore.save(
        twcore.fit(sample, 4, stem=True, phrases=True, model="lsa", stop_words="nation"),
        tmp_path / "m.loom",
    )
    data = twcore.load(tmp_path / "m.loom")
    assert found_in(data, "The Treaties of the United States, and taxes.") == {
        "Treaties": "treaty",
        "United States": "united states",
        "taxes": "tax",
    }
    assert (tokens.count_texts(data, data.texts) != data.counts).nnz == 0
    assert not {"nation", "nations"} & set(data.vocab)
    assert_every_page_draws(data)


@pytest.mark.parametrize(
    ("language", "texts", "expected"),
    [
        (
            "french",
            ["L'économie et les impôts de la nation", "Nous parlons de l'e\u0301cole"],
            "école",
        ),
        ("german", ["Die Schule und der Staat sind nicht da", "Wir haben die Größe"], "größe"),
        ("hindi", ["भारत की सरकार ने कहा है", "यह शिक्षा और विकास के लिए है"], "शिक्षा"),
        ("chinese", ["我们研究经济发展的问题", "政府和教育的关系"], "教育"),
        ("japanese", ["私たちは経済の問題を研究します", "政府と教育の関係について"], "教育"),
    ],
)
def test_a_language_is_recognised_and_its_words_stay_whole(language, texts, expected):
    data = twcore.fit(texts, 2)
    assert data.recipe["language"] == language
    assert found_in(data, data.texts[1])[expected.replace("größe", "Größe")] == expected
    assert not {"les", "und", "के", "我们", "について"} & set(data.vocab)


def test_turkish_capitals_fold_to_their_own_letters():
    data = twcore.fit(["İstanbul IŞIK", "istanbul ışık deniz"], 2, language="tr")
    assert found_in(data, data.texts[0]) == {"İstanbul": "istanbul", "IŞIK": "ışık"}
    assert len(data.vocab) == 3
    texts = ["İstanbul IŞIK gök", "istanbul ışık deniz"]
    dropped = twcore.fit(texts, 2, language="tr", stop_words=["I\u0307stanbul", "Işık"])
    assert dropped.vocab == ("deniz", "gök")


def test_lemmas_and_nouns_come_from_the_users_spacy_model(tmp_path):
    model = spacy.blank("en")
    rules = model.add_pipe("attribute_ruler")
    for word, lemma in [("mice", "mouse"), ("mouse", "mouse"), ("geese", "goose")]:
        rules.add([[{"LOWER": word}]], {"LEMMA": lemma, "POS": "NOUN"})
    model.to_disk(tmp_path / "model")
    options = {"spacy_model": str(tmp_path / "model"), "nouns_only": True}
    data = twcore.fit(["Mice run, a mouse runs", "Geese fly"], 2, **options)
    assert (data.vocab, data.counts.toarray().tolist()) == (("goose", "mouse"), [[0, 2], [1, 0]])
    assert found_in(data, "Geese run") == {"Geese": "goose"}


@given(st.lists(st.sampled_from(["word ", "end. ", "\n\n", "漢字", "。"]), max_size=200))
def test_passages_lose_nothing(pieces):
    text = "".join(pieces)
    assert "".join("".join(split_text(text, 10)).split()) == "".join(text.split())


def test_the_recorded_command_repeats_the_fit(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sample.head(80).rename(columns={"text": "the body"}).to_csv("my texts.csv", index=False)
    options = {"passage_words": 40, "stop_words": ["congress"], "lowercase": False, "seed": 3}
    data = twcore.fit("my texts.csv", 3, text="the body", **options)
    assert data.corpus.ids[0] == f"{sample['id'][0]}#1"
    assert data.metadata["source"].unique().tolist() == sample["id"][:80].tolist()
    assert "Congress" not in data.vocab
    assert "passages of about 40 words" in recipe.paragraph(data)
    assert cli.main([*shlex.split(recipe.command(data))[1:], "--no-maps"]) == 0
    assert twcore.load("model.loom").fingerprint == data.fingerprint
    several = ["fit", "model.loom", "-o", "m.loom", "--topics", "2", "4", "--no-maps"]
    assert cli.main(several) == 0
    assert [twcore.load(f"m-k{k}.loom").n_topics for k in (2, 4)] == [2, 4]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"topics": 9}, "from 2 to 3 topics"),
        ({"model": "magic"}, "one of nmf"),
        ({"model": "bertopic"}, "needs an encoder"),
        ({"language": "klingon"}, "one of arabic"),
        ({"min_documents": 3}, "nothing to fit"),
        ({"max_share": 50}, "from 0 to 1"),
        ({"stop_words": ["anti-war"]}, "several words"),
        ({"alpha": 0.5}, "not of nmf"),
        ({"nouns_only": True}, "spaCy model"),
        ({"stemming": True}, "no setting 'stemming'"),
    ],
)
def test_a_fit_that_cannot_be_made_says_why(options, reason):
    with pytest.raises(TopicloomError, match=reason):
        twcore.fit(["red apples", "green pears", "", "blue plums"], **{"topics": 2} | options)


def test_a_pseudo_document_follows_its_mixture(planted):
    mixture = np.array([3, 1, 0, 0, 0.0])
    _, columns = generating.draw(planted, mixture, 40_000, 0)
    drawn = pd.Series(columns).value_counts(normalize=True).reindex(range(100), fill_value=0)
    np.testing.assert_allclose(drawn, mixture / 4 @ planted.topic_term, atol=0.005)
