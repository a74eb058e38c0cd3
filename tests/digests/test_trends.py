from datetime import date, datetime

import polars as pl

import khabar
from khabar.editions.trends import Trends


def trends(*runs):
    """Each run is a day of March (or a datetime), a topic, and a number of articles."""
    rows = [
        (day if isinstance(day, datetime) else datetime(2026, 3, day), topic, topic)
        for day, topic, count in runs
        for _ in range(count)
    ]
    return Trends.of(pl.DataFrame(rows, ["date", "topic", "story"], orient="row"))


def test_a_day_without_data_is_a_gap_and_a_day_without_the_topic_is_zero():
    shares = trends((1, 0, 1), (1, 1, 3), (3, 1, 2)).shares("topic").filter(pl.col("topic") == 0)
    assert shares["share"].to_list() == [0.25, None, 0]


def test_one_stray_date_does_not_stretch_the_axis():
    trend = trends((datetime(1970, 1, 1), 0, 1), (datetime(2062, 3, 2), 0, 1), *((day, 0, 3) for day in range(1, 8)))
    assert (trend.period, trend.axis["period"][0], len(trend.axis), len(trend.dated)) == (
        "day",
        date(2026, 3, 1),
        7,
        21,
    )
    assert trend.days == (date(2026, 3, 1), date(2026, 3, 7))


def test_rising_is_by_share_so_a_busy_day_raises_nothing():
    steady = [(day, topic, 10) for day in range(1, 5) for topic in (0, 1)]
    assert set(trends(*steady, (5, 0, 50), (5, 1, 50)).verdicts("topic")["trend"]) == {None}
    assert dict(trends(*steady, (5, 0, 5), (5, 1, 40), (5, 2, 3)).verdicts("topic").rows()) == {
        0: None,
        1: "rising",
        2: "new",
    }


def test_a_digest_without_dates_has_no_trends(english):
    digest = khabar.digest(english.drop("date"))
    assert digest.trends().is_empty()
    assert digest.trends("story").is_empty()
    assert digest.topics["trend"].is_null().all()
