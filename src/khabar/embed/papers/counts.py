"""The textbook bag of words and TF-IDF. They give scikit-learn's numbers, on words that are whole in every script."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
import polars as pl
import scipy.sparse as sp

from khabar.analysis.documents import Documents
from khabar.embed.base import Embedder, FittedEmbedder, State
from khabar.embed.tfidf import count_keys, pack_terms, unpack_terms
from khabar.errors import InputError
from khabar.specs import Count
from khabar.text.weights import document_frequencies, unit_rows
from khabar.text.words import Words
from khabar.types import Floats, Vectors


def count_terms(words: Words, vocabulary: pl.Series) -> sp.csr_array:
    """Count each term of the vocabulary in each text."""
    return count_keys(words, words.terms.to_frame("key").with_row_index("term"), vocabulary)


@dataclass(frozen=True)
class FittedCounts(FittedEmbedder):
    vocabulary: pl.Series
    idf: Floats | None

    def transform(self, texts: Sequence[str]) -> Vectors:
        counts = count_terms(Documents.of(texts).words, self.vocabulary)
        if self.idf is not None:
            counts.data *= self.idf[counts.indices]
            counts = unit_rows(counts)
        return Vectors(counts, self.fingerprint)

    def state(self) -> State:
        return {"terms": pack_terms(self.vocabulary)} | ({} if self.idf is None else {"rarity": self.idf})


@dataclass(frozen=True)
class BagOfWords(Embedder):
    """A word is kept if at least `min_df` texts have it, and at most the share `max_df`."""

    min_df: Count = 1
    max_df: Annotated[float, 0, 1] = 1.0
    uses_idf: ClassVar[bool] = False

    def fit(self, texts: Sequence[str]) -> tuple[FittedEmbedder, Vectors]:
        documents = Documents.of(texts)
        frequencies = document_frequencies(documents.words.counts())
        is_kept = (frequencies >= self.min_df) & (frequencies <= self.max_df * len(texts))
        if not is_kept.any():
            raise InputError("No word is left to count: check the texts, or lower min_df and raise max_df.")
        idf = np.log((1 + len(texts)) / (1 + frequencies[is_kept])) + 1
        vocabulary = documents.words.terms.filter(is_kept)
        fitted = FittedCounts(vocabulary, idf.astype(np.float32) if self.uses_idf else None)
        return fitted, fitted.transform(documents)

    def restore(self, state: State) -> FittedEmbedder:
        return FittedCounts(unpack_terms(state["terms"]), state.get("rarity"))


class PlainTfidf(BagOfWords):
    """The same counts, times their IDF, at unit length."""

    uses_idf = True
