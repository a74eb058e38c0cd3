"""Any embedder, behind one paper's cleaning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from khabar.embed import base
from khabar.embed.base import Embedder, FittedEmbedder, State
from khabar.text.cleaning import clean_and_count, note_gaps
from khabar.text.cleaning_options import PAPER_CLEANING
from khabar.text.identify import language_odds, language_shares, likeliest_languages
from khabar.types import Vectors


@dataclass(frozen=True)
class FittedCleaned(FittedEmbedder):
    inner: FittedEmbedder
    paper: int
    languages: dict[str, float]  # the corpus's shares, so that a new text's language does not depend on its batch

    def transform(self, texts: Sequence[str]) -> Vectors:
        column = pl.Series(list(texts), dtype=pl.String)
        languages = likeliest_languages(language_odds(column), self.languages)
        return Vectors(self.inner.transform(_cleaned(column, self.paper, languages)).values, self.fingerprint)

    def state(self) -> State:
        return base.prefixed("inner.", self.inner.state()) | base.pack_languages(self.languages)

    @property
    def fingerprint(self) -> str:
        return base.short_hash(self.inner.fingerprint, self.paper)

    @property
    def losses(self) -> dict[str, list[float]]:
        return self.inner.losses


@dataclass(frozen=True)
class Cleaned(Embedder):
    inner: Embedder
    paper: int

    def fit(self, texts: Sequence[str]) -> tuple[FittedEmbedder, Vectors]:
        column = pl.Series(list(texts), dtype=pl.String)
        odds = language_odds(column)
        shares = language_shares(odds)
        languages = likeliest_languages(odds, shares)
        note_gaps(languages, PAPER_CLEANING[self.paper])
        inner, vectors = self.inner.fit(_cleaned(column, self.paper, languages))
        fitted = FittedCleaned(inner, self.paper, shares)
        return fitted, Vectors(vectors.values, fitted.fingerprint)

    def restore(self, state: State) -> FittedEmbedder:
        inner = self.inner.restore(base.unprefixed("inner.", state))
        return FittedCleaned(inner, self.paper, base.unpack_languages(state))

    @property
    def remote(self) -> bool:
        return self.inner.remote

    @property
    def portable(self) -> bool:
        return self.inner.portable


def _cleaned(texts: pl.Series, paper: int, languages: np.ndarray) -> list[str]:
    return clean_and_count(texts, PAPER_CLEANING[paper], languages)[0].to_list()
