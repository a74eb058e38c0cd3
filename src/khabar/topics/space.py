"""The space in which the default method compares articles: their words, and their meaning where words fall short."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from khabar.embed.centre import LanguageCentres
from khabar.embed.choice import EncoderChoice, choose_encoder
from khabar.embed.given import GivenVectors
from khabar.embed.tfidf import Tfidf
from khabar.text.analysis import Texts
from khabar.text.weights import unit_rows
from khabar.topics.options import TopicOptions
from khabar.types import Floats, Ints

SHORT_WORDS = 50  # a headline and a teaser: too few words for two texts on one subject to be sure of sharing any


@dataclass(frozen=True)
class Features:
    """Rows are unit length or zero. `meaning` has no columns where no encoder is used."""

    words: sp.csr_array
    meaning: Floats
    languages: NDArray[np.str_]

    def __len__(self) -> int:
        return len(self.languages)

    def take(self, rows: Ints) -> "Features":
        return Features(self.words[rows], self.meaning[rows], self.languages[rows])


@dataclass(frozen=True)
class Space:
    tfidfs: list[Tfidf]
    encoder: EncoderChoice | GivenVectors | None = None
    centres: LanguageCentres | None = None

    @classmethod
    def fit(cls, texts: Texts, options: TopicOptions) -> tuple["Space", Features]:
        short = is_short(texts)
        tfidfs, weights = zip(*(Tfidf.fit(texts, pieces) for pieces in [False, True][: 1 + short]), strict=True)
        encoder = GivenVectors.of(texts.articles) or choose_encoder(
            options.embedder, options.precision, texts.analyser.languages, short
        )
        vectors = encoder.vectors(texts) if encoder else np.zeros((len(texts), 0), np.float32)
        is_known = vectors.any(axis=1)
        centres = LanguageCentres.fit(vectors[is_known], texts.languages[is_known]) if encoder else None
        space = cls(list(tfidfs), encoder, centres)
        return space, space._features(list(weights), vectors, texts)

    def transform(self, texts: Texts, as_seeds: bool = False) -> Features:
        if isinstance(self.encoder, GivenVectors) and as_seeds:
            vectors = np.zeros((len(texts), self.encoder.width), np.float32)
        else:
            vectors = self.encoder.vectors(texts) if self.encoder else np.zeros((len(texts), 0), np.float32)
        return self._features([tfidf.transform(texts) for tfidf in self.tfidfs], vectors, texts)

    def _features(self, weights: list[sp.csr_array], vectors: Floats, texts: Texts) -> Features:
        if self.centres:
            vectors = self.centres.apply(vectors, texts.languages) * vectors.any(axis=1, keepdims=True)
        return Features(unit_rows(sp.hstack(weights, format="csr")), vectors, texts.languages)


def is_short(texts: Texts) -> bool:
    return bool(np.median(texts.words.lengths) < SHORT_WORDS)
