"""A digest opened for a program that stays running: quickly, in little memory, and without the folder's lock."""

import sqlite3
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from khabar.analysis.cache import AnalysisCache
from khabar.analysis.documents import Analyser, Documents
from khabar.analysis.search import find_queries
from khabar.analysis.search.find import answer_query
from khabar.analysis.search.tree import Query, Term
from khabar.digests.store.connection import format_of, reading
from khabar.digests.store.facts import select_stamp
from khabar.digests.store.index import build_index, select_numbers
from khabar.digests.store.loading import select_state
from khabar.digests.store.saving import migrate
from khabar.editions.edition import Edition
from khabar.editions.matching import section_names
from khabar.types import Flags


class Version(NamedTuple):
    """Tells one content of a digest's file from another."""

    revision: str  # changes at each save
    last_correction: int  # the number of the log's last entry, or 0


def read_version(path: Path) -> Version:
    """Find out whether any process has changed a digest. This reads two rows, so it can be asked at every request."""
    with reading(path) as database:
        return _select_version(database)


class Snapshot:
    """A digest as it was at one moment, without its texts, the user's own columns or its models' weights.

    Opening one migrates a file in format 1. It keeps no file open, and any thread may use it.

    Attributes:
        path: The digest's `digest.sqlite`.
        version: What `read_version` gave at that moment.
        state: The state, which cannot be added to or saved. An article's `text` is null, or only its opening if it has
            no title. Its `documents`, and those of its editions, fetch the texts that they need.
    """

    def __init__(self, path: Path) -> None:
        migrate(path)
        with reading(path) as database:
            self.version = _select_version(database)
            state = select_state(database, path, is_whole=False)
            numbers = database.execute("SELECT number FROM texts ORDER BY row")
            self._numbers = np.fromiter((number for (number,) in numbers), np.int64)
        self.path = path
        self.state = replace(state, analysis=_Forgetful(shelf=state.analysis.shelf))

    def search(self, edition: Edition, query: Query) -> Flags:
        """Flag the articles of an edition of this digest that fit a query, as `editions.matching.fitting` would.

        The first search of a digest waits for `build_index`, which can be started beforehand on another thread.
        """
        build_index(self.path)
        numbers = self._numbers[edition.articles["row"].to_numpy()]

        def having(term: Term) -> Flags:
            if term.field in ("source", "section"):
                return _having_label(edition, term.field, term)
            with reading(self.path) as database:
                return np.isin(numbers, select_numbers(database, term))

        return answer_query(query, having)


class _Forgetful(AnalysisCache):
    """Keeps no analysis, so that a server's memory does not grow."""

    def documents(self, articles: pl.DataFrame, analyser: Analyser) -> Documents:
        return Documents(self.with_texts(articles), analyser)


def _having_label(edition: Edition, column: str, term: Term) -> Flags:
    """Flag the articles whose source or section has a term. Those are few, so they need no index."""
    labels = edition.articles[column].drop_nulls().unique()
    names = labels.replace_strict(section_names(edition), default=None) if column == "section" else labels
    table = pl.DataFrame({"title": "", "text": "", "source": names, "section": names})
    (fits,) = find_queries(table, [term])
    return edition.articles[column].is_in(labels.filter(fits).implode()).fill_null(False).to_numpy()


def _select_version(database: sqlite3.Connection) -> Version:
    revision = select_stamp(database).revision
    if format_of(database) == 1:
        return Version(revision, 0)
    return Version(revision, database.execute("SELECT ifnull(max(sequence), 0) FROM corrections").fetchone()[0])
