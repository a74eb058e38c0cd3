"""The textbook bag of words and TF-IDF. They give scikit-learn's numbers, on words that are whole in every script."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import polars as pl
import scipy.sparse as sp

from khabar.embed.base import Embedder, FittedEmbedder, State
from khabar.errors import InputError
from khabar.specs import Count
from khabar.text.tokeniser import split_words
from khabar.text.weights import document_frequencies, unit_rows
from khabar.text.words import Words
from khabar.types import Floats, Vectors


def words_of(texts: Sequence[str]) -> Words:
    return split_words(pl.Series([""] * len(texts), dtype=pl.String), pl.Series(texts, dtype=pl.String))


@dataclass(frozen=True)
class Vocabulary:
    terms: pl.Series

    def counts(self, words: Words) -> sp.csr_array:
        """Texts by these terms."""
        shared = words.terms.to_frame("term").with_row_index("own")
        shared = shared.join(self.terms.to_frame("term").with_row_index("column"), on="term")
        places = shared["own"].to_numpy().astype(np.int32), shared["column"].to_numpy().astype(np.int32)
        to_columns = sp.csr_array((np.ones(len(shared), np.float32), places), (len(words.terms), len(self.terms)))
        return (words.counts() @ to_columns).sorted_indices()

    def packed(self) -> np.ndarray:
        return np.frombuffer("\n".join(self.terms).encode(), np.uint8)

    @classmethod
    def unpacked(cls, packed: np.ndarray) -> "Vocabulary":
        return cls(pl.Series(packed.tobytes().decode().split("\n")))


@dataclass(frozen=True)
class FittedCounts(FittedEmbedder):
    vocabulary: Vocabulary
    rarity: Floats | None

    def transform(self, texts: Sequence[str]) -> Vectors:
        return self.vectors(words_of(texts))

    def vectors(self, words: Words) -> Vectors:
        counts = self.vocabulary.counts(words)
        if self.rarity is not None:
            counts.data *= self.rarity[counts.indices]
        return Vectors(counts if self.rarity is None else unit_rows(counts), self.fingerprint)

    def state(self) -> State:
        return {"terms": self.vocabulary.packed()} | ({} if self.rarity is None else {"rarity": self.rarity})


@dataclass(frozen=True)
class BagOfWords(Embedder):
    """A word is kept if at least `min_df` texts have it, and at most the share `max_df`."""

    min_df: Count = 1
    max_df: Annotated[float, 0, 1] = 1.0

    def fit(self, texts: Sequence[str]) -> tuple[FittedEmbedder, Vectors]:
        words = words_of(texts)
        holders = document_frequencies(words.counts())
        kept = (holders >= self.min_df) & (holders <= self.max_df * len(texts))
        if not kept.any():
            raise InputError("No word is left to count: check the texts, or lower min_df and raise max_df.")
        fitted = FittedCounts(Vocabulary(words.terms.filter(kept)), self._rarity(holders[kept], len(texts)))
        return fitted, fitted.vectors(words)

    def restore(self, state: State) -> FittedEmbedder:
        return FittedCounts(Vocabulary.unpacked(state["terms"]), state.get("rarity"))

    def _rarity(self, holders: np.ndarray, texts: int) -> Floats | None:
        return None


class PlainTfidf(BagOfWords):
    def _rarity(self, holders: np.ndarray, texts: int) -> Floats:
        return (np.log((1 + texts) / (1 + holders)) + 1).astype(np.float32)
