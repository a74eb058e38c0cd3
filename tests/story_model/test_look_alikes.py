"""A floor for telling events apart, on a stream in which similar things keep happening."""

from pathlib import Path

import polars as pl
import pytest

import khabar


def read(name):
    return pl.read_csv(Path(__file__).with_name(name), separator="|", comment_prefix="#", quote_char=None)


def grouping(events, labels):
    """List the events of each story's articles."""
    return sorted(pl.DataFrame({"event": events, "label": labels}).group_by("label").agg("event")["event"].to_list())


@pytest.fixture(scope="module")
def stream():
    return read("look_alikes.txt").sort("date")


@pytest.fixture(scope="module")
def found(stream):
    return khabar.stories(stream.drop("affair"))


@pytest.fixture(scope="module")
def stories(found):
    events = found.articles.select("story", "event").unique("story")
    return {story["event"]: story for story in found.stories.join(events, on="story").iter_rows(named=True)}


def test_look_alike_events_hours_and_days_apart_are_separate_stories(stream, found):
    assert grouping(stream["event"], found.labels) == grouping(stream["event"], stream["event"])


def test_adding_a_day_at_a_time_gives_the_same_stories(stream):
    week, *days = stream.drop("affair").group_by(
        day=pl.max_horizontal(pl.col("date").str.head(10), pl.lit("2026-09-06")), maintain_order=True
    )
    digest = khabar.digest(week[1])
    for _, day in days:
        digest.add(day)
    articles = digest.articles
    assert grouping(articles["event"], articles["story"]) == grouping(stream["event"], stream["event"])


def test_a_court_case_is_one_affair_whose_stories_follow_each_other(stories):
    bail, witness, verdict = (stories[event] for event in ("bail", "witness", "verdict"))
    in_affair = {event for event, story in stories.items() if story["affair"] == bail["affair"]}
    assert in_affair == {"bail", "witness", "verdict"}
    assert (bail["follows"], witness["follows"]) == (None, bail["story"])
    assert verdict["follows"] in (bail["story"], witness["story"])


@pytest.mark.parametrize(
    "events", [("kabul-bomb", "baghdad-bomb"), ("storm-odette", "storm-ramon"), ("lahore-crash", "quetta-crash")]
)
def test_events_of_one_kind_in_two_places_are_no_affair(stories, events):
    first, second = (stories[event]["affair"] for event in events)
    assert first is None or first != second


def test_the_headline_gives_the_latest_toll(stories):
    assert stories["kabul-bomb"]["headline"] == "Kabul ministry bombing death toll rises to 24"


def test_a_reprint_with_a_stray_date_joins_its_story_and_a_mere_likeness_does_not(stream):
    reports = stream.filter(pl.col("event") == "lahore-crash").with_columns(date=pl.lit("2025-01-01 08:00"))
    reprint, retold = reports.iter_slices(1)
    retold = retold.with_columns(text=pl.lit("A bus hit a truck near Lahore, killing passengers, police said."))
    retold = retold.with_columns(title=pl.lit("Passengers killed in Lahore bus crash"))
    *labels, reprinted, alike = khabar.stories(pl.concat([stream, reprint, retold]).drop("affair")).labels
    assert reprinted == labels[stream["event"].index_of("lahore-crash")]
    assert alike not in labels


def test_look_alikes_in_four_european_languages_join_by_event():
    articles = read("europe.txt")
    labels = khabar.stories(articles).labels
    assert grouping(articles["event"], labels) == grouping(articles["event"], articles["event"])


def test_a_small_pile_of_one_section_is_no_affair(english):
    articles = khabar.stories(english).articles.drop_nulls("affair")
    assert articles.group_by("affair").agg(pl.col("event").n_unique())["event"].max() == 2


@pytest.mark.parametrize("sample", ["urdu", "english"])
@pytest.mark.parametrize("count", [2, 5, 10])
def test_a_handful_of_unrelated_reports_stay_apart(request, sample, count):
    unrelated = request.getfixturevalue(sample).sort("date").unique("event", keep="first", maintain_order=True)
    for articles in unrelated.iter_slices(count):
        assert len(set(khabar.stories(articles).labels)) == len(articles)


def test_a_rise_and_a_fall_are_two_events_even_without_dates(english):
    text = (
        "The price of petrol {} on Friday, the finance ministry said in a notice. The ministry reviews the prices of "
        "petrol and diesel every fortnight, on the advice of the oil regulator. {} Petrol is used mostly in cars and "
        "motorcycles, while diesel drives lorries and tractors, so its price feeds into the cost of food."
    )
    titles = ["Government raises petrol price", "Government cuts petrol price"]
    texts = [
        text.format("went up", "Drivers queued at pumps all evening."),
        text.format("came down", "Crude is cheap."),
    ]
    articles = pl.concat([english.select("title", "text"), pl.DataFrame({"title": titles, "text": texts})])
    *_, rise, fall = khabar.stories(articles).labels
    assert rise != fall


def test_a_story_takes_its_headline_from_the_original_and_not_a_copy(english):
    found = khabar.stories(english)
    originals = found.articles.filter(pl.col("copy_of").is_null())
    assert found.stories["headline"].is_in(originals["title"].implode()).all()
