"""Every score of one grouping, over all articles and again over those that were not left as noise."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.metrics import pairwise_distances

from khabar.analysis.documents import Documents
from khabar.cluster.kmeans import membership
from khabar.embed.lsa import latent_semantics
from khabar.embed.tfidf import Tfidf
from khabar.experiments.study import Study
from khabar.metrics.coherence import npmi_coherence
from khabar.metrics.external import external_scores
from khabar.metrics.internal import centres_and_gaps, silhouettes, spread_scores
from khabar.types import Floats, Ints

SILHOUETTE_ROWS = 2000
SHARED_DIMENSIONS = 100
KEYWORDS, TYPICAL, LARGEST = 10, 10, 30


@dataclass(frozen=True)
class Space:
    """Vectors, with the distances among a sample of them that every silhouette shares."""

    values: Any
    sample: Ints
    distances: Floats

    @classmethod
    def of(cls, values: Any, metric: str = "euclidean") -> "Space":
        sample = np.sort(np.random.RandomState(0).permutation(values.shape[0])[:SILHOUETTE_ROWS])
        return cls(values, sample, pairwise_distances(values[sample], metric=metric))

    def silhouettes(self, labels: Ints, without_noise: bool) -> Floats:
        sampled = labels[self.sample]
        if without_noise and (sampled < 0).any():
            return silhouettes(self.distances[np.ix_(sampled >= 0, sampled >= 0)], sampled[sampled >= 0])
        return silhouettes(self.distances, sampled)


@dataclass(frozen=True)
class Judge:
    """Scores in an embedder's own space cannot be compared with another's, so all are also scored in one of words."""

    truth: Ints | None
    words: sp.csr_array
    shared: Space

    @classmethod
    def of(cls, study: Study) -> "Judge":
        words = Tfidf.fit(Documents.fit(study.articles))[1]
        return cls(study.truth, words, Space.of(latent_semantics(words, SHARED_DIMENSIONS), "cosine"))

    def verdict(self, labels: Ints, space: Space | None = None) -> dict[str, Any]:
        space, kept = space or self.shared, np.flatnonzero(labels >= 0)
        everything = self._scores(labels, space, np.arange(len(labels)))
        among_kept = everything if len(kept) == len(labels) else self._scores(labels, space, kept) if len(kept) else {}
        fits = np.zeros(len(self.shared.sample))  # noise fits nowhere, and counts as nothing
        fits[labels[self.shared.sample] >= 0] = np.nan_to_num(self.shared.silhouettes(labels, without_noise=True))
        scores = {
            "clusters": len(np.unique(labels[kept])),
            "noise": 1 - len(kept) / len(labels),
            "shared_silhouette": float(fits.mean()),
            "coherence": self._coherence(labels),
            **everything,
            **{f"{name}_kept": value for name, value in among_kept.items()},
        }
        typical = _typical(space.values, labels)
        return {"labels": labels.tolist(), "scores": scores, "fits": fits.round(5).tolist(), "typical": typical}

    def _scores(self, labels: Ints, space: Space, rows: Ints) -> dict[str, float]:
        each = space.silhouettes(labels, without_noise=len(rows) < len(labels))
        scores = {} if self.truth is None else external_scores(self.truth[rows], labels[rows])
        scores["silhouette"] = float(each.mean()) if len(each) else np.nan
        return scores | spread_scores(space.values[rows], labels[rows])

    def _coherence(self, labels: Ints) -> float:
        """Of the largest clusters' most telling words. A cluster of one article would agree with itself."""
        sizes = np.bincount(labels + 1)
        chosen = [cluster + 1 for cluster in largest_clusters(labels) if sizes[cluster + 1] > 1]
        sums = (membership(labels + 1, len(sizes)).tocsr()[chosen] @ self.words).toarray()
        lifts = sums / sizes[chosen, None] - self.words.mean(axis=0)
        return npmi_coherence(self.words, np.argsort(-lifts, kind="stable")[:, :KEYWORDS].tolist())


def largest_clusters(labels: Ints) -> list[int]:
    clusters, sizes = np.unique(labels[labels >= 0], return_counts=True)
    return clusters[np.argsort(-sizes, kind="stable")[:LARGEST]].tolist()


def _typical(values: Any, labels: Ints) -> list[list[int]]:
    nearest = np.argsort(centres_and_gaps(values, labels)[1], kind="stable")
    return [nearest[labels[nearest] == cluster][:TYPICAL].tolist() for cluster in largest_clusters(labels)]
