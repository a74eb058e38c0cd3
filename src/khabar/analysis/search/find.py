"""Answering queries from the articles themselves, which are read once however many queries there are."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
import polars as pl

from khabar.analysis.search.folding import searchable
from khabar.analysis.search.tree import And, Not, Query, Term, terms_in
from khabar.parallel import thread_map
from khabar.text.tokeniser import number_pieces
from khabar.text.words import running_total
from khabar.types import Flags, Ints

CHUNK_BYTES = 4_000_000  # bounds each thread's memory
_SLOTS = 2**21
_GAP = r"[\n\r\t‘’“”–—]"  # these part words as a full stop does, but would send a piece down the slow path of `fold`
_FOUND = pl.Schema({"position": pl.Int64(), "spelling": pl.String()})
_COLUMNS = {None: ("title", "text"), "title": ("title",), "source": ("source",), "section": ("section",)}


def find_queries(articles: pl.DataFrame, queries: Sequence[Query]) -> list[Flags]:
    """Flag the articles that fit each query. They have `title`, `text`, `source`, and their `section`'s names."""
    return find_in_parts([articles], queries)


def find_in_parts(parts: Iterable[pl.DataFrame], queries: Sequence[Query]) -> list[Flags]:
    """Do as `find_queries` does, for articles that come in parts. Without a query, no part is asked for."""
    terms = {term for query in queries for term in terms_in(query)}
    if not terms:
        return []
    sieve = _Sieve(list({spelling for term in terms for spelling in term.spellings}))
    columns = {column for term in terms for column in _COLUMNS[term.field]}
    flags = []
    for part in parts:
        found = {column: sieve.find(part[column]) for column in columns}
        flags.append([answer_query(query, partial(_having, found, len(part))) for query in queries])
    return [np.concatenate(by_part) for by_part in zip(*flags, strict=True)]


def _having(found: dict[str, pl.DataFrame], size: int, term: Term) -> Flags:
    """Flag the articles that have a term, from the spellings that were `found` in each column."""
    flags = np.zeros(size, bool)
    for column in _COLUMNS[term.field]:
        flags[found[column].filter(pl.col("spelling").is_in(term.spellings))["position"].to_numpy()] = True
    return flags


def answer_query(query: Query, having: Callable[[Term], Flags]) -> Flags:
    """Flag the articles that fit a query, given a way to flag those that have one term."""
    if isinstance(query, Term):
        return having(query)
    if isinstance(query, Not):
        return ~answer_query(query.part, having)
    parts = [answer_query(part, having) for part in query.parts]
    return np.all(parts, axis=0) if isinstance(query, And) else np.any(parts, axis=0)


def find_spellings(texts: pl.Series, spellings: list[str]) -> pl.DataFrame:
    """List each `spelling` that is found, with the `position` of the text that has it."""
    return _Sieve(spellings).find(texts) if spellings else pl.DataFrame(schema=_FOUND)


class _Sieve:
    """Keeps only those words of texts that some spellings are made of.

    Folding is slow, and texts have few distinct space-separated pieces. So only those are folded, and one that proves
    to be of no use is remembered by its hash and passed over from then on. One that is forgotten is only folded again,
    so threads need no lock.
    """

    def __init__(self, spellings: list[str]) -> None:
        words = {f" {word} " for spelling in spellings for word in spelling.split()}
        open_words = {f" {spelling.split()[-1]}" for spelling in spellings if not spelling.endswith(" ")}
        self.spellings = spellings
        self.words = list(words | open_words)
        self.useless = np.full(_SLOTS, -1, np.int64)  # a hash lies in the slot that its last bits name

    def find(self, texts: pl.Series) -> pl.DataFrame:
        """Do the work of `find_spellings`, chunk by chunk on all cores."""
        if texts.is_empty():
            return pl.DataFrame(schema=_FOUND)
        texts = texts.fill_null("")
        rows = len(texts) // (1 + int(texts.str.len_bytes().cast(pl.Int64).sum()) // CHUNK_BYTES) + 1
        starts = range(0, len(texts), rows)
        runs = pl.concat(thread_map(lambda start: self._runs(texts.slice(start, rows), start), starts))
        found = runs.select("position", spelling=pl.col("run").str.extract_many(self.spellings, overlapping=True))
        return found.explode("spelling").drop_nulls()

    def _runs(self, texts: pl.Series, first_position: int) -> pl.DataFrame:
        """Cut out each `run` of the kept words as `searchable` text, with the `position` of its text."""
        pieces = texts.str.split(" ")
        kept, kept_keys = self._kept(pieces.explode(empty_as_null=False))
        positions = np.searchsorted(running_total(pieces.list.len().to_numpy()), kept, side="right") - 1
        opens_run = (np.diff(kept, prepend=-2) > 1) | (np.diff(positions, prepend=-1) > 0)
        table = pl.DataFrame({"run": opens_run.cumsum(), "position": positions + first_position, "key": kept_keys})
        runs = table.group_by(pl.col("run").set_sorted()).agg(pl.first("position"), "key")
        return runs.select("position", run=" " + pl.col("key").list.join(""))

    def _kept(self, pieces: pl.Series) -> tuple[Ints, pl.Series]:
        """Find the pieces that have one of the words, or no word at all, and give the key of each."""
        hashes = pieces.hash().to_numpy().view(np.int64)
        doubtful = np.flatnonzero(self.useless.take(hashes & (_SLOTS - 1)) != hashes)
        distinct, piece_ids = number_pieces(pieces.gather(doubtful))
        piece_keys = searchable(distinct.str.replace_all(_GAP, "."))
        is_kept = (piece_keys.str.contains_any(self.words) | (piece_keys == " ")).to_numpy()[piece_ids]
        useless = hashes[doubtful[~is_kept]]
        self.useless[useless & (_SLOTS - 1)] = useless
        return doubtful[is_kept], piece_keys.str.slice(1).gather(piece_ids[is_kept])
