from datetime import datetime

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score as ari

import khabar
from khabar.story_model import graph
from khabar.text.languages.sounds import consonants


def story_of(found, event):
    (story,) = found.articles.filter(pl.col("event") == event)["story"].unique()
    return found.stories.filter(pl.col("story") == story).row(0, named=True)


@pytest.fixture(scope="module")
def found(english):
    return khabar.stories(english)


@pytest.mark.parametrize("sample", ["urdu", "english"])
@pytest.mark.parametrize("dropped", [[], ["date", "source"]])
def test_reports_of_one_event_are_one_story(request, sample, dropped):
    articles = request.getfixturevalue(sample)
    assert ari(articles["event"], khabar.stories(articles.drop(dropped)).labels) > 0.8


def test_an_outlet_counts_once_whatever_its_capitals(english):
    shouted = english.with_columns(
        pl.when(pl.int_range(pl.len()) % 5 == 0).then(pl.col("source").str.to_uppercase()).otherwise("source")
    )
    assert set(khabar.stories(shouted).stories["outlets"].explode()) == set(english["source"])


def test_a_story_knows_its_outlets_its_dates_and_who_had_it_first(found, english):
    reports, story = english.filter(pl.col("event") == "polio-drive").sort("date"), story_of(found, "polio-drive")
    assert story["headline"] in reports["title"]
    assert story["outlets"] == reports["source"].unique(maintain_order=True).to_list()
    assert story["first_outlets"] == [reports["source"][0]]
    assert [story["first_date"], story["last_date"]] == [datetime.fromisoformat(reports["date"][i]) for i in (0, -1)]


def test_wire_copies_are_marked_as_copies_of_the_earlier_report(found):
    copies = found.articles.drop_nulls("copy_of")
    assert copies["id"].to_list() == ["en-009", "en-015"]
    assert (copies["copy_of"] < copies["id"]).all()


def test_mondays_match_and_fridays_are_two_stories_linked(found):
    monday, friday = story_of(found, "first-odi"), story_of(found, "second-odi")
    assert (monday["follows"], friday["follows"]) == (None, monday["story"])


def test_events_join_across_languages(urdu, english):
    both = khabar.stories(pl.concat([urdu, english]))
    shared = [event for event in set(urdu["event"]) & set(english["event"]) if (urdu["event"] == event).sum() > 1]
    assert len(shared) == 10
    for event in shared:
        ids = both.articles.filter(pl.col("story") == both.articles.filter(pl.col("event") == event)["story"].mode()[0])
        assert set(ids["event"]) == {event}
        assert set(ids["id"].str.head(2)) == {"ur", "en"}


def test_names_sound_alike_in_both_scripts():
    latin, urdu = (
        ["qureshi", "karachi", "dengue", "rawalpindi", "cricket"],
        ["قریشی", "کراچی", "ڈینگی", "راولپنڈی", "کرکٹ"],
    )
    assert (
        consonants(pl.Series(latin)).to_list()
        == consonants(pl.Series(urdu)).to_list()
        == ["krs", "krj", "dng", "rlpnd", "krkt"]
    )


def test_row_order_does_not_matter(found, english):
    shuffled = khabar.stories(english.sample(fraction=1, shuffle=True, seed=2))
    assert shuffled.articles.sort("id").equals(found.articles.sort("id"))


@pytest.mark.parametrize("dropped", [[], ["date"]])
def test_a_corpus_larger_than_a_block_gives_much_the_same_stories(english, monkeypatch, dropped):
    monkeypatch.setattr(graph, "BLOCK_ROWS", 40)
    assert ari(english["event"], khabar.stories(english.drop(dropped)).labels) > 0.8


def test_an_article_alone_is_a_story_of_one_and_an_empty_row_has_none(english):
    alone = english.unique("section", maintain_order=True)["text"].to_list()
    assert khabar.stories(alone[:1]).labels == [0]
    *labels, empty = khabar.stories([*alone, ""]).labels
    assert (sorted(labels), empty) == ([0, 1, 2, 3, 4], None)


def test_many_copies_over_many_days_are_one_story(english):
    wire = english.head(1).join(pl.DataFrame({"day": np.arange(200) % 28 + 1}), how="cross")
    wire = wire.with_columns(date=pl.format("2026-03-{}", pl.col("day").cast(pl.String).str.zfill(2))).drop("day")
    found = khabar.stories(pl.concat([wire, english[20:]]).drop("url"))
    assert len(set(found.labels[:200])) == 1
    assert found.stories["copies"].max() == 199


def test_the_same_headline_on_distant_days_is_not_one_story():
    days = pl.DataFrame({"title": ["Gold price rises again"] * 4, "date": ["2026-01-05"] * 2 + ["2026-02-09"] * 2})
    assert khabar.stories(days, embedder="tfidf").labels == [0, 0, 1, 1]
