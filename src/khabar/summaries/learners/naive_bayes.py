"""Gaussian naive Bayes."""

import numpy as np
from scipy.special import expit

from khabar.summaries.learners import Fit, Rows, Weights, best_fit


def fit(method: str, training: Rows, validation: Rows, seed: int) -> Fit:
    classes = [training.values[training.labels == label] for label in (False, True)]
    means = np.array([values.mean(axis=0) for values in classes])
    variances = np.array([values.var(axis=0) for values in classes])
    fits = (Fit({"means": means, "variances": variances + extra}, {"smoothing": extra}) for extra in (1e-3, 0.1, 1))
    return best_fit(fits, predict, validation)


def predict(weights: Weights, rows: Rows) -> np.ndarray:
    variances = weights["variances"]
    surprises = ((rows.values[:, None] - weights["means"]) ** 2 / variances + np.log(variances)).sum(axis=2) / 2
    return expit(surprises[:, 0] - surprises[:, 1])
