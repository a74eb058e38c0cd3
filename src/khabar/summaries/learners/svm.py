"""A support vector machine with a Gaussian kernel. A sentence's chance is the logistic of its margin."""

from itertools import product, starmap

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit

from khabar.summaries.learners import Fit, Rows, Weights, best_fit

MOST_SENTENCES = 10_000  # training time grows with the square of this
BATCH = 1000


def fit(method: str, training: Rows, validation: Rows, seed: int) -> Fit:
    from sklearn.svm import SVC

    sample = training.take(np.random.default_rng(seed).permutation(len(training.labels))[:MOST_SENTENCES])

    def attempt(c: float, gamma: float) -> Fit:
        model = SVC(C=c, gamma=gamma, class_weight="balanced").fit(sample.values, sample.labels)
        weights = {"vectors": model.support_vectors_, "pulls": model.dual_coef_[0], "bias": model.intercept_}
        return Fit(weights | {"gamma": np.array([gamma])}, {"C": c, "gamma": gamma})

    return best_fit(starmap(attempt, product((0.1, 1), (0.02, 0.1))), predict, validation)


def predict(weights: Weights, rows: Rows) -> np.ndarray:
    margins = [
        np.exp(-weights["gamma"] * cdist(batch, weights["vectors"], "sqeuclidean")) @ weights["pulls"]
        for batch in np.array_split(rows.values, len(rows.values) // BATCH + 1)
    ]
    return expit(np.concatenate(margins) + weights["bias"])
