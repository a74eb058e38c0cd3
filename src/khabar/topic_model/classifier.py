"""The one step that gives an article its topic. It looks at that article alone."""

from dataclasses import dataclass

import numpy as np

from khabar.cluster.kmeans import membership
from khabar.topic_model.space import Features
from khabar.topic_model.tuning import TUNING
from khabar.types import Floats, Ints

MAX_STEPS = 100
TOLERANCE = 1e-4


@dataclass(frozen=True)
class Classifier:
    """Ridge regression from an article's features to its group."""

    word_weights: Floats
    embedding_weights: Floats

    @classmethod
    def fit(cls, features: Features, labels: Ints) -> "Classifier":
        """Fit with the firmest penalty under which every group keeps half of its articles."""
        targets = membership(labels, labels.max() + 1).T.toarray()
        for penalty in TUNING.penalties:
            duals = _solve(features, targets - targets.mean(axis=0), penalty)
            fitted = cls(features.words.T @ duals, features.embeddings.T @ duals)
            kept = np.bincount(labels, fitted.scores(features).argmax(axis=1) == labels)
            if (kept >= np.bincount(labels) / 2).all():
                break
        return fitted

    @classmethod
    def side_by_side(cls, parts: list["Classifier"]) -> "Classifier":
        word_weights = np.hstack([part.word_weights for part in parts])
        return cls(word_weights, np.hstack([part.embedding_weights for part in parts]))

    def in_words_alone(self, features: Features) -> "Classifier":
        """Fit the nearest thing to these scores that the articles' words can give."""
        duals = _solve(features.words_alone(), self.scores(features), penalty=1.0)
        return Classifier(features.words.T @ duals, self.embedding_weights[:0])

    def largest_first(self, features: Features) -> tuple["Classifier", Ints]:
        """Renumber the groups by how many of these articles they get, drop any with none, and give the old numbers."""
        scores = self.scores(features)
        order = np.arange(scores.shape[1])
        while True:  # a tie goes to the first group, so a new order can move articles and leave a group empty
            sizes = np.bincount(scores[:, order].argmax(axis=1))
            ranked = order[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]]
            if np.array_equal(ranked, order):
                break
            order = ranked
        return Classifier(self.word_weights[:, order].copy(), self.embedding_weights[:, order].copy()), order

    def scores(self, features: Features) -> Floats:
        """Score how much likelier than usual each group is for each article. A row sums to zero.

        Unlike BLAS, einsum rounds a row the same way whatever batch it is in.
        """
        return features.words @ self.word_weights + np.einsum("ij,jk->ik", features.embeddings, self.embedding_weights)

    @staticmethod
    def shares(scores: Floats) -> Floats:
        """Turn each row of scores into shares that sum to one."""
        odds = np.exp(TUNING.sharpness * (scores - scores.max(axis=1, keepdims=True)))
        return odds / odds.sum(axis=1, keepdims=True)


def _solve(features: Features, targets: Floats, penalty: float) -> Floats:
    """Solve the dual problem by conjugate gradients, for every group at once."""
    duals = np.zeros_like(targets)
    residual = targets.copy()
    direction = targets
    error = (residual**2).sum(axis=0)
    small_error = TOLERANCE * error
    for _ in range(MAX_STEPS):
        if (error <= small_error).all():
            break
        image = sum(part @ (part.T @ direction) for part in (features.words, features.embeddings)) + penalty * direction
        step = error / np.maximum((direction * image).sum(axis=0), 1e-12)
        duals += step * direction
        residual -= step * image
        last_error = error
        error = (residual**2).sum(axis=0)
        direction = residual + error / np.maximum(last_error, 1e-12) * direction
    return duals
