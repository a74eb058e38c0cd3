import json
import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from zipfile import ZipFile

import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score

import khabar
from khabar.digests import windows
from khabar.digests.edits import with_file_edits
from khabar.digests.store import loading
from khabar.digests.tuning import TUNING
from khabar.errors import InputError, OutputError

WINDOW_ROWS = 25


@pytest.fixture
def small_windows(monkeypatch):
    for module in (windows, loading):
        monkeypatch.setattr(module, "TUNING", replace(TUNING, window_rows=WINDOW_ROWS))
    for module in ("corpus.shelf", "analysis.cache", "digests.tables"):
        monkeypatch.setattr(f"khabar.{module}.BATCH_ROWS", 16)


@pytest.fixture(scope="module")
def news(english):
    """The sample, with some articles untitled, one empty, one a bare headline, and a secret in a link."""
    row = pl.row_index()
    text = pl.when(row == 5).then(None).when(row == 7).then(pl.lit(""))
    text = text.when(row == 1).then(pl.col("text") + " See https://example.org/a?token=s3cret").otherwise("text")
    return english.sort("date").with_columns(pl.when(row % 5 > 0).then("title"), text.alias("text"), story=row)


@pytest.fixture(scope="module")
def whole(news):
    return khabar.digest(news)


def test_a_large_digest_holds_no_body_and_gives_every_row_back(news, whole, small_windows, tmp_path):
    large = khabar.digest(news, tmp_path)
    held = large.tables.state.corpus.articles
    assert set(held.filter(pl.col("title") != "")["text"]) == {None, ""}
    own = ["id", "title", "text", "story_input", "reason"]
    assert large.articles.select(own).equals(whole.articles.select(own))
    assert khabar.load(tmp_path).articles.equals(large.articles)
    assert pl.read_csv(tmp_path / "articles.csv")["text"].fill_null("").equals(news["text"].fill_null(""))


def test_windows_find_the_topics_sections_and_stories_of_the_whole(news, whole, small_windows):
    large = khabar.digest(news).articles
    assert large["section"].equals(whole.articles["section"])
    for level in ("topic", "story"):
        assert adjusted_rand_score(large[level].fill_null(-1), whole.articles[level].fill_null(-1)) > 0.85


def test_the_order_of_the_rows_changes_no_window(news, small_windows):
    forwards = khabar.digest(news).articles.select("id", "topic", "story", "affair")
    assert khabar.digest(news.reverse()).articles.select(forwards.columns).reverse().equals(forwards)


def test_an_undated_report_joins_its_story_in_any_window(news, whole, small_windows):
    shared = whole.articles.filter(pl.len().over("story") > 2).drop_nulls("story")
    ids = [shared["id"][0], shared["id"][-1]]
    articles = khabar.digest(news.with_columns(pl.when(~pl.col("id").is_in(ids)).then("date"))).articles
    assert articles.filter(pl.len().over("story") > 1, pl.col("id").is_in(ids)).height == 2
    assert articles["story"].null_count() == 1


@pytest.mark.parametrize(("date", "sides"), [("2026-03-02 05:00", 2), ("1970-01-01 05:00", 0)])
def test_reports_are_in_dispute_only_at_a_real_time(news, small_windows, date, sides):
    told = "At least {} people were killed when a bus fell into a ravine near Chilas on Monday, police said."
    texts = [told.format(dead) for dead in (12, 20)]
    crash = pl.DataFrame({"title": "Bus falls into ravine near Chilas", "text": texts, "source": ["One", "Two"]})
    crash = crash.with_columns(date=pl.lit(date))
    state = khabar.digest(pl.concat([news, crash], how="diagonal")).tables.state
    assert len(state.disputes.filter(pl.col("row") >= len(news))) == sides


def test_every_article_is_in_one_window_and_the_undated_in_all(small_windows):
    for seed in range(30):
        dice = random.Random(seed)
        days = [dice.choice([None] * (seed % 4) + [*range(1 + seed)]) for _ in range(dice.randint(1, 200))]
        dates = [None if day is None else datetime(2026, 1, 1) + timedelta(day) for day in days]
        articles = pl.DataFrame({"date": dates}, {"date": pl.Datetime}).with_row_index("row")
        cut = [articles[rows] for rows in windows.time_windows(articles)]
        assert (
            sorted(row for window in cut for row in window.drop_nulls()["row"])
            == articles.drop_nulls()["row"].to_list()
        )
        assert {window["date"].null_count() for window in cut} == {days.count(None)}
        assert all(cut[i]["date"].max() < cut[i + 1]["date"].min() for i in range(len(cut) - 1))


def test_a_placeholder_date_is_no_date_to_a_window(small_windows):
    days = [datetime(2026, 1, 1) + timedelta(day) for day in range(60)]
    placeholders = [datetime(1970, 1, 1), datetime(1899, 12, 30), datetime(9999, 12, 31)]
    cut = windows.time_windows(pl.DataFrame({"date": placeholders + days}).with_row_index("row"))
    assert [sorted(rows)[:3] for rows in cut] == [[0, 1, 2]] * 3


def worked_on(folder, news):
    """Add, revise, correct and report on a saved digest, and give all that was written."""
    (folder / "watch.txt").write_text("State Bank\nLahore\n", "utf-8")
    digest = khabar.load(folder)
    longer = news[2:3].with_columns(pl.col("text") + " Officials later gave a fuller account of it.")
    retitled = news[3:4].with_columns(pl.col("title") + " today")
    digest.add(pl.concat([longer, retitled, news[55:]]), keep_topics=True).save()
    written = [digest.changes, digest.watched().sentences.rows()]
    digest.merge_stories(*digest.stories["story"][:2])
    digest.hide_topic(digest.topics["topic"][-1])
    digest.save()
    digest = khabar.load(folder)
    written.append(digest.report(folder.parent / "new.txt", new=True, overwrite=True).read_text("utf-8"))
    written.append(digest.report(folder.parent / "some.md", match="percent", overwrite=True).read_text("utf-8"))
    with ZipFile(digest.report(folder.parent / "all.xlsx", overwrite=True)) as book:
        written.append(book.read("xl/sharedStrings.xml"))
    digest.add(refit=True).save()
    return written + [(folder / name).read_text("utf-8") for name in ("articles.csv", "stories.csv", "report.html")]


def test_texts_on_disk_give_what_texts_in_memory_do(news, request, tmp_path):
    digest = khabar.digest(news[:55])
    in_memory = worked_on(digest.save(tmp_path / "small" / "digest").parent, news)
    folder = digest.save(tmp_path / "large" / "digest").parent
    request.getfixturevalue("small_windows")
    assert khabar.load(folder).tables.state.analysis.shelf
    assert worked_on(folder, news) == in_memory
    assert "s3cret" not in in_memory[-1]


def test_a_large_digest_is_not_replaced_by_a_part_of_itself(news, small_windows, tmp_path):
    khabar.digest(news, tmp_path)
    khabar.digest(news, tmp_path)
    with pytest.raises(OutputError, match="lacks 3 of"):
        khabar.digest(news[:-3], tmp_path)


def test_a_text_that_changed_on_disk_is_never_shown(news, small_windows, tmp_path):
    khabar.digest(news, tmp_path)
    loaded = khabar.load(tmp_path)
    khabar.digest(news.reverse(), tmp_path, overwrite=True)
    with pytest.raises(InputError, match="has changed since it was loaded"):
        loaded.to_pandas()
    with closing(sqlite3.connect(tmp_path / "digest.sqlite")) as database, database:
        database.execute("UPDATE texts SET text = 'other words' WHERE row = 3")
    with pytest.raises(InputError, match="damaged"):
        khabar.load(tmp_path).to_pandas()


def test_a_seed_may_be_the_id_of_an_article_on_disk(news, small_windows):
    seed = news.row(11, named=True)
    digest = khabar.digest(news, guide={"Mine": [seed["id"]]}, sections={"Ours": [seed["id"]]})
    assert seed["text"] in digest.tables.state.section_options.own["Ours"][0]
    assert digest.articles.select("topic_name", "section").row(11) == ("Mine", "Ours")


def test_a_headline_that_gained_its_text_can_be_reported_after_the_save(news, small_windows, tmp_path):
    news = news.with_columns(url=pl.format("https://example.org/{}", "story"))
    khabar.digest(news, tmp_path / "digest")
    digest = khabar.load(tmp_path / "digest")
    revised = news[7].with_columns(text=pl.lit("Officials gave a full account of the matter on Monday."))
    assert digest.add(revised).changes.updated == 1
    digest.save()
    assert "nothing new" in digest.report(tmp_path / "new.txt", new=True).read_text("utf-8")
    assert digest.add(revised).changes.repeats == 1


def test_a_large_digest_that_was_saved_elsewhere_needs_its_old_folder_no_more(news, small_windows, tmp_path):
    articles = khabar.digest(news, tmp_path / "old").articles
    digest = khabar.load(tmp_path / "old")
    digest.save(tmp_path / "new")
    shutil.rmtree(tmp_path / "old")
    assert digest.articles.equals(articles)


def test_texts_given_as_paragraphs_can_be_added_to_texts_on_disk(news, small_windows, tmp_path):
    khabar.digest(news[8:55], tmp_path)
    khabar.load(tmp_path).add(news[55:].with_columns(pl.concat_list("text"))).save()
    texts = khabar.load(tmp_path).articles["text"]
    assert texts.head(47).equals(news[8:55]["text"])
    assert json.loads(texts[-1]) == [news["text"][-1]]


def test_khabars_own_summaries_are_no_edits_in_a_large_digest_from_format_1(news, small_windows, tmp_path):
    khabar.digest(news, tmp_path)
    state = khabar.load(tmp_path).tables.state
    path = tmp_path / "topics.csv"
    summary = pl.when(pl.row_index() == 0).then(pl.lit("My own words.")).otherwise(pl.lit(news["text"][11]))
    pl.read_csv(path).with_columns(summary=summary).write_csv(path)
    edited, _ = with_file_edits(state, path, state, offered={})
    assert [edit.written for edit in edited.decisions.topics.values() if edit.written] == [{"summary": "My own words."}]
