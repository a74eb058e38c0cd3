"""The one step that gives an article its topic. It looks at that article alone."""

from dataclasses import dataclass, fields

import numpy as np

from khabar.cluster.kmeans import membership
from khabar.topic_model.space import Features
from khabar.types import Floats, Ints

# The first is firm enough to overrule a doubtful label. The others are for groups too small to survive it.
PENALTIES = (4.0, 1.0, 0.05)
SHARPNESS = 6  # a typical article, which leads by about 0.6, gets nine tenths among five topics
MAX_STEPS, TOLERANCE = 100, 1e-4


@dataclass(frozen=True)
class Classifier:
    """Ridge regression from an article's features to its group."""

    word_weights: Floats
    meaning_weights: Floats

    @classmethod
    def fit(cls, features: Features, labels: Ints) -> "Classifier":
        targets = membership(labels, labels.max() + 1).T.toarray()
        for penalty in PENALTIES:
            duals = _solve(features, targets - targets.mean(axis=0), penalty)
            fitted = cls(features.words.T @ duals, features.meaning.T @ duals)
            kept = np.bincount(labels, fitted.scores(features).argmax(axis=1) == labels)
            if (kept >= np.bincount(labels) / 2).all():
                break
        return fitted

    @classmethod
    def side_by_side(cls, parts: list["Classifier"]) -> "Classifier":
        return cls(*(np.hstack([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def in_words_alone(self, features: Features) -> "Classifier":
        """The nearest thing to these scores that the articles' words can give."""
        words = features.words_alone()
        return Classifier(words.words.T @ _solve(words, self.scores(features), penalty=1.0), self.meaning_weights[:0])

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
        return Classifier(self.word_weights[:, order].copy(), self.meaning_weights[:, order].copy()), order

    def scores(self, features: Features) -> Floats:
        """Articles by groups: how much likelier than usual each group is. A row sums to zero."""
        # einsum, unlike BLAS, rounds a row the same way whatever batch it is in.
        return features.words @ self.word_weights + np.einsum("ij,jk->ik", features.meaning, self.meaning_weights)

    @staticmethod
    def shares(scores: Floats) -> Floats:
        """Each row as shares that sum to one, largest for the group that it is given."""
        odds = np.exp(SHARPNESS * (scores - scores.max(axis=1, keepdims=True)))
        return odds / odds.sum(axis=1, keepdims=True)


def _solve(features: Features, targets: Floats, penalty: float) -> Floats:
    """Conjugate gradients on the dual problem, for every group at once."""
    words, meaning = features.words, features.meaning
    duals, residual, direction = np.zeros_like(targets), targets.copy(), targets
    error = first_error = (residual**2).sum(axis=0)
    for _ in range(MAX_STEPS):
        if (error <= TOLERANCE * first_error).all():
            break
        image = words @ (words.T @ direction) + meaning @ (meaning.T @ direction) + penalty * direction
        step = error / np.maximum((direction * image).sum(axis=0), 1e-12)
        duals += step * direction
        residual -= step * image
        error, before = (residual**2).sum(axis=0), error
        direction = residual + error / np.maximum(before, 1e-12) * direction
    return duals
