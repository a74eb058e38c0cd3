"""The few frozen values that flow between the layers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Corpus:
    """Every row of the input, usable or not, in input order.

    `articles` always has id, title and text (strings, never null), date (a naive UTC or as-written datetime),
    source and url (null where unknown), and reason (why the row cannot be used, else null).
    `original` has the same rows with the user's own columns, and `columns` says which of them fills each role
    (in the first input that has the role). `date_order` is `dmy`, `mdy` or `ymd` if one was given or settled.
    """

    articles: pl.DataFrame
    original: pl.DataFrame
    columns: Mapping[str, str]
    date_order: str | None = None

    @classmethod
    def of(cls, articles: pl.DataFrame) -> "Corpus":
        """Some articles that were read before, without the user's columns or any that were added since."""
        return cls(articles.select("id", "title", "text", "date", "source", "url", "reason"), articles.select("id"), {})

    def __len__(self) -> int:
        return len(self.articles)

    def chunks(self, rows: int) -> Iterator["Corpus"]:
        for start in range(0, len(self), rows):
            yield replace(self, articles=self.articles.slice(start, rows), original=self.original.slice(start, rows))


@dataclass(frozen=True)
class Vectors:
    """A row per text. Rows can be compared only with others whose `space` fingerprint is the same."""

    values: Floats
    space: str
