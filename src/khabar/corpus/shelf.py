"""Texts are most of a corpus, so those of a large one stay on disk, and are fetched when they are needed."""

import tempfile
import weakref
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock

import numpy as np
import polars as pl

from khabar.corpus.table import BATCH_ROWS, as_text, copied
from khabar.errors import OutputError
from khabar.types import Corpus

OPENING_LETTERS = 560  # of a text, white space and all, which is enough to cut a missing title from


@dataclass(frozen=True)
class Shelf:
    """The texts of a corpus's first rows.

    Attributes:
        fetch: Reads the texts at some rows, in that order.
        stand_ins: What each row has for its `text` meanwhile, as `without_texts` left it.
        is_as_given: Whether the user's own cell has the same text, and so is on the shelf too.
        is_in_digest: Whether the texts are in a digest's own file, and not in a temporary one.
    """

    fetch: Callable[[Sequence[int]], pl.Series]
    stand_ins: pl.Series
    is_as_given: pl.Series
    is_in_digest: bool = False

    def holds(self, articles: pl.DataFrame) -> pl.Series:
        """Flag the articles whose texts are here, by their `row`. One that was filled in or changed has its own."""
        is_shelved = articles["row"] < len(self.stand_ins)
        rows = articles["row"].set(~is_shelved, None)
        return is_shelved & articles["text"].eq_missing(self.stand_ins.gather(rows))

    def holds_cells(self, articles: pl.DataFrame) -> pl.Series:
        """Flag the articles for which the user's own cell is here too."""
        return self.is_as_given.gather(articles["row"].set(~self.holds(articles), None)).fill_null(False)

    def with_texts(self, articles: pl.DataFrame) -> pl.DataFrame:
        """Fill in the `text` of some articles, which have their `row`."""
        # A short stand-in is the whole text, and may be an earlier version of one that the file has since replaced.
        is_cut = (articles["text"].str.len_chars() == OPENING_LETTERS).fill_null(True)
        places = (self.holds(articles) & is_cut).arg_true()
        if places.is_empty():
            return articles
        fetched = self.fetch(articles["row"].gather(places).to_list())
        return articles.with_columns(articles["text"].clone().scatter(places, fetched))

    def restored(self, corpus: Corpus, first_row: int = 0) -> Corpus:
        """Put the texts back in a corpus, or in the part of one that begins at that row."""
        articles = corpus.articles.with_row_index("row", first_row)
        texts = self.with_texts(articles)["text"]
        original = corpus.original
        if self.is_as_given.any():
            is_as_given = self.holds_cells(articles)
            given = as_text(original[corpus.columns["text"]])  # the cells that are left may all be of another type
            original = original.with_columns(pl.when(is_as_given).then(texts).otherwise(given).alias(given.name))
        return replace(corpus, articles=corpus.articles.with_columns(texts), original=original)


def whole_parts(corpus: Corpus, shelf: Shelf | None) -> Iterator[Corpus]:
    """Go through a corpus in parts that have their texts."""
    for number, part in enumerate(corpus.chunks(BATCH_ROWS)):
        yield shelf.restored(part, number * BATCH_ROWS) if shelf else part


def without_texts(corpus: Corpus) -> tuple[Corpus, pl.Series]:
    """Take the texts out of a corpus, and flag the rows in which the user's own cell had the same and went too.

    An article with no title keeps its opening, which is its headline, and an empty text stays empty.
    """
    articles = corpus.articles
    original = corpus.original
    is_as_given = pl.repeat(False, len(articles), eager=True)
    given = original.get_column(corpus.columns.get("text", ""), default=None)
    if given is not None and given.dtype == pl.String:
        is_as_given = given.eq_missing(articles["text"])
        original = original.with_columns(pl.when(~is_as_given).then(given))
    keeps_opening = (pl.col("title") == "") | (pl.col("text") == "")
    stand_in = pl.when(keeps_opening).then("text").str.head(OPENING_LETTERS)
    return replace(corpus, articles=articles.with_columns(stand_in), original=original), is_as_given


class Shelving:
    """Moves the texts of one part after another to a file with no name, which goes when nothing refers to it."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder or Path(tempfile.gettempdir())
        self._file = tempfile.TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock = Lock()
        self._text_column = ""
        self._bounds = np.zeros(1, np.int64)
        self._stand_ins = pl.Series("text", dtype=pl.String)
        self._is_as_given = pl.Series(dtype=pl.Boolean)

    def put(self, part: Corpus) -> Corpus:
        """Shelve a part's texts, and give the rest of it."""
        texts = part.articles["text"].cast(pl.Binary)
        self._write(b"".join(texts))
        ends = self._bounds[-1] + texts.bin.size().to_numpy().cumsum(dtype=np.int64)
        self._bounds = np.concatenate([self._bounds, ends])
        self._text_column = self._text_column or part.columns.get("text", "")  # the first input names it for all
        rest, is_as_given = without_texts(replace(part, columns={"text": self._text_column}))
        rest = replace(part, articles=copied(rest.articles), original=copied(rest.original))
        self._stand_ins.append(rest.articles["text"])
        self._is_as_given.append(is_as_given)
        return rest

    @property
    def shelf(self) -> Shelf:
        return Shelf(self._fetch, self._stand_ins.rechunk(), self._is_as_given.rechunk())

    def _write(self, content: bytes) -> None:
        try:
            with open(self._file.fileno(), "ab", closefd=False) as file:
                file.write(content)
        except OSError as error:
            advice = "free some space there, or give --out a folder on another drive"
            raise OutputError(f"The texts cannot be kept in {self._folder} ({error.strerror}): {advice}.") from error

    def _fetch(self, rows: Sequence[int]) -> pl.Series:
        places = np.asarray(rows, np.int64)
        texts = []
        with self._lock:
            for start, end in zip(self._bounds[places].tolist(), self._bounds[places + 1].tolist(), strict=True):
                self._file.seek(start)
                texts.append(self._file.read(end - start))
        return pl.Series("text", texts, pl.Binary).cast(pl.String)
