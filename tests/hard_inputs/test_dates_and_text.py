"""Dates and scripts as people write them, through every interface."""

import numpy as np
import pandas as pd
import pytest

from tests.odd_models import CORPUS, MARKUP, THETA, VOCAB
from twcore import TopicloomError
from twcore.analysis import periods, search, timeline, words

YEARS = [*range(1650, 1660), *range(1670, 1684)]


@pytest.mark.parametrize(
    "cells",
    [
        YEARS,
        [f"{year}-01-02" for year in YEARS],
        [f"{y}-01-01 09:00+01:00" if y % 2 else f"{y - 1}-12-31T23:30-05:00" for y in YEARS],
    ],
    ids=["years", "days", "zones"],
)
def test_early_and_missing_dates_a_gap_and_a_short_last_period(way, files, cells):
    corpus = pd.DataFrame({"text": " ".join(VOCAB), "date": np.array([*cells, None], object)})
    opened = way(*files(theta=THETA[[0] * len(corpus)], corpus=corpus))
    table = opened.table("timeline", period="decade").query("topic == 0")
    assert table["period"].tolist() == ["1650s", "1660s", "1670s", "1680s"]
    assert table["documents"].tolist() == [10, 0, 10, 4]
    np.testing.assert_array_equal(table["share"], [0.75, np.nan, 0.75, 0.75])
    assert table["partial"].tolist() == [False, False, False, True]
    note = timeline.undated_note(opened.data, periods.division(opened.data), None)
    assert note.startswith("1 document is left out")


def test_day_and_month_are_never_guessed(way, files):
    opened = way(*files(corpus=CORPUS.assign(year=["03/04/2020", *["05/06/2020"] * 4])))
    with pytest.raises(TopicloomError, match="the day or the month first"):
        opened.table("timeline")
    table = opened.table("timeline", period="month", date_format="day-first")
    assert table["period"].unique().tolist() == ["2020-04", "2020-05", "2020-06"]


def test_terms_of_any_script_are_found_whole(way, files):
    vocab = ["rate", "new york", "経済", "اقتصاد", "οικονομία", "café", "dollar"]
    text = "A corporate rate in New York: 経済 اقتصاد Οικονομία, CAFÉ 🙂 dollar"
    data = way(*files(vocab=vocab, corpus=CORPUS.assign(text=[text] * 4 + ["corporate"]))).data
    spans = words.term_spans(data, text, np.arange(len(vocab)))
    assert [text[start:end].lower() for start, end in spans] == vocab
    for query in ("rate", '"new york"', "経済", "اقتصاد", "ΟΙΚΟΝΟΜΊΑ", "café", "🙂"):
        assert search.found(data, None, query).tolist() == [True] * 4 + [False], query


def test_markup_stays_as_it_was_typed(way, files):
    corpus = CORPUS.assign(id=[MARKUP, "=SUM(A1)", "5%", "a&b", "c\fd"], kind=MARKUP[:70])
    opened = way(*files(vocab=[VOCAB[0], MARKUP, *VOCAB[2:]], corpus=corpus))
    assert opened.table("documents")["id"].tolist() == corpus["id"].tolist()
    assert opened.table("groups", by="kind")["group"].unique().tolist() == [MARKUP[:70]]
    assert MARKUP in opened.table("terms")["term"].tolist()
