"""Whose words a report shows: the reader's language, each sentence's source, and the sides of a dispute."""

import polars as pl
import pytest
from playwright.sync_api import expect

import khabar


@pytest.fixture(scope="module")
def bilingual(urdu, english):
    return khabar.digest(pl.concat([urdu, english[:60]]))


def stories_in(digest, path, **options):
    return pl.read_excel(digest.report(path, **options), sheet_name="stories")


@pytest.mark.parametrize(("language", "letters"), [("en", r"\p{Latin}{4}"), ("ur", r"\p{Arabic}")])
def test_a_story_in_two_languages_is_told_in_the_readers(bilingual, tmp_path, language, letters):
    languages = bilingual.articles.group_by("story").agg(pl.col("id").str.head(2).n_unique())
    before = bilingual.stories
    stories = stories_in(bilingual, tmp_path / "r.xlsx", language=language).join(languages.filter(id=2), on="story")
    is_in_language = stories["headline"].str.contains(letters)
    assert len(stories) > 5
    assert is_in_language.mean() > 0.8
    assert stories["summary"].str.contains(letters).equals(is_in_language)
    assert bilingual.stories.equals(before)


def test_headlines_follow_the_main_language_when_a_refit_changes_it(urdu, english, tmp_path):
    digest = khabar.digest(pl.concat([urdu[:40], english[:20]])).add(english[20:], refit=True)
    shared = digest.articles.filter(pl.col("id").str.head(2).n_unique().over("story") == 2)
    stories = digest.stories.join(shared, on="story", how="semi")
    assert stories["typical"].str.starts_with("en").mean() > 0.8


def test_a_summary_follows_the_headline_that_a_filter_leaves(folder, tmp_path):
    digest = khabar.load(folder)
    story = digest.stories.row(0, named=True)
    stories = stories_in(digest, tmp_path / "r.xlsx", match=f'-"{story["headline"]}"')
    headline, summary = stories.filter(story=story["story"]).select("headline", "summary").row(0)
    assert headline != story["headline"]
    assert summary.splitlines()[0][:40] in digest.articles.filter(title=headline)["text"][0]


def test_each_line_of_a_summary_has_its_outlet_and_date(visit, turn_to, folder, tmp_path):
    digest = khabar.load(folder)
    table = pl.read_csv(folder / "stories.csv")
    assert stories_in(digest, tmp_path / "r.xlsx")["summary_sources"].equals(table["summary_sources"])
    utc = pl.col("date").str.to_datetime(time_zone="UTC").dt.to_string("%Y-%m-%d %H:%M")
    texts = dict(digest.articles.select(pl.format("{}, {}", "source", utc), "text").rows())
    for summary, sources in table.select("summary", "summary_sources").rows():
        for line, source in zip(summary.splitlines(), sources.split("; "), strict=True):
            assert line[:20] in texts[source]

    lead = digest.stories.row(0, named=True)
    sources = [source.split(", ") for source in lead["summary_sources"]]
    cited = [f"{outlet} · {int(date[8:10])} March 2026" for outlet, date in sources]
    brief = digest.report(tmp_path / "r.md").read_text("utf-8")
    assert all(f". ({citation})" in brief for citation in cited)
    page = visit(folder / "report.html")
    assert page.locator(".top article").first.locator("cite").all_inner_texts() == cited
    turn_to(page, f"topic/{lead['topic']}")
    assert page.locator("#view .summary").first.locator("cite").all_inner_texts() == cited


def test_a_summary_without_outlets_or_dates_cites_nothing(english, tmp_path):
    digest = khabar.digest(english["text"][:10].to_list(), tmp_path)
    assert digest.stories["summary_sources"].is_null().all()
    assert "<cite>" not in (tmp_path / "report.html").read_text("utf-8")


@pytest.fixture(scope="module")
def ferry(english, tmp_path_factory):
    """A digest in which two outlets give different tolls within the hour. Their reports are model-written."""
    details = (
        "The ferry was crossing from Keti Bandar to Kharo Chan when it capsized in a strong wind. "
        "Navy divers searched the creek for the ferry's passengers until dark."
    )
    rows = [
        (
            "Ferry capsizes off Keti Bandar",
            f"At least {toll} people were killed when a ferry capsized off Keti Bandar on Monday. {details} {ending}",
            f"2026-03-09T{time}:00Z",
            outlet,
        )
        for toll, time, outlet, ending in (
            (17, "10:05", "Delta Wire", "Fishermen rescued several children."),
            (23, "10:20", "Coast Post", "Relatives gathered anxiously at the jetty."),
        )
    ]
    reports = pl.DataFrame(rows, ["title", "text", "date", "source"], orient="row")
    return khabar.digest(pl.concat([reports, english.select(reports.columns)]), tmp_path_factory.mktemp("ferry"))


def test_a_storys_page_shows_both_sides_of_a_dispute(visit, ferry, tmp_path):
    page = visit(khabar.load(ferry.folder).report(tmp_path / "r.html", match="capsized"))
    page.click(".top a.badge")
    expect(page.locator(".dispute .facts")).to_contain_text(
        ["Delta Wire9 March 2026 · 10:05", "Coast Post9 March 2026 · 10:20"]
    )
    expect(page.locator(".dispute .summary")).to_contain_text(["At least 17 people", "At least 23 people"])
    page.locator(".dispute .summary a").last.click()
    expect(page.locator(".body mark")).to_contain_text("At least 23 people")


def test_a_dispute_goes_when_a_filter_leaves_out_one_side(ferry, everything_in, tmp_path):
    text = everything_in(ferry.report(tmp_path / "r.html", match="capsized -jetty"))
    assert "17 people" in text and "23 people" not in text
    assert '"disputes":{"story":[]' in text


def test_a_later_report_that_is_added_settles_a_dispute(ferry, tmp_path):
    digest = khabar.load(ferry.folder)
    later = digest.articles[:1].select(
        "title",
        "source",
        text=pl.col("text").str.replace("17", "31") + " The wreck was raised overnight.",
        date=pl.lit("2026-03-10T06:00:00Z"),
    )
    digest.add(later)
    assert "Figures differ" not in digest.report(tmp_path / "r.md", match="capsized").read_text("utf-8")
    assert "Figures differ" in digest.report(tmp_path / "r.md", match="capsized", until="2026-03-09").read_text("utf-8")
