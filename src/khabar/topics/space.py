"""The space in which the default method compares articles: their words, and their meaning where words fall short."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp
from numpy.typing import NDArray

from khabar.embed.centre import LanguageCentres
from khabar.embed.choice import EncoderChoice, choose_encoder
from khabar.embed.tfidf import Tfidf
from khabar.text.analysis import Texts
from khabar.text.normalise import tidy
from khabar.text.weights import unit_rows
from khabar.topics.options import TopicOptions
from khabar.types import Floats

SHORT_WORDS = 50  # a headline and a teaser: too few words for two texts on one subject to be sure of sharing any
ENCODED_LETTERS = 4000


@dataclass(frozen=True)
class Features:
    """Rows are unit length or zero. `meaning` has no columns where no encoder is used."""

    words: sp.csr_array
    meaning: Floats
    languages: NDArray[np.str_]


@dataclass(frozen=True)
class Space:
    tfidfs: list[Tfidf]
    encoder: EncoderChoice | None = None
    centres: LanguageCentres | None = None

    @classmethod
    def fit(cls, texts: Texts, options: TopicOptions) -> tuple["Space", Features]:
        is_short = bool(np.median(texts.words.lengths) < SHORT_WORDS)
        tfidfs, weights = zip(*(Tfidf.fit(texts, pieces) for pieces in [False, True][: 1 + is_short]), strict=True)
        encoder = choose_encoder(options.embedder, options.precision, texts.analyser.languages, is_short)
        vectors = _encoded(texts, encoder)
        is_known = vectors.any(axis=1)
        centres = LanguageCentres.fit(vectors[is_known], texts.languages[is_known]) if encoder else None
        space = cls(list(tfidfs), encoder, centres)
        return space, space._features(list(weights), vectors, texts)

    def transform(self, texts: Texts) -> Features:
        return self._features([tfidf.transform(texts) for tfidf in self.tfidfs], _encoded(texts, self.encoder), texts)

    def _features(self, weights: list[sp.csr_array], vectors: Floats, texts: Texts) -> Features:
        if self.centres:
            vectors = self.centres.apply(vectors, texts.languages) * vectors.any(axis=1, keepdims=True)
        return Features(unit_rows(sp.hstack(weights, format="csr")), vectors, texts.languages)


def _encoded(texts: Texts, choice: EncoderChoice | None) -> Floats:
    """Zeros for a text in a language that the encoder does not know: there it does worse than words alone."""
    if choice is None:
        return np.zeros((len(texts), 0), np.float32)
    is_known = choice.knows(texts.languages)
    news = texts.analyser.without_furniture(texts.articles.filter(is_known))
    joined = news.select((pl.col("title") + " " + pl.col("text")).str.head(ENCODED_LETTERS)).to_series()
    known = choice.encoder.encode(tidy(joined).to_list()).values
    vectors = np.zeros((len(texts), known.shape[1]), np.float32)
    vectors[is_known] = known
    return vectors
