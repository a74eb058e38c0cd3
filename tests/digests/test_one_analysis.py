"""A digest tokenises each text once, and an `add` only the texts that it needs."""

import sys
from collections import Counter
from dataclasses import replace

import polars as pl
import pytest

import khabar
from khabar.digests import build
from khabar.editions import selection
from khabar.text.tokeniser import split_words


@pytest.fixture
def times_tokenised(monkeypatch):
    """Gives a function that says how often each article's text has gone through `split_words`."""
    monkeypatch.setattr(selection, "HEADER_LETTERS", 150)  # a report reads only openings, and these do not count
    monkeypatch.setattr(selection, "MAPPED_LETTERS", 150)
    openings = Counter()

    def counting(titles, bodies):
        openings.update(bodies.str.head(200))
        return split_words(titles, bodies)

    for name, module in list(sys.modules.items()):
        if name.startswith("khabar.") and vars(module).get("split_words") is split_words:
            monkeypatch.setattr(module, "split_words", counting)

    def counts(articles):
        times = [openings[opening] for opening in articles["text"].str.head(200)]
        openings.clear()
        return times

    return counts


@pytest.fixture(scope="module")
def news(english):
    """Articles that each open in their own way, with more than one sentence, and end in boilerplate."""
    opening = pl.col("text").str.head(200)
    articles = english.filter(opening.is_first_distinct(), opening.str.contains(r"\. \w")).sort("date")
    return articles.with_columns(pl.col("text") + " Follow us for all the latest news from home and abroad every day")


def test_a_digest_and_its_report_tokenise_each_text_once(news, tmp_path, times_tokenised):
    digest = khabar.digest(news, tmp_path)
    digest.report(tmp_path / "part.html", since="3d")
    assert times_tokenised(news) == [1] * len(news)


@pytest.mark.parametrize("refit", [False, True])
def test_an_add_that_finds_new_topics_tokenises_each_text_once(news, urdu, tmp_path, times_tokenised, refit):
    khabar.digest(news, tmp_path, embedder="tfidf")
    times_tokenised(news)
    incoming = urdu.filter(pl.col("text").str.head(200).is_first_distinct(), pl.col("text").str.len_chars() > 200)
    digest = khabar.load(tmp_path).add(incoming, refit=refit)
    digest.save()
    assert digest.changes.new_topics > 0
    assert set(times_tokenised(pl.concat([news, incoming]))) == {1}


def test_an_add_leaves_alone_the_old_articles_that_it_does_not_need(news, tmp_path, times_tokenised, monkeypatch):
    khabar.digest(news[:-1], tmp_path, topics=1)
    times_tokenised(news)
    monkeypatch.setattr(build, "TUNING", replace(build.TUNING, nearby_rows=3, busy_ratio=3))
    monkeypatch.setattr(selection, "TEXTS", 3)
    monkeypatch.setattr(selection, "MAPPED", 3)
    khabar.load(tmp_path).add(news[-1:]).save()
    times = times_tokenised(news)
    assert times[-1] == max(times) == 1
    assert times.count(0) > len(news) / 3
