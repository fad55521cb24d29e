"""Tokens, highlights, search and the close reading of one text."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

import twcore
from tests.odd_models import CORPUS, toy
from twcore.analysis import inference, reading, search, tokens, words
from twcore.schema import Kind, Tokenizer, TopicData

TEXTS = st.text("ab cİßΣσéﬁ\u0301_1,'\n你ا🙂", max_size=40)


def model_of(vocab, tokenizer=None):
    weights = np.ones((1, len(vocab)))
    return TopicData.numbered(
        topic_term=weights, vocab=tuple(vocab), term_kind=Kind.WEIGHTS, tokenizer=tokenizer
    )


def found_in(data, text):
    found = tokens.locate(data, text)
    return [text[start:end] for start, end in zip(found.starts, found.ends, strict=True)]


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(TEXTS, st.booleans(), st.sampled_from([None, "ascii", "unicode"]), st.integers(1, 3))
def test_terms_and_their_places_equal_scikit_learns(text, lowercase, accents, longest):
    options = {"lowercase": lowercase, "strip_accents": accents, "ngram_range": (1, longest)}
    analyse = CountVectorizer(stop_words=["ab"], **options).build_analyzer()
    tokenizer = Tokenizer(stop_words=frozenset(["ab"]), **options)
    assert tokens.terms_of_text(tokenizer, text) == analyse(text)
    data = model_of(sorted({*analyse(text), "unused"}), tokenizer)
    columns = tokens.locate(data, text).columns
    assert sorted(data.vocab[column] for column in columns) == sorted(analyse(text))
    for column, written in zip(columns, found_in(data, text), strict=True):
        assert data.vocab[column].replace("ς", "σ") in [
            t.replace("ς", "σ") for t in analyse(written)
        ]


def test_highlights_are_whole_words_and_phrases():
    data = model_of(
        ["rate", "new york", "york", "cafe"], Tokenizer(ngram_range=(1, 2), strip_accents="unicode")
    )
    text = "İİ corporate RATE in New  York's Cafe\u0301."
    assert found_in(data, text) == ["RATE", "New  York", "York", "Cafe\u0301"]
    spans = reading.explained_words(data, reading.pasted_passage(data, text))
    assert [text[s:e] for s, e in spans[["start", "end"]].to_numpy()] == [
        "RATE",
        "New  York",
        "Cafe\u0301",
    ]


@pytest.mark.parametrize(
    ("vocab", "text", "expected"),
    [
        (["new_york", "tax"], "New York tax", ["New York", "tax"]),
        (["हिन्दी", "भाषा"], "हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        (["self-help", "covid19", "help"], "Self-help for covid19", ["Self-help", "covid19"]),
        (["Bush", "bush"], "Bush BUSH bush", ["Bush", "bush"]),
    ],
)
def test_an_unknown_tokenizer_is_inferred_from_the_vocabulary(vocab, text, expected):
    assert found_in(model_of(vocab), text) == expected


def test_a_word_takes_the_topic_that_explains_it_in_its_document():
    # "ball": 0.75 × 0.1 for topic 0 against 0.25 × 0.4 for topic 1.
    spans = reading.explained_words(toy(), reading.document_passage(toy(), 0))
    assert spans["row"].tolist() == [0, 0, 0, 1]


def test_the_timeline_has_full_windows_only_and_uses_the_model(pipelines, prepared, sample):
    data, text = prepared["lda"], sample["text"][5]
    terms = [t for t in pipelines["lda"][0].build_analyzer()(text) if t in data.vocab]
    passage = reading.document_passage(data, 5)
    middles, values = reading.timeline(data, passage, 10)
    windows = [" ".join(terms[start : start + 10]) for start in range(len(terms) - 9)]
    np.testing.assert_allclose(values, pipelines["lda"].transform(windows))
    assert middles[[0, -1]].tolist() == [5.5, len(terms) - 4.5]
    assert len(reading.timeline(data, passage, len(terms) + 1)[0]) == 0


def test_estimates_recover_a_planted_mixture():
    counts = np.array([[0.3, 0, 0.2, 0.5]]) @ toy().topic_term * 1000
    np.testing.assert_allclose(inference.estimate(toy(), counts), [[0.3, 0, 0.2, 0.5]], atol=1e-3)


SEARCHED = [
    "The tax RATE rose",
    "corporate taxes",
    "rate of\ntax",
    "Ελλάδα café (a+b) it’s",
    "我爱北京",
]


@pytest.mark.parametrize(
    ("query", "rows", "marked"),
    [
        ("rate", [0, 2], "RATE"),
        ("tax rate", [0, 2], "tax"),
        ('"of tax"', [2], "of\ntax"),
        ("tax*", [0, 1, 2], "tax"),
        ("*rate taxes", [1], "corporate"),
        ("ΕΛΛΆΔΑ", [3], "Ελλάδα"),
        ("caf", [], None),
        ("(a+b)", [3], "(a+b)"),
        ("it's", [3], "it’s"),
        ("北京", [4], "北京"),
    ],
)
def test_search(query, rows, marked):
    data = toy(corpus=CORPUS.assign(text=SEARCHED), counts=np.ones((5, 7)))
    assert np.flatnonzero(search.found(data, None, query)).tolist() == rows
    if rows:
        start, end = search.match_spans(SEARCHED[rows[0]], query)[0]
        assert SEARCHED[rows[0]][start:end] == marked


@given(st.text('ab é*"\\(.[\x00\f你', min_size=1, max_size=8))
def test_any_query_highlights_what_it_finds(query):
    texts = ["ab a é", "b(a.[", "\\你a\fb", "bab", ""]
    found = search.found(toy(corpus=texts, counts=np.ones((5, 7))), None, query)
    for text, is_found in zip(texts, found, strict=True):
        assert not is_found or search.match_spans(text, query) or not query.strip('*" \f')


def test_a_word_in_context_follows_the_models_tokens_and_the_filter(prepared, sample):
    whigs = twcore.Filter("party", ["Whig"])
    rows = words.documents_using(prepared["nmf"], ("state",), whigs)
    expected = sample["text"].str.contains(r"\bstate\b", case=False) & (sample["party"] == "Whig")
    assert sorted(rows) == np.flatnonzero(expected).tolist()
