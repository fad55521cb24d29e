"""Dates as people write them, periods, and a topic's words through time."""

import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import twcore
from tests.pages import open_page, said
from twcore import TopicloomError, tables
from twcore.analysis import periods, timeline
from twcore.analysis.dates import dates

DAYS = ["1599-03-04", "2020-12-25", None, "2021-01-02"]


def dated(cells, name="date"):
    rows = np.tile([[0.25, 0.75]], (len(cells), 1))
    corpus = pd.DataFrame({name: cells})
    return twcore.from_matrices(
        topic_term=np.eye(2), vocab=["a", "b"], document_topic=rows, corpus=corpus
    )


@pytest.mark.parametrize(
    ("cells", "form"),
    [
        (DAYS, None),
        (pd.to_datetime(DAYS), None),
        (
            [
                datetime.date(1599, 3, 4),
                datetime.date(2020, 12, 25),
                None,
                datetime.date(2021, 1, 2),
            ],
            None,
        ),
        (["04/03/1599", "25/12/2020", "", "2/1/2021"], None),
        (["3-4-1599", "12-25-2020", "unknown", "01-02-2021"], None),
        (["4.3.1599 10:30", "25.12.2020 9:05", "n.d.", "2021-01-02"], None),
        (["March 4, 1599", "25 Dec 2020", "May", "02-JAN-2021"], None),
        (["1599/03/04", "2020/12/25", None, "2021.1.2"], None),
        ([15990304, 20201225, None, 20210102], None),
        (["1599-03-04T12:00Z", "2020-12-24T23:30-05:00", None, "2021-01-03 01:00+09:00"], None),
        (
            ["1599-03-04T00:00+01:00", "2020-12-25T00:00+02:00", None, "2021-01-02 00:30 +0100"],
            None,
        ),
        (["4 Mar 1599 12:00 GMT", "24 Dec 2020 20:00 PST", None, "3 Jan 2021 01:00 GMT+2"], None),
        (["04|03|1599", "25|12|2020", None, "02|01|2021"], "%d|%m|%Y"),
        ([-11702275200, 1608854400, None, 1609545600], "%s"),
    ],
)
def test_every_spelling_gives_the_same_days(cells, form):
    days = dates(dated(cells), "date", form).values.astype("M8[D]")
    np.testing.assert_array_equal(days, np.array(DAYS, dtype="M8[D]"))


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        (["03/04/2020", "05/06/2020"], "day or the month first"),
        (["01/01/2020", "02/01/2020", "32/01/2020"], "day or the month first"),
        (["13/04/2020", "04/13/2020"], "Write them all one way"),
        (["03/04/20", "25/12/20"], "Give their format"),
        (["4-Mar-20", "5-Mar-20"], "Give their format"),
        ([43894, 44190], "Give their format"),
    ],
)
def test_doubtful_dates_are_never_guessed(cells, reason):
    with pytest.raises(TopicloomError, match=reason):
        tables.timeline(dated(cells), time="date")


def test_the_page_asks_about_day_and_month():
    app = open_page(dated(["03/04/2020", "05/06/2020", "05/12/2020"]), "timeline")
    assert "03/04/2020 has the day or the month first" in said(app.info)
    table = tables.timeline(
        dated(["03/04/2020", "05/06/2020"]), date_format="day-first", period="month"
    )
    assert table["period"].unique().tolist() == ["2020-04", "2020-05", "2020-06"]
    assert [button.label for button in app.main.button][:2] == [
        "The day is first",
        "The month is first",
    ]


def test_a_gap_is_not_a_zero_and_a_short_period_is_marked():
    data = dated([*range(1650, 1660), *range(1670, 1684), None], "Year")
    table = tables.timeline(data, period="decade").query("topic == 1")
    assert table["period"].tolist() == ["1650s", "1660s", "1670s", "1680s"]
    np.testing.assert_array_equal(table["share"], [0.75, np.nan, 0.75, 0.75])
    assert table["documents"].tolist() == [10, 0, 10, 4]
    assert table["partial"].tolist() == [False, False, False, True]
    assert timeline.undated_note(data, periods.division(data), None).startswith("1 document is")
    with pytest.raises(TopicloomError, match="too coarse"):
        tables.timeline(data, period="month")


def test_numbers_are_not_taken_for_years_and_two_digits_are_not_in_the_future():
    for name in ("candidate_votes", "reading_time", "sentiment"):
        with pytest.raises(TopicloomError, match="no column of dates"):
            tables.timeline(dated([150, 420, 1999, 800], name))
    days = dates(dated(["1/2/55", "1/2/98", "1/2/20"]), "date", "%d/%m/%y").values
    assert pd.DatetimeIndex(days).year.tolist() == [1955, 1998, 2020]


def test_a_filter_can_cut_a_period_short(example):
    table = tables.timeline(example, where=twcore.Filter("party", "Whig"))
    assert set(table.query("partial")["period"]) == {"1850s"}


def test_a_year_alone_is_in_no_month():
    table = tables.timeline(
        dated(["2020-01-15", "2020-02-03", "2020-02-09", "2020"]), period="month"
    )
    assert table.query("topic == 1")["documents"].tolist() == [1, 2]


@given(
    st.lists(
        st.dates(datetime.date(1969, 1, 2), datetime.date(1971, 3, 1)), min_size=2, unique=True
    ),
    st.sampled_from([("month", "M"), ("quarter", "Q"), ("year", "Y"), ("week", "W")]),
)
def test_periods_and_bins_equal_pandas(days, period):
    days = pd.Series(
        pd.to_datetime([*days, datetime.date(1969, 6, 15), datetime.date(1970, 6, 15)])
    )
    table = tables.timeline(dated(days), period=period[0]).query("topic == 1 and period_size > 0")
    expected = days.dt.to_period(period[1]).dt.start_time.value_counts().to_dict()
    assert dict(zip(table["start"], table["period_size"], strict=True)) == expected
    sizes = tables.timeline(dated(days), bins=7).query("topic == 1")["period_size"]
    assert sizes.tolist() == pd.cut(days, 7).value_counts(sort=False).tolist()


@pytest.mark.parametrize(
    ("evolution", "overall", "expected"),
    [
        (False, False, ["a, b", "", "c, b", "d, c"]),
        (True, False, ["a, b", "", "a, c, b", "c, d, b"]),
        (False, True, ["a, b, c, d", "", "c, b, a, d", "d, c, a, b"]),
        (True, True, ["a, b, c, d", "", "c, a, b, d", "c, d, b, a"]),
    ],
)
def test_both_tunings_by_hand(evolution, overall, expected):
    # Topic 1 evens out the corpus's counts, so that every term has the same weight. The periods of
    # topic 0 are then (15 5 0 0), (0 6 14 0) and (0 0 7 13) / 20; overall, (15 11 21 13) / 60.
    counts = np.array([[15, 5, 0, 0], [0, 6, 14, 0], [0, 0, 7, 13], [7, 11, 1, 9]])
    data = twcore.from_matrices(
        topic_term=np.ones((2, 4)),
        vocab=list("abcd"),
        assignments=[0, 0, 0, 1],
        counts=counts,
        corpus=pd.DataFrame({"year": [2000, 2002, 2003, 2001]}),
    )
    table = tables.timeline(data, period="year", evolution_tuning=evolution, global_tuning=overall)
    assert table.query("topic == 0")["words"].tolist() == expected


def test_mixed_membership_weighs_documents_by_their_share(prepared):
    data = prepared["lda"]
    table = tables.timeline(data, period="century", evolution_tuning=False, global_tuning=False)
    shares = tables.document_topics(data)[2].fillna(0) * (
        data.metadata["date"].astype(str) >= "2000"
    )
    totals = data.counts.sum(axis=0)
    scores = (shares.to_numpy() @ data.counts) * np.log(1 + totals.sum() / 6 / totals)
    words = ", ".join(np.array(data.vocab)[np.argsort(-scores)[:5]])
    assert table.query("topic == 2")["words"].iloc[-1] == words
