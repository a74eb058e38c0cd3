"""The articles' texts, a row each. They are most of a digest, so they are written once and can be read one by one."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from zlib import crc32

import numpy as np
import polars as pl

from khabar.digests.state import State
from khabar.types import Ints

# A revised article is appended under a new `number`, so the search index has only to follow the end of the table.
TABLE = """CREATE TABLE texts (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    row INTEGER NOT NULL UNIQUE,
    crc INTEGER NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL
)"""
INDEX = "CREATE INDEX checksums ON texts (row, crc)"  # so that these are read without the texts
BATCH_ROWS = 5_000


def unstored_texts(state: State, stored: State | None) -> Iterator[pl.DataFrame]:
    """Give in parts the `row`, `title` and `text` of each article whose title or text is not the `stored` one."""
    texts = state.corpus.articles.select("title", "text").with_row_index("row")
    if stored is not None:
        before = stored.corpus.articles
        old = texts.head(len(before))
        is_revised = (old["title"] != before["title"]) | old["text"].ne_missing(before["text"])
        texts = pl.concat([old.filter(is_revised), texts.slice(len(before))])
    return state.analysis.in_parts(texts)


def write_texts(database: sqlite3.Connection, parts: Iterable[pl.DataFrame]) -> None:
    statement = "REPLACE INTO texts (row, crc, title, text) VALUES (?, ?, ?, CAST(? AS TEXT))"
    for part in parts:
        # As bytes, since Python would decode each text only for SQLite to encode it again.
        rows = part.cast({"text": pl.Binary}).iter_rows()
        database.executemany(statement, ((row, crc32(text), title, text) for row, title, text in rows))


def select_checksums(database: sqlite3.Connection) -> Ints:
    """Read the checksum of the text at each row."""
    return np.fromiter((crc for (crc,) in database.execute("SELECT crc FROM texts ORDER BY row")), np.uint32)


def select_texts(database: sqlite3.Connection, rows: list[int], checksums: Ints | None = None) -> pl.Series:
    """Read the texts at those rows, in that order. One is null if `checksums` has another for its row."""
    query = "SELECT row, crc, CAST(text AS BLOB) FROM texts WHERE row IN (SELECT value FROM json_each(?))"
    texts = {}
    for row, crc, text in database.execute(query, [json.dumps(rows)]):
        if crc32(text) != crc:
            raise ValueError("A text has the wrong checksum.")
        if checksums is None or checksums[row] == crc:
            texts[row] = text
    return pl.Series("text", [texts.get(row) for row in rows], pl.Binary).cast(pl.String)
