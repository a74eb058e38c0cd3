"""A multilayer perceptron with one hidden layer, L2 and early stopping."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from khabar.summaries.learners import Fit, Rows, Weights, best_fit, stop_early

EPOCHS = 100
BATCH = 32
L2 = 0.01


def fit(method: str, training: Rows, validation: Rows, seed: int) -> Fit:
    from sklearn.neural_network import MLPClassifier

    def epochs(hidden: int) -> Iterator[Weights]:
        rng = np.random.default_rng(seed)
        model = MLPClassifier((hidden,), alpha=L2, batch_size=min(BATCH, len(training.labels)), random_state=seed)
        for _ in range(EPOCHS):
            drawn = training.take(training.balanced(rng))
            model.partial_fit(drawn.values, drawn.labels, classes=[False, True])
            layers = map(np.copy, [*model.coefs_, *model.intercepts_])
            yield dict(zip(("hidden", "output", "hidden_bias", "output_bias"), layers, strict=True))

    fits = (stop_early(epochs(hidden), predict, training, validation, hidden=hidden) for hidden in (16, 64))
    return best_fit(fits, predict, validation)


def predict(weights: Weights, rows: Rows) -> np.ndarray:
    hidden = np.maximum(rows.values @ weights["hidden"] + weights["hidden_bias"], 0)
    return expit(hidden @ weights["output"] + weights["output_bias"])[:, 0]
