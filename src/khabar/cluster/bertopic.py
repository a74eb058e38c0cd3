"""BERTopic's pipeline (Grootendorst, 2022): UMAP, then HDBSCAN, then class-based TF-IDF for the keywords."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp

from khabar.cluster.base import NOISE, Clusterer, Values, for_scikit_learn
from khabar.cluster.density import Size
from khabar.cluster.kmeans import membership
from khabar.extras import require
from khabar.specs import Count
from khabar.text.tokeniser import split_words
from khabar.types import Floats, Ints


@dataclass(frozen=True)
class Bertopic(Clusterer):
    neighbours: Size = 15
    dimensions: Count = 5
    size: Size = 15
    samples: Count = 5

    needs_count = False

    def check(self, rows: int) -> None:
        require("bertopic", "The BERTopic pipeline", "umap", "hdbscan")

    def _labels(self, values: Values, count: int, seed: int) -> Ints:
        if values.shape[0] <= max(self.size, self.samples, self.dimensions + 1):
            return np.full(values.shape[0], NOISE)
        from hdbscan import HDBSCAN

        reduced = umap(values, self.dimensions, seed, self.neighbours)
        return HDBSCAN(self.size, self.samples, core_dist_n_jobs=1).fit_predict(reduced)


def umap(values: Values, dimensions: int, seed: int, neighbours: int = 15, min_dist: float = 0.0) -> Floats:
    """Reduce the rows to a few dimensions with UMAP, under cosine distance."""
    require("bertopic", "UMAP", "umap")
    with warnings.catch_warnings(action="ignore"):  # that a seed means one thread, and that TensorFlow is absent
        from umap import UMAP

        method = UMAP(neighbours, dimensions, metric="cosine", min_dist=min_dist, low_memory=False, random_state=seed)
        rows = sp.csr_matrix(for_scikit_learn(values)) if sp.issparse(values) else values
        return np.nan_to_num(method.fit_transform(rows))


def class_keywords(texts: Sequence[str], labels: Ints, count: int = 10) -> dict[int, list[tuple[str, float]]]:
    """Find each group's keywords by BERTopic's class-based TF-IDF.

    Args:
        texts: The texts that were grouped.
        labels: The group of each text. Noise, which is -1, is treated as one more group.
        count: The most keywords to give for a group.

    Returns:
        For each label, its best words with their weights, heaviest first.
    """
    words = split_words(pl.Series([""] * len(texts), dtype=pl.String), pl.Series(texts, dtype=pl.String))
    groups, group_ids = np.unique(labels, return_inverse=True)
    counts = (membership(group_ids, len(groups)) @ words.counts()).tocsr()
    idf = np.log(1 + int(counts.sum() / len(groups)) / np.maximum(counts.sum(axis=0), 1))
    keywords = {}
    for group_id, group in enumerate(groups.tolist()):
        row = counts[[group_id]]
        weights = row.data / row.data.sum() * idf[row.indices]
        best = np.lexsort((row.indices, -weights))[:count]
        keywords[group] = list(zip(words.terms.gather(row.indices[best]), weights[best].tolist(), strict=True))
    return keywords
