"""LDA's topic shares beside a BERT vector, optionally squeezed by an autoencoder (Tussupov and others)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from khabar import progress
from khabar.embed.base import Embedder, FittedEmbedder, Norm, Precision, State, prefixed, short_hash, unprefixed
from khabar.embed.encoder.checkpoint import Pooling
from khabar.embed.papers.cleaned import Cleaned
from khabar.embed.papers.counts import BagOfWords
from khabar.embed.transformer import Tokens, Transformer
from khabar.errors import InputError
from khabar.specs import Amount, Count, Seed
from khabar.types import Floats, Vectors

VALIDATION_SHARE = 0.2
_LEMMAS = Cleaned(BagOfWords(), paper=3)  # LDA counts cleaned words, and BERT reads the text as it is given


@dataclass(frozen=True)
class Autoencoder:
    """One hidden layer, trained to rebuild its input. The output is linear: a ReLU could not rebuild a negative value.

    `losses` has the mean squared error after each epoch: a row for the training part, and one for the rest.
    """

    weights: Floats
    bias: Floats
    losses: Floats

    @classmethod
    def fit(cls, values: Floats, latent: int, epochs: int, batch: int, seed: int) -> "Autoencoder":
        from sklearn.model_selection import train_test_split
        from sklearn.neural_network import MLPRegressor

        if len(values) < 2:
            raise InputError("An autoencoder needs one text to learn from and one to check: give at least two.")
        training, validation = train_test_split(values, test_size=VALIDATION_SHARE, random_state=seed)
        random = np.random.RandomState(seed)  # a bare seed would shuffle every epoch alike
        batch = min(batch, len(training))
        network = MLPRegressor(hidden_layer_sizes=[latent], alpha=0, batch_size=batch, random_state=random)
        losses = np.empty((2, epochs), np.float32)
        with progress.task("Training the autoencoder", epochs) as advance:
            for epoch in range(epochs):
                network.partial_fit(training, training)
                losses[:, epoch] = [np.square(network.predict(part) - part).mean() for part in (training, validation)]
                advance(1)
        return cls(network.coefs_[0], network.intercepts_[0], losses)

    def encode(self, values: Floats) -> Floats:
        """Squeeze the rows. Unlike BLAS, einsum rounds a row the same way whatever batch it is in."""
        return np.maximum(np.einsum("ij,jk->ik", values, self.weights) + self.bias, 0)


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
        lda.components_ = words
        lda.doc_topic_prior_ = 1 / len(words)
        lda.exp_dirichlet_component_ = np.exp(digamma(words) - digamma(words.sum(axis=1, keepdims=True)))
        return lda.transform(self.lemmas.transform(texts).values.astype(float)).astype(np.float32)

    def transform(self, texts: Sequence[str]) -> Vectors:
        joined = np.hstack([np.float32(self.gamma) * self.topic_shares(texts), self.bert.transform(texts).values])
        return Vectors(self.autoencoder.encode(joined) if self.autoencoder else joined, self.fingerprint)

    def state(self) -> State:
        state = prefixed("lemmas.", self.lemmas.state()) | {"topic_words": self.topic_words}
        if network := self.autoencoder:
            arrays = {"weights": network.weights, "bias": network.bias, "losses": network.losses}
            state |= prefixed("autoencoder.", arrays)
        return state

    @property
    def fingerprint(self) -> str:
        return short_hash(super().fingerprint, self.gamma, self.bert.fingerprint)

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

    def fit(self, texts: Sequence[str]) -> tuple[FittedHybrid, Vectors]:
        from sklearn.decomposition import LatentDirichletAllocation

        bert = self._bert()
        bert.transform(texts[:1])  # a model that cannot be had is known before LDA starts
        lemmas, counts = _LEMMAS.fit(texts)
        with progress.task("Fitting LDA"):
            lda = LatentDirichletAllocation(self.topics, max_iter=self.passes, random_state=self.seed)
            fitted = FittedHybrid(lemmas, lda.fit(counts.values.astype(float)).components_, self.gamma, bert)
        return fitted, fitted.transform(texts)

    def restore(self, state: State) -> FittedEmbedder:
        stored = unprefixed("autoencoder.", state)
        network = Autoencoder(stored["weights"], stored["bias"], stored["losses"]) if stored else None
        lemmas = _LEMMAS.restore(unprefixed("lemmas.", state))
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
