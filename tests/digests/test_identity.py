"""Which article is this? The rule by which `add` tells repeats, revisions and news apart."""

import copy
import shutil
from datetime import datetime
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import khabar

TEXT = pl.col("text")
URL = pl.col("url")
LATER = pl.lit("2026-03-20 08:00")
WITHOUT = [[], ["url"], ["url", "id"]]


@pytest.fixture(scope="module")
def news(english):
    return english[:24]


@pytest.fixture(scope="module")
def digest_of(news):
    """Give a digest of `news` without some columns, which a test may add to."""
    made = {}

    def digest(dropped=()):
        if tuple(dropped) not in made:
            made[tuple(dropped)] = khabar.digest(news.drop(dropped), embedder="tfidf")
        return copy.copy(made[tuple(dropped)])

    return digest


def counts(digest):
    return digest.changes.added, digest.changes.updated, digest.changes.repeats


def first_date(digest):
    return digest.tables.state.articles["date"][0]


EXPORTS = [
    URL + "?utm_source=feed&fbclid=1",
    URL + "/",
    URL + "#comments",
    URL.str.replace("https://", "http://www."),
    URL.str.replace("https://", "https://m."),
    URL.str.replace(".example/", ".EXAMPLE:443/"),
    URL.str.replace_all("-", "%2d"),
    TEXT + " ",
    TEXT.str.replace_all("\n", "\r\n"),
    TEXT.str.replace_all(" ", "\u00a0 "),
    pl.col("source").str.to_uppercase(),
    pl.col("date").str.head(10),
    pl.int_range(pl.len()).alias("id"),
]


@settings(max_examples=40)
@given(
    stored_without=st.sampled_from(WITHOUT),
    sent_without=st.sets(st.sampled_from(["url", "id", "source", "date"])),
    exports=st.lists(st.sampled_from(EXPORTS), max_size=4),
    rows=st.lists(st.integers(0, 23), min_size=1, unique=True),
)
def test_repeating_or_exporting_again_changes_nothing(digest_of, news, stored_without, sent_without, exports, rows):
    sent = news[rows]
    for export in exports:
        sent = sent.with_columns(export)
    sent = sent.drop(sent_without | set(stored_without) - {"id"})
    digest = digest_of(stored_without)
    before = digest.articles
    assert counts(digest.add(sent)) == (0, 0, len(rows))
    assert digest.articles.equals(before)


CHANGES = [TEXT + " More follows.", TEXT.str.head(150), TEXT.reverse(), LATER.alias("date"), pl.col("source") + " Two"]


@settings(max_examples=12)
@given(dropped=st.sampled_from(WITHOUT), steps=st.lists(st.lists(st.sampled_from(CHANGES), max_size=2), max_size=3))
def test_whatever_was_added_can_be_sent_again_to_no_effect(digest_of, news, dropped, steps):
    batches = [news[:2].drop(dropped)]
    digest = digest_of(dropped)
    for changes in steps:
        batches.append(batches[-1])
        for change in changes:
            batches[-1] = batches[-1].with_columns(change)
        digest.add(batches[-1])
    before = digest.articles
    for batch in batches:
        assert digest.add(batch).articles.equals(before)


@pytest.mark.parametrize("teaser", [TEXT.str.head(150), TEXT.str.head(700) + "… Read more", pl.lit("Subscribe now.")])
@pytest.mark.parametrize("dropped", WITHOUT[:2])
def test_a_teaser_never_shortens_and_the_full_text_replaces_one(digest_of, news, teaser, dropped):
    teasers = news[:3].drop(dropped).with_columns(text=teaser)
    assert digest_of(dropped).add(teasers).articles["text"].equals(news["text"])
    digest = khabar.digest(teasers, embedder="tfidf").add(news[:3].drop(dropped))
    assert counts(digest) == (0, 3, 0)
    assert digest.articles["text"].equals(news["text"][:3])


def test_two_versions_in_one_input_are_one_article(digest_of, english):
    full = english[30:31]
    digest = digest_of().add(pl.concat([full.with_columns(TEXT.str.head(150)), full]))
    assert digest.articles["text"][24:].equals(full["text"])


@pytest.mark.parametrize("reused", ["url", "id"])
def test_other_news_under_a_used_url_or_id_is_a_new_article(digest_of, news, english, reused):
    dropped = ["url"] if reused == "id" else []
    other = english[40:41].drop(dropped).with_columns(news[reused][:1])
    digest = digest_of(dropped).add(other)
    assert digest.articles["text"].equals(pl.concat([news["text"], other["text"]]))
    assert counts(digest.add(other.with_columns(TEXT + " More follows."))) == (0, 1, 0)
    assert digest.articles["text"][0] == news["text"][0]


def test_shared_boilerplate_does_not_make_two_articles_one(english):
    framed = english.drop("url", "date", "source").with_columns(TEXT.str.head(120) + english["text"][70])
    sheets = [framed[start : start + 10].with_columns(id=pl.int_range(10)) for start in (0, 10)]
    assert counts(khabar.digest(sheets[0], embedder="tfidf").add(sheets[1])) == (10, 0, 0)


def test_a_daily_report_at_one_url_is_an_article_each_day(digest_of):
    text = "Gold closed at {} rupees a tola in the local market, and silver at {} rupees, the jewellers said."
    digest = digest_of()
    for day, prices in (("2026-03-02", (301_500, 3_410)), ("2026-03-03", (302_900, 3_450))):
        row = {"title": "Gold today", "text": text.format(*prices), "date": day, "url": "https://a.example/gold"}
        assert counts(digest.add(pl.DataFrame([row]))) == (1, 0, 0)


@pytest.mark.parametrize("dropped", WITHOUT)
def test_a_revision_keeps_its_date_and_its_old_text_stays_in_the_state(digest_of, news, dropped, tmp_path):
    stamp = LATER if not dropped else pl.lit("2026-03-02 23:00")
    revised = news[:1].drop(dropped).with_columns(TEXT.str.replace("Two lorries", "Nine lorries"), date=stamp)
    digest_of(dropped).add(revised).save(tmp_path)
    digest = khabar.load(tmp_path)
    for batch in (revised, revised.with_columns(date=pl.lit("2026-03-21 08:00")), news[:1].drop(dropped)):
        assert counts(digest.add(batch)) == (0, 0, 1)
    assert digest.articles["text"][0] == revised["text"][0]
    assert first_date(digest) == datetime(2026, 3, 2, 9, 15)
    assert news["text"][0] in digest.tables.state.versions["text"]


@pytest.mark.parametrize(
    ("column", "value", "dropped"),
    [
        *(("date", "2026-03-04 09:15", dropped) for dropped in WITHOUT),
        *(("title", "Dense fog shuts motorway out of Lahore for six hours", dropped) for dropped in WITHOUT),
        *(("source", "Harbour Times", dropped) for dropped in WITHOUT[:2]),
    ],
)
def test_a_correction_is_mended_for_good(digest_of, news, column, value, dropped):
    digest = digest_of(dropped).add(news.drop(dropped)[:1].with_columns(pl.lit(value).alias(column)))
    assert counts(digest) == (0, 1, 0)
    digest.add(news.drop(dropped))
    assert digest.articles[column][0] == value
    assert str(digest.tables.state.articles[column][0]).startswith(value)


@pytest.mark.parametrize("dropped", WITHOUT)
def test_the_same_wire_text_from_another_outlet_is_another_article(digest_of, news, dropped):
    reprint = news[:1].with_columns(id=pl.lit("x"), source=pl.lit("Wire Post"), url=pl.lit("https://wire.example/1"))
    assert counts(digest_of(dropped).add(reprint.drop(dropped))) == (1, 0, 0)


def test_twins_with_their_own_ids_are_both_kept_once(digest_of, english):
    twins = english[[30, 30]].drop("url").with_columns(id=pl.Series(["a", "b"]))
    digest = digest_of(["url"])
    assert counts(digest.add(twins)) == (2, 0, 0)
    assert counts(digest.add(twins.with_columns(id=pl.Series([7, 8])))) == (0, 0, 2)


def test_a_parameter_that_names_the_article_counts_in_any_order(digest_of, english):
    digest = digest_of()
    for query, added in (("id=1&lang=en", 1), ("lang=en&utm_medium=x&id=1", 0), ("id=2&lang=en", 1)):
        assert digest.add(english[30:31].with_columns(url=pl.lit(f"https://a.example/?{query}"))).changes.added == added


def test_the_keys_of_a_format_1_digest_are_blind_to_white_space_too(tmp_path):
    digest = khabar.load(shutil.copytree(Path(__file__).parents[1] / "stored" / "digest", tmp_path / "digest"))
    respaced = digest.articles.select("title", TEXT + "\r\n")
    assert counts(digest.add(respaced)) == (0, 0, len(respaced))
