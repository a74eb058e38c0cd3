"""Classifiers of sentences. Each module has `fit(method, training, validation, seed)` and `predict(weights, rows)`.

A fit gives plain arrays, and prediction needs NumPy alone, so a saved model holds no code.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from khabar.types import Flags, Ints

Weights = dict[str, np.ndarray]
PATIENCE = 3  # how many epochs the validation loss may go without falling


@dataclass(frozen=True)
class Rows:
    """Scaled features of sentences, in order, with the group of each, and for training whether it was chosen."""

    values: np.ndarray
    groups: Ints
    labels: Flags

    def take(self, kept: Flags | Ints) -> "Rows":
        return Rows(self.values[kept], self.groups[kept], self.labels[kept])

    def articles(self) -> list[Ints]:
        """List the numbers of each group's rows."""
        return np.split(np.arange(len(self.groups)), np.flatnonzero(np.diff(self.groups)) + 1)

    def balanced(self, rng: np.random.Generator) -> Ints:
        """List every row, and those of the rarer class again until the two are even, shuffled."""
        rare, common = sorted((np.flatnonzero(self.labels), np.flatnonzero(~self.labels)), key=len)
        return rng.permutation(np.r_[common, rare, rng.choice(rare, len(common) - len(rare))])

    def loss(self, chances: np.ndarray) -> float:
        """Measure the cross-entropy, with the two classes weighing the same."""
        surprise = -np.log(np.clip(np.where(self.labels, chances, 1 - chances), 1e-7, 1))
        return float(np.mean([surprise[self.labels == label].mean() for label in np.unique(self.labels)]))


@dataclass(frozen=True)
class Fit:
    """A learner's arrays, and the settings that gave them."""

    weights: Weights
    settings: dict[str, Any]
    losses: list[tuple[float, float]] = field(default_factory=list)  # in training and validation, for each epoch


Predict = Callable[[Weights, Rows], np.ndarray]


def best_fit(fits: Iterable[Fit], predict: Predict, validation: Rows) -> Fit:
    """Pick the fit with the least validation loss."""
    return min(fits, key=lambda fit: validation.loss(predict(fit.weights, validation)))


def stop_early(epochs: Iterable[Weights], predict: Predict, training: Rows, validation: Rows, **settings: Any) -> Fit:
    """Keep the weights of the epoch with the least validation loss. Training ends when that has stopped falling."""
    seen = []
    losses = []
    for weights in epochs:
        seen.append(weights)
        losses.append((training.loss(predict(weights, training)), validation.loss(predict(weights, validation))))
        best = int(np.argmin([loss for _, loss in losses]))
        if len(losses) - best > PATIENCE:
            break
    return Fit(seen[best], settings | {"epochs": best + 1}, losses)
