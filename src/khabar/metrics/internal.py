"""How tight and separate clusters are among their own vectors, dense or sparse. Clusters count from 0."""

from typing import Any

import numpy as np
from sklearn.metrics import pairwise_distances, silhouette_samples
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from khabar.types import Floats, Ints


def silhouettes(distances: Floats, labels: Ints) -> Floats:
    """Score each row of a square of distances. All are NaN where there is one cluster, or one for every row."""
    if not 1 < len(np.unique(labels)) < len(labels):
        return np.full(len(labels), np.nan, np.float32)
    return silhouette_samples(distances, labels, metric="precomputed")


def centres_and_gaps(values: Any, labels: Ints) -> tuple[Any, Floats]:
    """Find the mean of each cluster in use, and each row's distance from the mean of its cluster."""
    members = OneHotEncoder().fit_transform(labels[:, None])
    centres = members.multiply(1 / members.sum(axis=0)).T.tocsr() @ values
    ids = np.unique(labels, return_inverse=True)[1]
    products = safe_sparse_dot(values, centres.T)[np.arange(len(ids)), ids]
    squares = row_norms(values, squared=True) + row_norms(centres, squared=True)[ids] - 2 * np.asarray(products).ravel()
    return centres, np.sqrt(squares.clip(0))


def spread_scores(values: Any, labels: Ints) -> dict[str, float]:
    """Compute inertia, Calinski-Harabasz and Davies-Bouldin. Those of scikit-learn take no sparse rows."""
    values = values.astype(np.float64)
    _, ids, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    centres, gaps = centres_and_gaps(values, labels)
    within = float(gaps @ gaps)
    count = len(sizes)
    if not 1 < count < len(labels):
        return {"inertia": within}
    apart = pairwise_distances(centres)
    between = sizes @ apart**2 @ sizes / (2 * len(labels))
    radii = np.bincount(ids, gaps) / sizes
    overlaps = (radii + radii[:, None]) / np.where(apart > 0, apart, np.inf)
    return {
        "davies_bouldin": float(overlaps.max(axis=1).mean()),
        "calinski_harabasz": float(between * (len(labels) - count) / (within * (count - 1))) if within else 1.0,
        "inertia": within,
    }


def elbow(steps: Floats, inertias: Floats) -> int:
    """Find the index at which the curve sags furthest below the line between its ends."""
    return int(np.argmax(np.interp(steps, steps[[0, -1]], inertias[[0, -1]]) - inertias))
