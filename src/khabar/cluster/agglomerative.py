"""Merge the two nearest groups until one is left, then cut that tree by count or by distance."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from khabar.cluster.base import Clusterer, Values
from khabar.cluster.pairs import Metric, distances
from khabar.errors import InputError
from khabar.specs import Amount
from khabar.types import Ints

GEOMETRIC = ("centroid", "ward")  # these speak of means, which only Euclidean distance has


@dataclass(frozen=True)
class Agglomerative(Clusterer):
    linkage: Literal["single", "complete", "average", "weighted", "centroid", "ward"] = "average"
    metric: Metric | None = None
    cut: Amount | None = None

    bytes_per_pair = 20

    def __post_init__(self) -> None:
        if self.linkage in GEOMETRIC and self.metric not in (None, "euclidean"):
            raise InputError(f"{self.linkage.title()} linkage is defined for one metric only: give metric=euclidean.")

    @property
    def needs_count(self) -> bool:
        return self.cut is None

    def tree(self, values: Values) -> np.ndarray:
        """Build the whole tree of merges. A sweep does so once, and calls `cut_tree` for each count or distance.

        Args:
            values: A row for each text, dense or sparse.

        Returns:
            SciPy's linkage matrix, with a row for each merge.
        """
        from scipy.cluster.hierarchy import linkage
        from scipy.spatial.distance import squareform

        self.check(values.shape[0])
        if values.shape[0] == 1:
            return np.zeros((0, 4))
        metric = self.metric or ("euclidean" if self.linkage in GEOMETRIC else "cosine")
        return linkage(squareform(distances(values, metric), checks=False), self.linkage)

    def _labels(self, values: Values, count: int, seed: int) -> Ints:
        return cut_tree(self.tree(values), count, self.cut)


def cut_tree(tree: np.ndarray, count: int | None = None, distance: float | None = None) -> Ints:
    """Cut the tree of an agglomerative clustering into groups.

    Args:
        tree: The linkage matrix that `clusterer("agglomerative").tree(values)` gives.
        count: Exactly how many groups to make. It is used only without `distance`.
        distance: Groups that are no further apart than this stay merged.

    Returns:
        A label for each row, counted from 0.
    """
    from scipy.cluster.hierarchy import fcluster

    if not len(tree):
        return np.zeros(1, int)
    if distance is None:
        # By the order of the merges: their heights can tie, and under centroid linkage they can fall.
        tree = np.column_stack([tree[:, :2], np.arange(1, len(tree) + 1), tree[:, 3]])
        distance = len(tree) + 1 - (count or 1)
    return fcluster(tree, distance, "distance") - 1
