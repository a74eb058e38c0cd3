"""Two convolutions, a GRU or an LSTM, and two dense layers.

The study's networks read one sentence's features as a sequence. The `-article` ones read the article's sentences.
PyTorch trains them, in `network_training`; this is the same arithmetic without it.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit, softmax

from khabar.extras import require
from khabar.summaries.learners import Fit, Rows, Weights, best_fit, stop_early

RATES = (0.001, 0.005)


def fit(method: str, training: Rows, validation: Rows, seed: int) -> Fit:
    require("torch", f"Training {method}", "torch")
    from khabar.embed.pytorch import torch_threads
    from khabar.summaries.learners.network_training import epochs

    fits = (
        stop_early(epochs(method, training, rate, seed), predict, training, validation, rate=rate) for rate in RATES
    )
    with torch_threads(1):  # the weights' rounding changes with the count
        return best_fit(fits, predict, validation)


def predict(weights: Weights, rows: Rows) -> np.ndarray:
    if weights["first.weight"].shape[1] == 1:  # one channel: the steps are a sentence's features
        states = _states(weights, rows.values[:, :, None], pooled=True)[:, -1]
    else:
        states = np.vstack([_states(weights, rows.values[None, run], pooled=False)[0] for run in rows.articles()])
    hidden = np.maximum(states @ weights["dense.weight"].T + weights["dense.bias"], 0)
    return softmax(hidden @ weights["output.weight"].T + weights["output.bias"], axis=1)[:, 1]


def _states(weights: Weights, steps: np.ndarray, pooled: bool) -> np.ndarray:
    """Turn sequences by steps by channels into the recurrent layer's state after each step."""
    for layer in ("first", "second"):
        filters = weights[f"{layer}.weight"]
        width = filters.shape[2]
        windows = sliding_window_view(np.pad(steps, [(0, 0), (width // 2,) * 2, (0, 0)]), width, axis=1)
        steps = np.tanh(np.tensordot(windows, filters, ((2, 3), (1, 2))) + weights[f"{layer}.bias"])
        if pooled:
            steps = np.maximum.reduceat(steps, np.arange(0, steps.shape[1], 2), axis=1)
    inputs = steps @ weights["recurrent.weight_ih_l0"].T + weights["recurrent.bias_ih_l0"]
    feedback = weights["recurrent.weight_hh_l0"].T
    bias = weights["recurrent.bias_hh_l0"]
    state = np.zeros((len(steps), len(feedback)), np.float32)
    memory = state
    states = []
    for new in inputs.swapaxes(0, 1):
        old = state @ feedback + bias
        if len(bias) == 4 * len(feedback):  # an LSTM has four gates, and a GRU three
            admit, keep, candidate, show = np.split(new + old, 4, axis=1)
            memory = expit(keep) * memory + expit(admit) * np.tanh(candidate)
            state = expit(show) * np.tanh(memory)
        else:
            reset, keep, _ = np.split(expit(new + old), 3, axis=1)
            candidate = np.tanh(new[:, -len(feedback) :] + reset * old[:, -len(feedback) :])
            state = keep * state + (1 - keep) * candidate
        states.append(state)
    return np.stack(states, axis=1)
