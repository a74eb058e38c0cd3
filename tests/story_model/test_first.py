"""First is said only where the dates prove it, and a stray date dates nothing."""

import random
from datetime import datetime, timedelta

import polars as pl
import pytest

import khabar
from khabar.story_model.table import copied_ids, story_table


def placed(*reports):
    """One story of (outlet, date, wording), among the lone reports of a week in March."""
    rows = [(0, *report) for report in reports]
    rows += [(day, "Other", f"2026-03-0{day} 12:00", "") for day in range(1, 8)]
    articles = pl.DataFrame(rows, ["story", "source", "date", "copies"], orient="row").with_columns(
        pl.Series("date", [row[2] and datetime.fromisoformat(row[2]) for row in rows]),
        id=pl.row_index().cast(pl.String),
        key=pl.row_index(),
        title=pl.lit("News"),
        text=pl.lit("News"),
        follows=None,
        typicality=1.0,
        headline_score=0.0,
        affair=None,
    )
    return articles.with_columns(copied_ids(articles))


def story(*reports):
    return story_table(placed(*reports)).filter(story=0).row(0, named=True)


@pytest.mark.parametrize(
    ("reports", "first"),
    [
        ([("A", "2026-03-03 09:00"), ("B", "2026-03-03 10:00")], ["A"]),
        ([("A", "2026-03-03"), ("B", "2026-03-03 10:00"), ("C", "2026-03-04 10:00")], []),
        ([("A", "2026-03-03"), ("B", "2026-03-03"), ("C", "2026-03-04")], []),
        ([("A", "2026-03-03"), ("B", "2026-03-04")], ["A"]),
        ([("A", "2026-03-04"), ("B", "2026-03-03 23:59")], ["B"]),
        ([("A", "2026-03-03 09:00"), ("B", "2026-03-03 09:00"), ("C", "2026-03-03 10:00")], ["A", "B"]),
        ([("A", "2026-03-03 09:00"), ("B", None)], []),
        ([("A", "2026-03-03 09:00"), ("A", None), ("B", "2026-03-03 10:00")], ["A"]),
        ([(None, "2026-03-03"), ("A", "2026-03-03 09:00"), ("B", "2026-03-03 10:00")], []),
        ([("A", "2025-03-03 09:00"), ("B", "2026-03-03 09:00"), ("C", "2026-03-03 10:00")], []),
        ([("A", "2026-03-03 09:00"), ("B", "2026-03-03 10:00"), ("C", "2026-05-03 10:00")], ["A"]),
        ([("A", None), ("A", None)], []),
    ],
)
def test_first_needs_proof(reports, first):
    assert story(*((*report, str(n)) for n, report in enumerate(reports)))["first_outlets"] == first


@pytest.mark.parametrize("stray", ["1970-01-01", "2025-03-03 08:00", "2026-02-03 08:00", "2062-03-03 08:00"])
@pytest.mark.parametrize("others", [[], [("C", "2026-03-03 09:00", "own")]])
def test_a_reprint_with_a_stray_date_is_the_copy_and_dates_nothing(stray, others):
    reports = [("Reprint", stray, "wire"), ("Original", "2026-03-03 08:00", "wire"), *others]
    found = story(*reports)
    assert found["first_outlets"] == ["Original"]
    assert found["first_date"] == datetime(2026, 3, 3, 8)
    assert found["last_date"] == datetime(2026, 3, 3, 8 + len(others))
    assert placed(*reports)["copy_of"][:2].to_list() == ["1", None]


def test_a_date_without_a_time_does_not_make_the_original_a_copy():
    assert placed(("A", "2026-03-03", "wire"), ("B", "2026-03-03 10:00", "wire"))["copy_of"][:2].to_list() == [
        "1",
        None,
    ]


def test_hiding_times_and_dates_never_names_the_wrong_outlet():
    dice = random.Random(0)
    named = 0
    for _ in range(60):
        moments = sorted(datetime(2026, 3, 2) + timedelta(minutes=n) for n in dice.sample(range(1, 4000), 3))
        shown = [dice.choice([str(moment), str(moment), str(moment.date()), None]) for moment in moments]
        first = story(*zip("ABC", shown, "abc", strict=True))["first_outlets"]
        assert first in ([], ["A"])
        named += len(first)
    assert named > 10


def test_every_table_and_report_agrees(english, tmp_path):
    reports = english.filter(event="polio-drive").sort("date")
    original = reports.row(0, named=True)
    reprint = reports.head(1).with_columns(
        id=pl.lit("reprint"), source=pl.lit("Echo"), date=pl.lit("2025-03-03T08:00:00+05:00"), url=None
    )
    articles = pl.concat([english, reprint])
    digest = khabar.digest(articles, embedder="tfidf")
    number, copy_of = digest.articles.select("story", "copy_of").row(-1)
    book = pl.read_excel(digest.report(tmp_path / "r.xlsx"), sheet_id=0)
    alone = khabar.stories(articles, embedder="tfidf").stories

    assert copy_of == original["id"]
    assert book["stories"].filter(story=number)["first_outlets"].item() == original["source"]
    assert book["articles"]["date"][-1].year == 2025
    for table in (digest.stories, alone):
        assert table.filter(pl.col("outlets").list.contains("Echo"))["first_outlets"].to_list() == [
            [original["source"]]
        ]
        assert table["first_date"].min().year == 2026
    assert digest.trends("story")["period"].min().year == 2026
    brief = digest.report(tmp_path / "r.md", match="polio").read_text("utf-8")
    assert f"First: {original['source']}" in brief and "2025" not in brief


def test_leaving_out_the_first_report_crowns_nobody_else(english, tmp_path):
    reports = english.filter(event="polio-drive").sort("date")
    marked = pl.when(pl.col("id") == reports["id"][0]).then(pl.col("text") + " Zebra.").otherwise("text")
    digest = khabar.digest(english.with_columns(text=marked), embedder="tfidf")
    brief = digest.report(tmp_path / "r.md", match="polio -zebra").read_text("utf-8")
    assert reports["source"][1] in brief and "First:" not in brief
