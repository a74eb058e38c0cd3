"""The space in which the default method compares articles: their words, and their meaning where words fall short."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from khabar.analysis.documents import Documents
from khabar.embed.centre import LanguageCentres
from khabar.embed.choice import EncoderChoice, choose_encoder, is_built_in
from khabar.embed.given import GivenVectors
from khabar.embed.named import NamedEmbedder
from khabar.embed.tfidf import Tfidf
from khabar.errors import ModelError
from khabar.text.weights import unit_rows
from khabar.topic_model.options import TopicOptions
from khabar.types import Floats, Ints

Source = EncoderChoice | GivenVectors | NamedEmbedder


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

    def words_alone(self) -> "Features":
        return replace(self, meaning=self.meaning[:, :0])


@dataclass(frozen=True)
class Space:
    """An encoder's dense vectors are the meaning. Sparse ones, such as a bag of words, take the place of the words."""

    tfidfs: list[Tfidf]
    encoder: Source | None = None
    centres: LanguageCentres | None = None
    saved_fingerprint: str | None = None  # of the encoder that a loaded model was fitted with

    @classmethod
    def fit(cls, texts: Documents, options: TopicOptions) -> tuple["Space", Features]:
        short = texts.is_short
        tfidfs, weights = zip(*(Tfidf.fit(texts, pieces) for pieces in [False, True][: 1 + short]), strict=True)
        spec, encoder = options.embedder_spec, GivenVectors.of(texts.articles)
        if encoder or is_built_in(spec):
            source: Source | None = encoder or choose_encoder(spec, options.precision, texts.analyser.languages, short)
            vectors = source.vectors(texts) if source else np.zeros((len(texts), 0), np.float32)
        else:
            source, vectors = NamedEmbedder.fit(spec, options.embedder_defaults, texts, options.reads_raw_text)
        space = cls(list(tfidfs)).with_encoder(source, vectors, texts) if source else cls(list(tfidfs))
        return space, space._features(list(weights), vectors, texts)

    def with_encoder(self, encoder: Source, vectors: Any, texts: Documents) -> "Space":
        if sp.issparse(vectors):
            return Space([], encoder)
        is_known = vectors.any(axis=1)
        return replace(self, encoder=encoder, centres=LanguageCentres.fit(vectors[is_known], texts.languages[is_known]))

    @property
    def is_portable(self) -> bool:
        return not isinstance(self.encoder, NamedEmbedder) or self.encoder.portable

    @property
    def fingerprint(self) -> str:
        return self.saved_fingerprint or self._current_fingerprint()

    def check_encoder(self) -> None:
        """Refuse an encoder that has changed since the model was saved. This needs the encoder's files."""
        if self.saved_fingerprint and self.saved_fingerprint != self._current_fingerprint():
            raise ModelError(
                "The saved topics were fitted in another vector space than their encoder now gives: "
                "restore the encoder's files, or fit them again."
            )

    def _current_fingerprint(self) -> str:
        return self.encoder.fingerprint if self.encoder else "words"

    def transform(self, texts: Documents, as_seeds: bool = False) -> Features:
        self.check_encoder()
        if isinstance(self.encoder, GivenVectors) and as_seeds:
            vectors = np.zeros((len(texts), self.encoder.width), np.float32)
        else:
            vectors = self.encoder.vectors(texts) if self.encoder else np.zeros((len(texts), 0), np.float32)
        return self._features([tfidf.transform(texts) for tfidf in self.tfidfs], vectors, texts)

    def _features(self, weights: list[sp.csr_array], vectors: Any, texts: Documents) -> Features:
        if sp.issparse(vectors):
            weights, vectors = [vectors], np.zeros((len(texts), 0), np.float32)
        if self.centres:
            vectors = self.centres.apply(vectors, texts.languages) * vectors.any(axis=1, keepdims=True)
        return Features(unit_rows(sp.hstack(weights, format="csr")), vectors, texts.languages)
