"""LDA's topic shares beside a BERT vector, optionally squeezed by an autoencoder (Tussupov and others)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from khabar import progress
from khabar.embed.base import Embedder, FittedEmbedder, Norm, State, digest, family, prefixed
from khabar.embed.encoder.pooling import Pooling
from khabar.embed.papers.autoencoder import Autoencoder
from khabar.embed.papers.cleaned import Cleaned
from khabar.embed.papers.counts import BagOfWords
from khabar.embed.transformer import Precision, Tokens, Transformer
from khabar.specs import Amount, Count, Seed
from khabar.types import Floats, Vectors

_LEMMAS = Cleaned(BagOfWords(), paper=3)  # LDA counts cleaned words, and BERT reads the text as it is given


@dataclass(frozen=True)
class FittedHybrid(FittedEmbedder):
    lemmas: FittedEmbedder
    topic_words: np.ndarray  # LDA's pseudo-counts, topics by words
    gamma: float
    bert: Transformer
    autoencoder: Autoencoder | None = None

    def topic_shares(self, texts: Sequence[str]) -> Floats:
        from scipy.special import digamma
        from sklearn.decomposition import LatentDirichletAllocation

        words = self.topic_words
        lda = LatentDirichletAllocation(len(words))
        lda.components_, lda.doc_topic_prior_ = words, 1 / len(words)
        lda.exp_dirichlet_component_ = np.exp(digamma(words) - digamma(words.sum(axis=1, keepdims=True)))
        return lda.transform(self.lemmas.transform(texts).values.astype(float)).astype(np.float32)

    def transform(self, texts: Sequence[str]) -> Vectors:
        joined = np.hstack([np.float32(self.gamma) * self.topic_shares(texts), self.bert.transform(texts).values])
        return Vectors(self.autoencoder.encode(joined) if self.autoencoder else joined, self.fingerprint)

    def state(self) -> State:
        network = prefixed("autoencoder.", vars(self.autoencoder) if self.autoencoder else {})
        return prefixed("lemmas.", self.lemmas.state()) | {"topic_words": self.topic_words} | network

    @property
    def fingerprint(self) -> str:
        return digest(super().fingerprint, self.gamma, self.bert.fingerprint)

    @property
    def losses(self) -> dict[str, list[float]]:
        curves = self.autoencoder.losses.tolist() if self.autoencoder else []
        return dict(zip(("training", "validation"), curves, strict=False))


@dataclass(frozen=True)
class LdaBert(Embedder):
    model: str = "google-bert/bert-base-uncased"
    topics: Count = 5
    gamma: Amount = 15.0
    passes: Count = 20
    tokens: Tokens = 128
    layer: int = -1
    pooling: Pooling | None = None
    norm: Norm = "identity"
    precision: Precision = "int8"
    seed: Seed = 0

    def fit(self, texts: Sequence[str]) -> tuple[Any, Vectors]:
        from sklearn.decomposition import LatentDirichletAllocation

        bert = self._bert()
        bert.transform(texts[:1])  # a model that cannot be had is known before LDA starts
        lemmas, counts = _LEMMAS.fit(texts)
        with progress.task("Fitting LDA"):
            lda = LatentDirichletAllocation(self.topics, max_iter=self.passes, random_state=self.seed)
            fitted = FittedHybrid(lemmas, lda.fit(counts.values.astype(float)).components_, self.gamma, bert)
        return fitted, fitted.transform(texts)

    def restore(self, state: State) -> FittedEmbedder:
        network = Autoencoder(**weights) if (weights := family("autoencoder.", state)) else None
        lemmas = _LEMMAS.restore(family("lemmas.", state))
        return FittedHybrid(lemmas, state["topic_words"], self.gamma, self._bert(), network)

    def _bert(self) -> Transformer:
        return Transformer(self.model, self.layer, self.pooling, self.tokens, self.norm, precision=self.precision)


@dataclass(frozen=True)
class LdaBertAutoencoder(LdaBert):
    latent: Count = 32
    epochs: Count = 200
    batch: Count = 128

    def fit(self, texts: Sequence[str]) -> tuple[FittedHybrid, Vectors]:
        plain, joined = super().fit(texts)
        network = Autoencoder.fit(joined.values, self.latent, self.epochs, self.batch, self.seed)
        fitted = replace(plain, autoencoder=network)
        return fitted, Vectors(network.encode(joined.values), fitted.fingerprint)
