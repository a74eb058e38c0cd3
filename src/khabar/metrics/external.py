"""A grouping against known categories. Categories and clusters count from 0, and cluster -1 is noise."""

import warnings

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn import metrics

from khabar.types import Ints

MOST_CELLS = 25_000_000  # matching needs the whole table of categories by clusters


def contingency(truth: Ints, labels: Ints) -> Ints:
    """Count the rows of each category in each cluster, without the noise."""
    table = np.zeros((truth.max() + 1, labels.max() + 1), int)
    np.add.at(table, (truth[labels >= 0], labels[labels >= 0]), 1)
    return table


def matched_categories(truth: Ints, labels: Ints) -> Ints:
    """Give each row its category under the best one-to-one matching, and -1 for noise and for clusters left over."""
    categories, clusters = linear_sum_assignment(contingency(truth, labels), maximize=True)
    category_of = np.full(labels.max() + 2, -1)
    category_of[clusters] = categories
    return category_of[labels]


def external_scores(truth: Ints, labels: Ints) -> dict[str, float]:
    """Score the labels of a clustering against the true categories, with each score under its name.

    Noise is one more group to the scores of agreement, and always wrong to those that need a matching.
    """
    homogeneity, completeness, v_measure = metrics.homogeneity_completeness_v_measure(truth, labels)
    scores = {
        "ari": metrics.adjusted_rand_score(truth, labels),
        "nmi": v_measure,  # the same number, where the entropies are averaged arithmetically
        "homogeneity": homogeneity,
        "completeness": completeness,
        "v_measure": v_measure,
        "fowlkes_mallows": metrics.fowlkes_mallows_score(truth, labels),
    }
    if (int(truth.max()) + 1) * (int(max(truth.max(), labels.max())) + 1) <= MOST_CELLS:
        scores |= class_scores(truth, matched_categories(truth, labels))
    return {name: float(value) for name, value in scores.items()}


def class_scores(truth: Ints, guessed: Ints) -> dict[str, float]:
    """Score guessed categories against the true ones, with each score under its name.

    F1 and Jaccard are means over the categories. MSE is Rahman et al.'s: each category's missed rows, squared.
    """
    categories = np.unique(truth)
    missed = np.bincount(truth, truth != guessed)[categories]
    with warnings.catch_warnings(action="ignore"):  # about one category, or nearly as many as rows
        f1 = metrics.f1_score(truth, guessed, labels=categories, average=None, zero_division=0)
        return {
            "accuracy": float(np.mean(truth == guessed)),
            "f1": f1.mean(),
            "jaccard": (f1 / (2 - f1)).mean(),
            "mcc": metrics.matthews_corrcoef(truth, guessed),
            "kappa": metrics.cohen_kappa_score(truth, guessed),
            "mse": float(np.mean(missed**2)),
        }
