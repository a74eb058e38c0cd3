"""Promises that hold for any sequence of corrections."""

import random
from dataclasses import replace

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import khabar
from khabar import InputError
from khabar.digests.corrections.corrected import Corrected
from khabar.digests.corrections.desk import Desk
from khabar.digests.corrections.lookup import Row
from khabar.digests.store.loading import read_texts
from khabar.digests.store.log import append_correction
from khabar.digests.store.snapshot import Snapshot

FIRST_ROWS = 55
SEED = 0


@pytest.fixture(scope="module", params=["english", "urdu"])
def news(request):
    return request.getfixturevalue(request.param).sample(fraction=1, shuffle=True, seed=0)


@pytest.fixture(scope="module")
def state(news):
    return khabar.digest(news[:FIRST_ROWS], topics=4).tables.state


def correct_at_random(desk, dice):
    """Make one correction of any kind, and try again if it is refused."""
    while True:
        corrected = desk.corrected
        story, other = dice.choices(corrected.assignments["story"].drop_nulls().to_list(), k=2)
        rows = list(map(Row, corrected.members(story)["row"]))
        topic, into = dice.choices(list(corrected.state.topic_names), k=2)
        affair = dice.choice([None, *corrected.assignments["affair"].drop_nulls()])
        calls = [
            ("merge_stories", story, other),
            ("merge_stories", other, story),
            ("split_story", story, dice.sample(rows, dice.randint(1, len(rows)))),
            ("split_story", story, rows[:1]),
            ("move_article", rows[-1], other),
            ("choose_headline", story, dice.choice(rows)),
            ("type_headline", story, f"Typed {dice.random()}"),
            ("drop_sentence", story, 0),
            ("add_sentence", story, f"Mine {dice.random()}."),
            ("add_sentence", story, desk.sentences_of(rows[-1])[-1], rows[-1]),
            ("set_section", story, dice.choice(["sport", "health"])),
            ("set_affair", story, affair),
            ("pin_story", story),
            ("hide_story", story),
            ("rename_topic", topic, f"Name {dice.random()}"),
            ("merge_topic", topic, dice.choice([into, None])),
            ("hide_topic", topic, topic % 2 == 1),
            ("undo", dice.randint(1, len(desk.history) + 1)),
            ("undo", dice.randint(1, len(desk.history) + 1)),
        ]
        name, *arguments = dice.choice(calls)
        try:
            return getattr(desk, name)(*arguments)
        except InputError:
            assert desk.corrected is corrected


def results(corrected):
    quotes = corrected.quotes.sort("story", maintain_order=True)
    disputes = corrected.disputes.sort("story", maintain_order=True)
    decisions = corrected.state.decisions
    return corrected.assignments.rows(), quotes.rows(), disputes.rows(), decisions.topics, decisions.stories


def test_undo_restores_and_the_log_alone_gives_the_same_again(state):
    dice = random.Random(SEED)
    desk = Desk(Corrected(state))
    for _ in range(14):
        before = results(desk.corrected)
        change = correct_at_random(desk, dice)
        after = results(desk.corrected)
        undone = desk.undo(change.number)
        assert results(desk.corrected) == before
        desk.undo(undone.number)
        assert results(desk.corrected) == after
        assert results(Corrected(replace(desk.corrected.state))) == after
    assert all(change.describe("en") != change.describe("ur") for change in desk.history)


def test_undoing_everything_in_any_order_gives_the_first_digest(state):
    dice = random.Random(2)
    digest = khabar.Digest(state)
    for _ in range(15):
        correct_at_random(digest, dice)
    while standing := [change for change in digest.history if not (change.is_undone or change.undoes)]:
        digest.undo(dice.choice(standing).number)
    for table in ("articles", "stories", "topics", "affairs"):
        assert_frame_equal(getattr(digest, table), getattr(khabar.Digest(state), table))


def test_corrections_outlast_add_and_refit(state, news, tmp_path):
    dice = random.Random(SEED)
    digest = khabar.Digest(state)
    for batch, refit in ((news[FIRST_ROWS:65], False), (news[65:], True)):
        for _ in range(10):
            correct_at_random(digest, dice)
        before = digest.corrected
        digest.add(batch, refit)
        after = digest.corrected
        assert after.assignments["story"].head(len(before.assignments)).equals(before.assignments["story"])
        assert after.state.decisions == before.state.decisions
        assert after.assignments.group_by("story").agg(pl.n_unique("topic", "subtopic")).drop("story").max().row(0) == (
            1,
            1,
        )
        for story, row, field, start, end, text in after.quotes.rows():
            article = after.articles.row(row, named=True)
            assert (article["story"], article[field][start:end]) == (story, text)
            assert text not in after.state.decisions.edit(story).dropped
        for story in digest.stories.rows(named=True):
            edit = after.state.decisions.edit(story["story"])
            assert story["headline"] == edit.headline or not edit.headline
            assert story["section"] == edit.section or not edit.section
            assert story["affair"] in (edit.affair, None) or not edit.has_set_affair
            if edit.headline_row in after.members(story["story"])["row"].to_list():
                assert story["typical"] == after.articles["id"][edit.headline_row]
    digest.save(tmp_path)
    assert results(khabar.load(tmp_path).corrected) == results(digest.corrected)
    assert list(map(str, khabar.load(tmp_path).history)) == list(map(str, digest.history))


def test_a_snapshot_is_corrected_from_the_texts_of_the_stories_concerned(state, tmp_path, monkeypatch):
    read = set()

    def fetch(path, rows, checksums):
        read.update(rows)
        return read_texts(path, rows)

    monkeypatch.setattr("khabar.digests.store.loading.read_texts", fetch)
    whole = khabar.Digest(state)
    path = whole.save(tmp_path).with_name("digest.sqlite")
    desk = Desk(Corrected(Snapshot(path).state))
    for seed in range(4):
        read.clear()
        story, other = random.Random(seed).sample(sorted(set(desk.corrected.assignments["story"])), 2)
        for each in (desk, whole):
            each.likely_merges(story)
            each.merge_stories(story, other)
        append_correction(path, desk.corrected.state.corrections[-1])
        assert read == set(desk.corrected.members(story)["row"])
    read.clear()
    assert results(Corrected(Snapshot(path).state)) == results(whole.corrected)
    assert not read
