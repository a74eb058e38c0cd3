"""HDBSCAN (Campello, Moulavi and Sander, 2013). `samples` does not count the point itself, as in its own package."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

import numpy as np
import scipy.sparse as sp

from khabar.cluster.base import NOISE, Clusterer, Values, check_pairs_fit, for_scikit_learn, most_rows
from khabar.cluster.pairs import distances
from khabar.progress import log
from khabar.specs import Count
from khabar.text.weights import unit_rows
from khabar.types import Ints

Size = Annotated[int, 2, 1_000_000]
SIZES = (5, 10, 15, 20, 30, 40, 50)
SAMPLES = (1, 3, 5, 10)
SQUARE_BYTES = 32
SCORED_ROWS = 2000


@dataclass(frozen=True)
class _Density(Clusterer):
    metric: Literal["euclidean", "cosine"] = "euclidean"  # cosine is Euclidean distance between unit rows

    needs_count = False

    def _scaled(self, values: Values) -> Values:
        return unit_rows(values) if self.metric == "cosine" else values

    def _runs(self, values: Values, settings: list[tuple[int, int]]) -> Iterator[Ints]:
        """Label the rows under each setting. A search tree is slow, so it is only for distances that do not fit."""
        from sklearn.cluster import HDBSCAN

        rows = values.shape[0]
        metric = "euclidean"
        if sp.issparse(values) or rows <= most_rows(SQUARE_BYTES):
            check_pairs_fit(rows, SQUARE_BYTES)
            values = distances(values, "euclidean")
            metric = "precomputed"
        for size, samples in settings:
            method = HDBSCAN(size, samples + 1, metric=metric, copy=True)
            yield method.fit_predict(values) if rows > max(size, samples) else np.full(rows, NOISE)


@dataclass(frozen=True)
class Hdbscan(_Density):
    size: Size = 15
    samples: Count = 5

    def _labels(self, values: Values, count: int, seed: int) -> Ints:
        return next(self._runs(self._scaled(values), [(self.size, self.samples)]))


class Trial(NamedTuple):
    size: int
    samples: int
    score: float
    labels: Ints


class HdbscanGrid(_Density):
    """The size and samples with the best mean silhouette, where noise counts as 0. It never sees a label."""

    def best(self, values: Values, seed: int) -> Trial:
        """Try every setting of the grid, and keep the one with the best score."""
        values = self._scaled(values)
        settings = [(size, samples) for size in SIZES for samples in SAMPLES]
        scored = np.random.RandomState(seed).permutation(values.shape[0])[:SCORED_ROWS]
        square = distances(for_scikit_learn(values)[scored], "euclidean")
        runs = zip(settings, self._runs(values, settings), strict=True)
        trials = (Trial(*setting, _score(square, labels[scored]), labels) for setting, labels in runs)
        return max(trials, key=lambda trial: trial.score)

    def _labels(self, values: Values, count: int, seed: int) -> Ints:
        best = self.best(values, seed)
        log.info(f"HDBSCAN's grid chose size={best.size} and samples={best.samples}, by silhouette.")
        return best.labels


def _score(square: np.ndarray, labels: Ints) -> float:
    from sklearn.metrics import silhouette_score

    kept = labels != NOISE
    if not 1 < len(np.unique(labels[kept])) < kept.sum():
        return -1.0
    return float(kept.mean() * silhouette_score(square[np.ix_(kept, kept)], labels[kept], metric="precomputed"))
