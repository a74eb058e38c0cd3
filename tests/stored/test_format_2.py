"""Files that khabar 0.2.0 wrote from samples/. Every later khabar must open them, so they are never made again.

The digest has Urdu and English. It was given a title, a watch list and corrections, and then an `add` with a revision.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import khabar

STORED = Path(__file__).with_name("format_2")
RESULTS = json.loads((STORED / "results.json").read_bytes())


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED / "digest", tmp_path / "digest")


def test_the_digest_opens_whole_and_saves(folder):
    for _ in range(2):
        digest = khabar.load(folder)
        for table, columns in RESULTS["digest"].items():
            assert getattr(digest, table).select(*columns).to_dict(as_series=False) == columns
        assert [change.describe("en") for change in digest.history] == RESULTS["history"]
        assert digest.watched().articles["id"].to_list() == RESULTS["watched"]
        digest.save()


def test_the_digest_has_every_text_and_its_revision(folder, urdu, english):
    texts = dict(pl.concat([urdu, english]).select("id", "text").rows())
    texts["en-002"] += " Officials later confirmed this."
    assert all(text == texts[name] for name, text in khabar.load(folder).articles.select("id", "text").rows())


def test_the_morning_edition_has_the_title_and_the_last_add(folder):
    edition = khabar.load(folder).report(folder / "morning.txt", new=True).read_text("utf-8")
    assert "City Desk" in edition
    assert "17 articles" in edition


def test_undoing_the_stored_split_puts_its_article_back(folder):
    digest = khabar.load(folder)
    split = next(change for change in digest.history if change.describe("en").startswith("Split"))
    digest.undo(split.number)
    assert len(digest.stories) == len(RESULTS["digest"]["stories"]["story"]) - 1


def test_the_digest_takes_more_articles_and_keeps_its_stories_and_corrections(folder, urdu, english):
    stored = RESULTS["digest"]["articles"]
    digest = khabar.load(folder).add(pl.concat([urdu[:30], english[:30]]), keep_topics=True)
    assert (digest.changes.repeats, digest.changes.updated) == (len(stored["id"]), 0)
    for column in ("id", "topic", "story", "section", "hidden"):
        assert digest.articles[column][: len(stored["id"])].to_list() == stored[column]
    assert "The editor's headline" in digest.stories["headline"]


def test_the_edited_topic_model_gives_its_stored_shares(urdu, english):
    model = khabar.TopicModel.load(STORED / "topics")
    assert model.topics_["name"].to_list() == RESULTS["topics"]["names"]
    unseen = pl.concat([urdu[70:], english[70:]])["text"].to_list()
    assert np.allclose(model.transform(unseen), RESULTS["topics"]["shares"], atol=1e-3)
