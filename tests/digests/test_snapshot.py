import random
import shutil
import sqlite3
import tomllib
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

import khabar
from khabar.analysis.search import Aliases, parse, widen
from khabar.analysis.search.tree import Term
from khabar.digests.digest import Digest
from khabar.digests.state import Correction
from khabar.digests.store import index
from khabar.digests.store.log import append_correction
from khabar.digests.store.snapshot import Snapshot, read_version
from khabar.digests.tables import Tables
from khabar.editions.matching import fitting

CASES = tomllib.loads((Path(__file__).parents[1] / "report" / "queries.toml").read_text("utf-8"))
ALIASES = Aliases.parse(CASES["aliases"])


@pytest.fixture(scope="module")
def first(english, tmp_path_factory):
    untitled = pl.when(pl.row_index() % 3 > 0).then("title")
    return khabar.digest(english[:55].with_columns(untitled), tmp_path_factory.mktemp("digest"))


@pytest.fixture
def path(first, tmp_path):
    return shutil.copytree(first.folder, tmp_path / "digest") / "digest.sqlite"


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """A snapshot of the articles that the table of queries is about, and its edition with the table's sections."""
    articles = pl.DataFrame([{"id": name, **article} for name, article in CASES["articles"].items()])
    folder = tmp_path_factory.mktemp("cases")
    khabar.digest(articles.drop("section"), folder, embedder="tfidf")
    snapshot = Snapshot(folder / "digest.sqlite")
    edition = Tables(snapshot.state).everything
    return snapshot, replace(edition, articles=edition.articles.with_columns(articles["section"]))


def found(snapshot, typed):
    edition = Tables(snapshot.state).everything
    return edition.articles.filter(snapshot.search(edition, parse(typed)))["id"].to_list()


def test_a_snapshot_has_no_texts_or_weights_yet_gives_the_same_tables(first, path):
    state = Snapshot(path).state
    assert state.articles.filter(pl.col("title") != "")["text"].is_null().all()
    assert state.layers[0].model.classifier.word_weights.size == 0
    for table in ("stories", "topics", "subtopics", "affairs", "sections"):
        assert getattr(Tables(state).everything, table).equals(getattr(first.tables.everything, table))


def test_texts_are_fetched_in_the_order_asked(first, path):
    snapshot = Snapshot(path)
    rows = [9, 2, 9, 54]
    whole = first.tables.state.articles[rows]
    assert snapshot.state.analysis.with_texts(snapshot.state.articles[rows]).equals(whole)


def test_a_snapshot_cannot_be_saved_over_the_texts(path):
    snapshot = Snapshot(path)
    before = path.read_bytes()
    with pytest.raises(khabar.KhabarError, match="without its texts"):
        Digest(snapshot.state, path.parent, snapshot.version.revision).save()
    assert path.read_bytes() == before


def test_the_version_changes_with_a_correction_or_a_save_but_not_with_a_search(path):
    snapshot = Snapshot(path)
    found(snapshot, "the")
    assert read_version(path) == snapshot.version
    append_correction(path, Correction("note", {}))
    assert read_version(path) == (snapshot.version.revision, 1)
    khabar.load(path.parent).save()
    assert read_version(path).revision != snapshot.version.revision


@pytest.mark.parametrize("typed", CASES["finds"])
def test_the_index_answers_each_case(cases, typed):
    snapshot, edition = cases
    fits = snapshot.search(edition, widen(parse(typed), ALIASES))
    assert " ".join(edition.articles["id"].filter(fits)) == CASES["finds"][typed]


@pytest.mark.parametrize(
    "spelling", [' sindh" OR "punjab ', " NEAR(imran khan) ", " title:floods ", " '); DROP TABLE texts; -- "]
)
def test_no_spelling_becomes_syntax(cases, spelling):
    snapshot, edition = cases
    assert not snapshot.search(edition, Term((spelling,))).any()


def test_the_index_agrees_with_reading_the_texts(first, path, monkeypatch):
    monkeypatch.setattr(index, "BATCH_ROWS", 7)
    snapshot = Snapshot(path)
    edition = first.tables.everything.only(pl.col("row") % 4 > 0)
    words = " ".join(edition.articles["text"]).replace('"', "").split()
    dice = random.Random(0)

    def term():
        start = dice.randrange(len(words) - 2)
        phrase = " ".join(words[start : start + dice.randint(1, 3)])
        return dice.choice(["", "", "-", "title:"]) + dice.choice([f'"{phrase}"', f'"{phrase[:4].strip()}"*'])

    queries = [parse(term() + dice.choice([" ", " OR "]) + term()) for _ in range(100)]
    expected = [fits.tolist() for fits in fitting(edition, edition.articles, queries)]
    assert [snapshot.search(edition, query).tolist() for query in queries] == expected
    assert len({sum(fits) for fits in expected}) > 10


def test_a_save_extends_the_index_and_a_revised_text_is_found_only_as_it_stands(path, english):
    assert found(Snapshot(path), "zebra OR quagga") == []
    for word in ("zebra", "quagga"):
        revised = english[1:2].with_columns(pl.col("text") + f" A {word} looked on.")
        khabar.load(path.parent).add(pl.concat([revised, english[55:60]])).save()
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("SELECT count(*) FROM words('quagga')").fetchone() == (1,)
    assert found(Snapshot(path), "quagga") == [english["id"][1]]
    assert found(Snapshot(path), "zebra") == []
    assert english["id"][59] in found(Snapshot(path), f'"{english["title"][59]}"')


def test_another_release_builds_the_index_afresh(path, monkeypatch):
    expected = found(Snapshot(path), "said")
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("INSERT INTO words (words) VALUES ('delete-all')")
    monkeypatch.setattr(index, "__version__", "99.0")
    assert found(Snapshot(path), "said") == expected != []
