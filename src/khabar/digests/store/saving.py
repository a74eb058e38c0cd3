"""Writing a digest's state: all of it to a new file, or what has changed to its own."""

import sqlite3
from contextlib import closing
from pathlib import Path

import polars as pl

from khabar.corpus.shelf import without_texts
from khabar.digests.state import State
from khabar.digests.store import blocks, entries, facts, format_1, layers, texts
from khabar.digests.store.connection import FORMAT, format_of, reading, writing
from khabar.digests.store.facts import Stamp
from khabar.digests.store.loading import read_state


def write_state(path: Path, state: State, stamp: Stamp) -> None:
    """Make a new file, which is a draft until it is whole."""
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("PRAGMA page_size = 32768")  # room for many texts, so that little is left over
        _write_whole(database, state, stamp)
        for correction in state.corrections:
            entries.insert_correction(database, correction)


def update_state(path: Path, state: State, stamp: Stamp, stored: State) -> None:
    """Write, in one transaction, what differs from the `stored` state. Corrections without numbers are appended."""
    changed_texts = list(texts.unstored_texts(state, stored))  # beforehand, as some may be read from this very file
    with writing(path) as database:
        if format_of(database) == 1:
            _leave_format_1(database, state, stamp)
        else:
            texts.write_texts(database, changed_texts)
            _write_changes(database, state, stamp, stored)
        for correction in state.corrections:
            if correction.sequence is None:
                entries.insert_correction(database, correction)


def migrate(path: Path) -> None:
    """Bring a file in format 1 to format 2, in one transaction. Its revision stays, since its content does."""
    with reading(path) as database:
        if format_of(database) != 1:
            return
    state = read_state(path)
    with writing(path) as database:
        if format_of(database) == 1:  # another process may have done it meanwhile
            _leave_format_1(database, state, facts.select_stamp(database))


def _leave_format_1(database: sqlite3.Connection, state: State, stamp: Stamp) -> None:
    for table in format_1.TABLES:
        database.execute(f"DROP TABLE {table}")
    _write_whole(database, state, stamp)


def _write_whole(database: sqlite3.Connection, state: State, stamp: Stamp) -> None:
    database.execute(f"PRAGMA user_version = {FORMAT}")
    for statement in (facts.TABLE, layers.TABLE, blocks.TABLE, texts.TABLE, texts.INDEX, entries.TABLE):
        database.execute(statement)
    texts.write_texts(database, texts.unstored_texts(state, None))
    _write_changes(database, state, stamp, None)


def _write_changes(database: sqlite3.Connection, state: State, stamp: Stamp, stored: State | None) -> None:
    facts.write_facts(database, state, stamp)
    layers.write_layers(database, state.layers, stored.layers if stored else [])
    stored_tables = _tables(stored) if stored else {}
    for name, table in _tables(state).items():
        blocks.write_blocks(database, name, table, stored_tables.get(name))


def _tables(state: State) -> dict[str, pl.DataFrame]:
    corpus, is_as_given = without_texts(state.corpus)
    if shelf := state.analysis.shelf:
        numbered = state.corpus.articles.with_row_index("row")
        is_as_given = shelf.holds_cells(numbered).zip_with(shelf.holds(numbered), is_as_given)
    return {
        "articles": corpus.articles.with_columns(is_as_given=is_as_given),
        "original": corpus.original,
        "assignments": state.assignments,
        "quotes": state.quotes,
        "disputes": state.disputes,
        "versions": state.versions,
    }
