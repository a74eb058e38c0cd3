"""Reading a digest's state from its file."""

import sqlite3
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from khabar.analysis.cache import AnalysisCache
from khabar.corpus.shelf import Shelf
from khabar.digests.build import with_sections
from khabar.digests.state import State
from khabar.digests.store.blocks import select_blocks
from khabar.digests.store.connection import format_of, reading
from khabar.digests.store.entries import select_corrections
from khabar.digests.store.facts import Stamp, select_fact, select_stamp, state_fields
from khabar.digests.store.format_1 import select_format_1
from khabar.digests.store.layers import select_layers
from khabar.digests.store.texts import BATCH_ROWS, select_checksums, select_texts
from khabar.digests.tuning import TUNING
from khabar.errors import InputError
from khabar.types import Corpus, Ints


def read_stamp(path: Path) -> Stamp:
    with reading(path) as database:
        return select_stamp(database)


def read_state(path: Path) -> State:
    """Read the state, in either format. The texts of a large digest stay in the file."""
    with reading(path) as database:
        is_format_1 = format_of(database) == 1
        state = select_format_1(database, str(path)) if is_format_1 else select_state(database, path, is_whole=True)
    if is_format_1:
        return with_sections(state, pl.lit(True))
    shelf = state.analysis.shelf
    if shelf is None or len(state.corpus) > TUNING.window_rows:
        return state
    return replace(state, corpus=shelf.restored(state.corpus), analysis=AnalysisCache())


def read_texts(path: Path, rows: Sequence[int], checksums: Ints | None = None) -> pl.Series:
    """Read the texts at those rows, in that order. It takes a batch at a time, since a writer must wait for each.

    With the `checksums` that the file once had for all its rows, a text that has changed since then is refused.
    """
    batches = [pl.Series("text", dtype=pl.String)]
    for start in range(0, len(rows), BATCH_ROWS):
        with reading(path) as database:
            batches.append(select_texts(database, list(rows[start : start + BATCH_ROWS]), checksums))
    texts = pl.concat(batches, rechunk=True)
    if texts.has_nulls():
        raise InputError(f"The digest in {path.parent} has changed since it was loaded: load it again.")
    return texts


def follow_texts(analysis: AnalysisCache, path: Path) -> None:
    """Let a loaded digest fetch its texts from the file that it was just saved to, so that it needs no other."""
    if analysis.shelf and analysis.shelf.is_in_digest:
        with reading(path) as database:
            checksums = select_checksums(database)
        analysis.shelf = replace(analysis.shelf, fetch=partial(read_texts, path.resolve(), checksums=checksums))


def select_state(database: sqlite3.Connection, path: Path, is_whole: bool) -> State:
    """Read all but the texts, which the state fetches from the file when it needs them.

    Args:
        database: A file in format 2.
        path: Where that file is.
        is_whole: Whether to read what only `add` and a save need: the models' weights and the user's own columns.
    """
    articles = select_blocks(database, "articles")
    original = select_blocks(database, "original") if is_whole else articles.select("id")
    checksums = select_checksums(database) if is_whole else None  # a server reads each new version by itself
    if checksums is not None and len(checksums) != len(articles):
        raise ValueError("Some texts are missing.")
    fetch = partial(read_texts, path.resolve(), checksums=checksums)
    shelf = Shelf(fetch, articles["text"], articles["is_as_given"], is_in_digest=True)
    articles = articles.drop("is_as_given")
    return State(
        Corpus(articles, original, select_fact(database, "columns"), select_fact(database, "date_order")),
        select_blocks(database, "assignments"),
        select_layers(database, str(path), has_weights=is_whole),
        select_blocks(database, "quotes"),
        disputes=select_blocks(database, "disputes"),
        versions=select_blocks(database, "versions"),
        corrections=select_corrections(database),
        is_whole=is_whole,
        analysis=AnalysisCache(shelf=shelf),
        **state_fields(database),
    )
