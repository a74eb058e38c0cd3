"""A teaser that stands in for a failed page is completed by a later run."""

import polars as pl
import pytest

from khabar.corpus.output.write import write_table
from khabar.corpus.read import read_corpus


def rows_of(path):
    return read_corpus(path).original


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet"])
@pytest.mark.parametrize("is_still_listed", [True, False])
def test_a_teaser_is_completed_in_place_with_the_users_work(suffix, is_still_listed, site, collect, tmp_path):
    out = tmp_path / f"news{suffix}"
    links = [site.put("/news/1", status=500), *site.articles(2)]
    collect(site.feed(links), out)
    write_table(rows_of(out).with_columns(title=pl.Series(["Mine", "Ours"]), note=pl.Series(["a", "b"])), out)
    before = rows_of(out)

    site.articles(1)
    feed = site.feed([*(links if is_still_listed else []), *site.articles(3)])
    result = collect(feed, out, max_articles=1)
    after = rows_of(out)
    assert after["text"].to_list() == [site.text(n) for n in (1, 2, 3)]
    assert after["source"].to_list() == [site.language.outlet] * 3
    assert after.head(2).drop("text", "source").equals(before.drop("text", "source", "retry_page"))
    assert result.completed == len(result.articles) == 1

    site.requests.clear()
    collect(feed, out)
    assert site.asked == ["/feed"]


def test_a_page_is_tried_until_it_answers_or_is_gone(site, collect, tmp_path):
    out = tmp_path / "news.csv"
    feed = site.feed(["/news/1"])
    for status in (500, 500, 404, 404):
        site.put("/news/1", status=status)
        collect(feed, out)
    assert site.asked.count("/news/1") == 3
    assert rows_of(out)["text"].to_list() == ["Teaser 1…"]


def test_a_text_that_the_user_wrote_is_left_alone(site, collect, tmp_path):
    out = tmp_path / "news.csv"
    feed = site.feed([site.put(f"/news/{n}", status=500) for n in (1, 2)])
    collect(feed, out)
    edits = {"text": ["Typed by hand.", "Teaser 2…"], "source": ["Ours", "Ours"]}
    write_table(rows_of(out).with_columns(pl.DataFrame(edits)), out)
    site.articles(1, 2)
    collect(feed, out)
    assert rows_of(out).select("text", "source").rows() == [("Typed by hand.", "Ours"), (site.text(2), "Ours")]


def test_a_teaser_whose_page_has_moved_stays_one_row(site, collect, tmp_path):
    out = tmp_path / "news.csv"
    link = site.put("/short", status=500)
    collect(site.feed([link]), out)
    site.redirect("/short", site.articles(1)[0])
    collect(site.feed([link]), out)
    collect(site.feed(["/news/1"]), out)
    assert rows_of(out).select("url", "text").rows() == [(link, site.text(1))]
