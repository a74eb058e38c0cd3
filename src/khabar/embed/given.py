"""Vectors that the user brings. They travel with the articles, as the columns `vector` and `space`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from khabar.analysis.documents import Documents
from khabar.embed.base import FittedEmbedder, Pretrained
from khabar.errors import InputError, ModelError
from khabar.text.weights import unit_rows
from khabar.types import Vectors


@dataclass(frozen=True)
class GivenVectors(Pretrained):
    """The embedder that reads those columns. It has no spec, since giving the vectors is what chooses it."""

    space: str
    width: int

    @classmethod
    def of(cls, articles: pl.DataFrame) -> "GivenVectors | None":
        return cls(articles["space"][0], len(articles["vector"][0])) if "vector" in articles.columns else None

    @property
    def fingerprint(self) -> str:
        return self.space

    def transform(self, texts: Sequence[str]) -> Vectors:
        articles = Documents.of(texts).articles
        if "vector" not in articles.columns:  # a guide's seeds have none
            return Vectors(np.zeros((len(texts), self.width), np.float32), self.space)
        return Vectors(unit_rows(articles["vector"].to_numpy()), self.space)

    def __str__(self) -> str:
        return f"{self.space} vectors of width {self.width}"


def with_vectors(articles: pl.DataFrame, given: Any) -> pl.DataFrame:
    """Add an array with a row for each article, or `Vectors`, whose name for its space is then checked on reuse."""
    try:
        values = np.asarray(given.values if isinstance(given, Vectors) else given, np.float32)
    except (TypeError, ValueError):
        raise InputError("The vectors are not a dense array of numbers: convert or reduce them first.") from None
    if values.ndim != 2 or len(values) != len(articles) or not values.size:
        raise InputError(f"The vectors have shape {values.shape}: give a row for each of {len(articles):,} articles.")
    if not np.isfinite(values).all():
        raise InputError("The vectors hold NaN or infinity: replace those rows.")
    return articles.with_columns(vector=pl.Series(values), space=pl.lit(getattr(given, "space", "unnamed")))


def check_same_space(fitted: FittedEmbedder | None, articles: pl.DataFrame) -> None:
    """Refuse articles that come with other vectors than those which a model was fitted on."""
    wanted = fitted if isinstance(fitted, GivenVectors) else None
    given = GivenVectors.of(articles)
    if wanted != given:
        problem = f"The model was fitted on {wanted or 'texts alone'}, but was given {given or 'texts alone'}"
        raise ModelError(f"{problem}: give it the same, or fit it again.")
