"""Fitting the models that need an encoder."""

import pytest

import twcore
from tests.pages import assert_every_page_draws
from twcore.analysis import tokens

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", ["bertopic", "keynmf", "s3"])
def test_they_use_the_prepared_terms_and_their_counts(model, sample):
    data = twcore.fit(sample.head(200), 3, model=model, encoder=ENCODER, stop_words="states")
    assert 2 <= len(twcore.tables.diagnostics(data)) <= 3
    assert "treaty" in data.vocab
    assert not {"states", "the"} & set(data.vocab)
    assert (tokens.count_texts(data, data.texts) != data.counts).nnz == 0
    assert_every_page_draws(data)
