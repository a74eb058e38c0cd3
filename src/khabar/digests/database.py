"""A digest's state as one SQLite file. Tables of articles are kept in it as Parquet, which is exact and quick."""

import io
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from zlib import crc32

import polars as pl

from khabar.corpus.sample import text_keys
from khabar.digests.state import VERSIONS, Edit, Layer, State
from khabar.errors import InputError
from khabar.topic_model.saved import pack, unpack
from khabar.types import Corpus

FORMAT = 2
PART_ROWS = 10_000
_SCHEMA = f"""
    PRAGMA journal_mode = OFF;  -- the file is a draft until it is whole
    PRAGMA page_size = 32768;
    PRAGMA user_version = {FORMAT};
    CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE layers (place INTEGER PRIMARY KEY, ids TEXT NOT NULL, settings TEXT NOT NULL, weights BLOB NOT NULL);
    CREATE TABLE frames (name TEXT, part INTEGER, crc INTEGER, parquet BLOB NOT NULL, PRIMARY KEY (name, part));
"""


@dataclass(frozen=True)
class Stamp:
    """What tells whether a folder has changed since it was read or written."""

    revision: str
    checksums: dict[str, str]  # of the tables as khabar wrote them
    has_users_work: bool
    found: dict[str, str] = field(default_factory=dict)  # the checksums of the files that this revision replaces
    is_fresh_start: bool = False  # those files were another digest's, with other topics
    offered: dict[str, list[str]] = field(default_factory=dict)  # khabar's own latest cells in topics.csv, by topic


def write_state(state: State, stamp: Stamp, path: Path) -> None:
    corpus = state.corpus
    facts = {
        "stamp": _stamp_facts(stamp),
        "options": state.options,
        "timezone": state.timezone,
        "next_topic": state.next_topic,
        "fitted_rows": state.fitted_rows,
        "has_grown": state.has_grown,
        "replaced": state.replaced,
        "columns": dict(corpus.columns),
        "date_order": corpus.date_order,
        "edits": {topic: _edit_facts(edit) for topic, edit in state.edits.items()},
    }
    frames = {
        "articles": corpus.articles,
        "original": corpus.original,
        "placed": state.placed,
        "quotes": state.quotes,
        "versions": state.versions,
    }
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
        facts = json.loads(database.execute("SELECT json FROM facts WHERE name = 'stamp'").fetchone()[0])
        return Stamp(
            facts["revision"],
            facts["checksums"],
            facts["has_users_work"],
            facts.get("found", {}),
            facts.get("is_fresh_start", False),
            facts.get("offered", {}),
        )


def read_state(path: Path) -> State:
    with _reading(path) as database:
        facts = {name: json.loads(text) for name, text in database.execute("SELECT name, json FROM facts")}
        stored = database.execute("SELECT ids, settings, weights FROM layers ORDER BY place")
        articles = _frame(database, "articles")
        placed = _frame(database, "placed")
        is_format_1 = _format(database) == 1  # its keys count white space, and it has no versions
        return State(
            Corpus(articles, _frame(database, "original"), facts["columns"], facts["date_order"]),
            placed.with_columns(text_keys(articles)) if is_format_1 else placed,
            [Layer(unpack(settings, [weights], str(path)), *json.loads(ids)) for ids, settings, weights in stored],
            _frame(database, "quotes"),
            options=facts["options"],
            timezone=facts["timezone"],
            edits={int(topic): _edit(edit) for topic, edit in facts["edits"].items()},
            replaced=[(url, key) for url, key in facts["replaced"]],
            next_topic=facts["next_topic"],
            fitted_rows=facts["fitted_rows"],
            has_grown=facts["has_grown"],
            versions=VERSIONS.to_frame() if is_format_1 else _frame(database, "versions"),
        )


def _stamp_facts(stamp: Stamp) -> dict:
    return {
        "revision": stamp.revision,
        "checksums": stamp.checksums,
        "has_users_work": stamp.has_users_work,
        "found": stamp.found,
        "is_fresh_start": stamp.is_fresh_start,
        "offered": stamp.offered,
    }


def _edit_facts(edit: Edit) -> dict:
    return {
        "name": edit.name,
        "merge_into": edit.merge_into,
        "hide": edit.hide,
        "notes": edit.notes,
        "written": edit.written,
    }


def _edit(facts: dict) -> Edit:
    return Edit(facts["name"], facts["merge_into"], facts["hide"], facts["notes"], facts.get("written", {}))


def _format(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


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
        path.open("rb").close()  # SQLite would make a file that is missing, and give no cause for one that is barred
        # By its path: SQLite refuses the URI of a file on a network drive, which names a host.
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA query_only = ON")
            if (version := _format(database)) > FORMAT:
                raise InputError(f"{path} has format {version}, and this khabar reads {FORMAT}: upgrade khabar.")
            yield database
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}): check its drive and permissions.") from error
    except (sqlite3.Error, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is damaged: restore a copy, or digest the folder's articles.csv into a new one."
        ) from error
