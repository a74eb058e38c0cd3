"""K-means on the rows of the article-by-article matrix, from random first centres (Rahman and others)."""

from dataclasses import dataclass

from khabar.cluster.base import Clusterer, Values
from khabar.cluster.centroids import KMeans
from khabar.cluster.pairs import MATRIX_BYTES, Measure, pair_matrix
from khabar.specs import Count
from khabar.types import Ints


@dataclass(frozen=True)
class MatrixKMeans(Clusterer):
    measure: Measure = "jaccard"
    starts: Count = 10

    bytes_per_pair = MATRIX_BYTES

    def _labels(self, values: Values, count: int, seed: int) -> Ints:
        return KMeans(init="random", starts=self.starts).cluster(pair_matrix(values, self.measure), count, seed)
