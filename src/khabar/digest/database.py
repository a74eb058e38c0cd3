"""A digest's state as one SQLite file. Tables of articles are kept in it as Parquet, which is exact and quick."""

import io
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from zlib import crc32

import polars as pl

from khabar.digest.state import Edit, Layer, State
from khabar.errors import InputError
from khabar.topics.saved import pack, unpack
from khabar.types import Corpus

FORMAT = 1
PART_ROWS = 10_000
_SCHEMA = f"""
    PRAGMA journal_mode = OFF;  -- the file is a draft until it is whole
    PRAGMA page_size = 32768;
    PRAGMA user_version = {FORMAT};
    CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE layers (place INTEGER PRIMARY KEY, ids TEXT NOT NULL, settings TEXT NOT NULL, weights BLOB NOT NULL);
    CREATE TABLE frames (name TEXT, part INTEGER, crc INTEGER, parquet BLOB NOT NULL, PRIMARY KEY (name, part));
"""
_PLAIN = ("options", "timezone", "next_topic", "fitted_rows", "has_grown")


@dataclass(frozen=True)
class Stamp:
    """What tells whether a folder has changed since it was read or written."""

    revision: str
    checksums: dict[str, str]  # of the tables as khabar wrote them
    has_users_work: bool


def write_state(state: State, stamp: Stamp, path: Path) -> None:
    corpus = state.corpus
    facts = {name: getattr(state, name) for name in (*_PLAIN, "replaced")} | {
        "stamp": asdict(stamp),
        "columns": dict(corpus.columns),
        "date_order": corpus.date_order,
        "edits": {topic: asdict(edit) for topic, edit in state.edits.items()},
    }
    frames = {"articles": corpus.articles, "original": corpus.original, "placed": state.placed, "quotes": state.quotes}
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(_SCHEMA)
        database.executemany(
            "INSERT INTO facts VALUES (?, ?)", [(name, json.dumps(fact, default=int)) for name, fact in facts.items()]
        )
        for place, layer in enumerate(state.layers):
            ids = json.dumps([layer.topic_ids, layer.first_subtopic, layer.typical_rows])
            database.execute("INSERT INTO layers VALUES (?, ?, ?, ?)", (place, ids, *pack(layer.model)))
        for name, frame in frames.items():
            for start in range(0, max(len(frame), 1), PART_ROWS):
                frame.slice(start, PART_ROWS).write_parquet(part := io.BytesIO(), compression_level=1, statistics=False)
                database.execute(
                    "INSERT INTO frames VALUES (?, ?, ?, ?)", (name, start, crc32(part.getbuffer()), part.getbuffer())
                )


def read_stamp(path: Path) -> Stamp:
    with _reading(path) as database:
        return Stamp(**json.loads(database.execute("SELECT json FROM facts WHERE name = 'stamp'").fetchone()[0]))


def read_state(path: Path) -> State:
    with _reading(path) as database:
        facts = {name: json.loads(text) for name, text in database.execute("SELECT name, json FROM facts")}
        stored = database.execute("SELECT ids, settings, weights FROM layers ORDER BY place")
        return State(
            Corpus(_frame(database, "articles"), _frame(database, "original"), facts["columns"], facts["date_order"]),
            _frame(database, "placed"),
            [Layer(unpack(settings, [weights], str(path)), *json.loads(ids)) for ids, settings, weights in stored],
            _frame(database, "quotes"),
            edits={int(topic): Edit(**edit) for topic, edit in facts["edits"].items()},
            replaced=[(url, key) for url, key in facts["replaced"]],
            **{name: facts[name] for name in _PLAIN},
        )


def _frame(database: sqlite3.Connection, name: str) -> pl.DataFrame:
    parts = []
    for crc, parquet in database.execute("SELECT crc, parquet FROM frames WHERE name = ? ORDER BY part", [name]):
        if crc32(parquet) != crc:
            raise ValueError(name)
        parts.append(pl.read_parquet(parquet))
    return pl.concat(parts)


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise InputError(f"{path} has format {version}, and this khabar reads {FORMAT}: upgrade khabar.")
            yield database
    except InputError:
        raise
    except (sqlite3.Error, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is damaged: restore a copy, or digest the folder's articles.csv into a new one."
        ) from error
