"""K-means as the papers run it: on the vectors, or on the matrix of all pairs."""

import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy.sparse as sp

from khabar.cluster.base import Clusterer, Values, for_scikit_learn
from khabar.cluster.kmeans import membership
from khabar.cluster.pairs import MATRIX_BYTES, Measure, pair_matrix
from khabar.parallel import repeatable_arithmetic
from khabar.specs import Count
from khabar.text.weights import unit_rows
from khabar.types import Ints


@dataclass(frozen=True)
class KMeans(Clusterer):
    metric: Literal["euclidean", "cosine"] = "euclidean"
    init: Literal["k-means++", "random"] = "k-means++"
    starts: Count = 10
    iterations: Count = 300

    def _labels(self, values: Values, count: int, seed: int) -> Ints:
        from sklearn import cluster

        values = unit_rows(values) if self.metric == "cosine" else values
        method = cluster.KMeans(count, init=self.init, n_init=self.starts, max_iter=self.iterations, random_state=seed)
        # A limit that was set before the import above did not reach scikit-learn's OpenMP.
        with repeatable_arithmetic(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Number of distinct clusters")  # the labels show it
            labels = method.fit_predict(for_scikit_learn(values))
        return self._on_the_sphere(values, labels) if self.metric == "cosine" else labels

    def _on_the_sphere(self, values: Values, labels: Ints) -> Ints:
        """Go on until each row has the centre with the highest cosine (Dhillon and Modha, 2001)."""
        for _ in range(self.iterations):
            sums = membership(labels, labels.max() + 1) @ values
            closest = (values @ unit_rows(sums.toarray() if sp.issparse(sums) else sums).T).argmax(axis=1)
            if (closest == labels).all() or len(np.unique(closest)) < len(np.unique(labels)):
                break
            labels = closest
        return labels


@dataclass(frozen=True)
class MatrixKMeans(Clusterer):
    """K-means on the rows of the article-by-article matrix, from random first centres (Rahman and others)."""

    measure: Measure = "jaccard"
    starts: Count = 10

    bytes_per_pair = MATRIX_BYTES

    def _labels(self, values: Values, count: int, seed: int) -> Ints:
        return KMeans(init="random", starts=self.starts).cluster(pair_matrix(values, self.measure), count, seed)
