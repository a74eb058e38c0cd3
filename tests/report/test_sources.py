"""Whose words a report shows: the reader's language, each sentence's source, and the sides of a dispute."""

import polars as pl
import pytest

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
