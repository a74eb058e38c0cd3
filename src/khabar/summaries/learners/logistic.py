"""Logistic regression: the study's supervised baseline."""

import numpy as np
from scipy.special import expit

from khabar.summaries.learners import Fit, Rows, Weights, best_fit


def fit(method: str, training: Rows, validation: Rows, seed: int) -> Fit:
    from sklearn.linear_model import LogisticRegression

    def attempt(c: float) -> Fit:
        model = LogisticRegression(C=c, class_weight="balanced", max_iter=500).fit(training.values, training.labels)
        return Fit({"slopes": model.coef_[0], "bias": model.intercept_}, {"C": c})

    return best_fit(map(attempt, (0.01, 0.1, 1, 10)), predict, validation)


def predict(weights: Weights, rows: Rows) -> np.ndarray:
    return expit(rows.values @ weights["slopes"] + weights["bias"])
