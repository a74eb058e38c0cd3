"""The table of Urdu and English word vectors. `benchmarks/build_word_vectors.py` makes it."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl
import safetensors.numpy

from khabar.embed.base import short_hash
from khabar.embed.tfidf import unpack_terms
from khabar.embed.tuning import TUNING
from khabar.types import Floats, Ints

FILE = Path(__file__).with_name("table.safetensors")


@dataclass(frozen=True, eq=False)
class Table:
    """The vectors of the frequent words, and the means to put any other word's encoding in their space.

    Attributes:
        hashes: Those of the folded words, in order. The two languages have different scripts, so they share one list.
        rows: For each hash, the row of its word's vector.
        levels: Each word's vector in small integers.
        scales: What each word's levels are multiplied by.
        origin: The encoding of an average word.
        projection: Takes an encoding, less the origin, to a word vector.
    """

    hashes: Ints
    rows: Ints
    levels: Ints
    scales: Floats
    origin: Floats
    projection: Floats

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the file, which saved models check."""
        return short_hash(FILE.read_bytes())

    @property
    def width(self) -> int:
        return self.levels.shape[1]

    def look_up(self, terms: pl.Series) -> Floats:
        """Give each folded word its vector, or else that of the word without its ending, or else zeros."""
        rows = self._rows_of(terms)
        letters = terms.str.len_chars().to_numpy()
        for cut in range(1, TUNING.ending_letters + 1):
            unknown = np.flatnonzero((rows < 0) & (letters >= TUNING.root_letters + cut))
            rows[unknown] = self._rows_of(terms.gather(unknown).str.head(-cut))
        vectors = self.levels.take(rows, axis=0).astype(np.float32)
        vectors *= self.scales[rows, None]
        vectors[rows < 0] = 0
        return vectors

    def _rows_of(self, terms: pl.Series) -> Ints:
        """Find each word's row, or else -1. A join would index the whole list of words again at every call."""
        hashes = terms.hash().to_numpy()
        places = self.hashes.searchsorted(hashes).clip(max=len(self.hashes) - 1)
        return np.where(self.hashes[places] == hashes, self.rows[places], -1)

    def project(self, encodings: Floats) -> Floats:
        """Turn the multilingual encoder's vectors of single words into word vectors."""
        return (encodings - self.origin) @ self.projection


@cache
def shipped_table() -> Table:
    arrays = safetensors.numpy.load_file(FILE)
    hashes = unpack_terms(arrays.pop("words")).hash().to_numpy()
    rows = hashes.argsort()
    return Table(hashes[rows], rows, **arrays)
