"""Texts as weighted words."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp

from khabar.analysis.documents import Documents
from khabar.text.weights import document_frequencies, idf_weights, unit_rows, weigh
from khabar.text.words import Words
from khabar.types import Floats

LEAD_WORDS = 40  # news says what it is about first: the lead counts twice and the title three times
COMMON_SHARE = 0.35
PIECE_LETTERS = 4
HASHED_COLUMNS = 2**20
_TONES_ARE_WRITTEN = {"vi"}  # elsewhere Latin accents come and go with the typist, and rarely change the subject


@dataclass(frozen=True)
class Tfidf:
    """With `pieces`, the columns are parts of words, which join the inflections that short texts cannot."""

    columns: pl.Series
    rarity: Floats
    pieces: bool

    @classmethod
    def fit(cls, texts: Documents, pieces: bool = False) -> tuple["Tfidf", sp.csr_array]:
        keys = term_keys(texts, pieces)
        columns = keys["key"].unique().sort()
        counts = _counts(texts, keys, columns)
        # A few strays in another language would bring in its commonest words, as if those told of a subject.
        holders = document_frequencies(counts[~texts.is_foreign])
        # Chance pairs of rare words are noise in a large corpus, and the only evidence in a small one.
        fewest = 1 if len(texts) < 30 else 2 if len(texts) < 200 else 3
        kept = (holders >= fewest) & (holders <= max(COMMON_SHARE * len(texts), min(50, 0.8 * len(texts)), 1))
        counts = counts[:, kept]
        fitted = cls(columns.filter(kept), idf_weights(counts), pieces)
        return fitted, unit_rows(weigh(counts, fitted.rarity))

    def transform(self, texts: Documents) -> sp.csr_array:
        return unit_rows(weigh(_counts(texts, term_keys(texts, self.pieces), self.columns), self.rarity))

    def known_shares(self, texts: Documents) -> Floats:
        """Give each term the share of its parts that have a column. A stop word or a number has none."""
        keys = term_keys(texts, self.pieces)
        terms = keys["term"].to_numpy()
        is_known = keys["key"].is_in(self.columns.implode()).to_numpy()
        size = len(texts.words.terms)
        return np.bincount(terms, is_known, size) / np.bincount(terms, minlength=size).clip(1)


def hashed_counts(words: Words, keys: pl.DataFrame) -> sp.csr_array:
    """Counts in columns that are the same for every batch, so that no vocabulary need be gathered first."""
    return _count_into(words, keys.with_columns(column=pl.col("key").hash() % HASHED_COLUMNS), HASHED_COLUMNS)


def term_keys(texts: Documents, pieces: bool) -> pl.DataFrame:
    """The columns that each content term counts toward."""
    key = pl.col("key")
    keys = texts.words.terms.to_frame("key").with_row_index("term")
    keys = keys.filter(~texts.is_stop_term, key.str.contains(r"\p{L}"))
    if _TONES_ARE_WRITTEN.isdisjoint(texts.analyser.languages):
        bare = key.str.normalize("NFD").str.replace_all(r"(\p{Latin})\p{M}+", "${1}").str.normalize("NFC")
        keys = keys.with_columns(bare)
    if not pieces:
        return keys
    width = pl.when(key.str.contains(r"\p{Han}")).then(1).otherwise(PIECE_LETTERS)  # a Han letter is a morpheme
    keys = keys.with_columns(width=width).with_columns(
        key=pl.when(pl.col("width") > 1).then("<" + key + ">").otherwise(key)
    )
    starts = pl.int_ranges(0, (key.str.len_chars().cast(pl.Int64) - pl.col("width") + 1).clip(1, 40))
    return (
        keys.with_columns(start=starts).explode("start").select("term", key.str.slice(pl.col("start"), pl.col("width")))
    )


def _counts(texts: Documents, keys: pl.DataFrame, columns: pl.Series) -> sp.csr_array:
    known = keys.join(columns.to_frame("key").with_row_index("column"), on="key", maintain_order="left")
    return _count_into(texts.words, known, len(columns))


def _count_into(words: Words, keys: pl.DataFrame, width: int) -> sp.csr_array:
    places = keys["term"].to_numpy(), keys["column"].to_numpy().astype(np.int32)
    to_columns = sp.csr_array((np.ones(len(keys), np.float32), places), (len(words.terms), width))
    in_lead = words.depths < LEAD_WORDS
    emphasis = np.ones(len(in_lead), np.float32) + in_lead + (words.fields % 2 == 0)
    return (words.counts(emphasis) @ to_columns).sorted_indices()
