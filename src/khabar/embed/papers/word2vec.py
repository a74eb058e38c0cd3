"""A text as the mean of its words' vectors, trained on the corpus itself (Mikolov and others, 2013)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from khabar import progress
from khabar.analysis.documents import Documents
from khabar.embed.base import Embedder, FittedEmbedder, Norm, State, normalised
from khabar.embed.papers.counts import count_terms
from khabar.embed.tfidf import pack_terms, unpack_terms
from khabar.errors import InputError
from khabar.extras import require
from khabar.specs import Count, Seed
from khabar.text.words import Words
from khabar.types import Floats, Vectors


@dataclass(frozen=True)
class FittedWord2Vec(FittedEmbedder):
    vocabulary: pl.Series
    word_vectors: Floats
    norm: Norm

    def transform(self, texts: Sequence[str]) -> Vectors:
        """Average the vectors of each text's known words. A text with none gets zeros."""
        counts = count_terms(Documents.of(texts).words, self.vocabulary)
        means = counts @ self.word_vectors / np.maximum(counts.sum(axis=1), 1)[:, None]
        return Vectors(normalised(means, self.norm), f"{self.fingerprint}-{self.norm}")

    def state(self) -> State:
        return {"terms": pack_terms(self.vocabulary), "vectors": self.word_vectors}


@dataclass(frozen=True)
class Word2Vec(Embedder):
    dimensions: Count = 100
    window: Count = 5
    min_count: Count = 2
    epochs: Count = 10
    skip_gram: bool = True
    norm: Norm = "identity"
    seed: Seed = 0

    def fit(self, texts: Sequence[str]) -> tuple[FittedEmbedder, Vectors]:
        documents = Documents.of(texts)
        fitted = self.train(documents.words)
        return fitted, fitted.transform(documents)

    def train(self, words: Words) -> FittedWord2Vec:
        """Learn a vector for each term, with each text of `words` as one sentence."""
        require("classic", "Word2Vec", "gensim")
        if np.bincount(words.term_ids, minlength=1).max() < self.min_count:
            raise InputError(f"No word occurs {self.min_count} times, so Word2Vec learns nothing: lower min_count.")
        from gensim import models

        terms = words.terms.to_numpy()[words.term_ids]
        with progress.task("Training Word2Vec"):
            trained = models.Word2Vec(
                [text.tolist() for text in np.split(terms, words.field_starts[2:-1:2])],
                vector_size=self.dimensions,
                window=self.window,
                min_count=self.min_count,
                epochs=self.epochs,
                sg=int(self.skip_gram),
                seed=self.seed,
                workers=1,  # several would race, and no two runs would agree
            ).wv
        return FittedWord2Vec(pl.Series(trained.index_to_key), trained.vectors, self.norm)

    def restore(self, state: State) -> FittedEmbedder:
        return FittedWord2Vec(unpack_terms(state["terms"]), state["vectors"], self.norm)
