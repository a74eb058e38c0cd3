"""A random forest, kept as one table of nodes."""

import numpy as np

from khabar.summaries.learners import Fit, Rows, Weights, best_fit

TREES = 200
DEPTH = 20  # a saved forest is followed for this many steps, so it may never fall


def fit(method: str, training: Rows, validation: Rows, seed: int) -> Fit:
    from sklearn.ensemble import RandomForestClassifier

    def attempt(leaf: int) -> Fit:
        forest = RandomForestClassifier(
            TREES, max_depth=DEPTH, min_samples_leaf=leaf, class_weight="balanced", random_state=seed
        )
        return Fit(flatten([tree.tree_ for tree in forest.fit(training.values, training.labels)]), {"leaf": leaf})

    return best_fit(map(attempt, (3, 10, 30)), predict, validation)


def flatten(trees: list) -> Weights:
    """Put all the nodes in one table. A leaf is its own child, so every path can take the same number of steps."""
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = np.vstack([np.c_[tree.children_left, tree.children_right] for tree in trees])
    root_of_node = np.repeat(roots, [tree.node_count for tree in trees])
    return {
        "roots": roots,
        "children": np.where(children < 0, np.arange(len(children))[:, None], children + root_of_node[:, None]),
        "features": np.concatenate([np.maximum(tree.feature, 0) for tree in trees]),
        "thresholds": np.concatenate([tree.threshold for tree in trees]),
        "chances": np.concatenate([tree.value[:, 0, 1] for tree in trees]),
    }


def predict(weights: Weights, rows: Rows) -> np.ndarray:
    nodes = np.tile(weights["roots"], (len(rows.values), 1))
    for _ in range(DEPTH):
        goes_right = np.take_along_axis(rows.values, weights["features"][nodes], 1) > weights["thresholds"][nodes]
        nodes = weights["children"][nodes, goes_right.astype(int)]
    return weights["chances"][nodes].mean(axis=1)
