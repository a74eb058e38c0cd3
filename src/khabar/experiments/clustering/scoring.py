"""Every score of one clustering, over all articles and again over those that were not left as noise."""

from typing import Any

import numpy as np
from sklearn.metrics import pairwise_distances

from khabar.cluster.kmeans import membership
from khabar.embed.lsa import latent_semantics
from khabar.embed.tfidf import Tfidf
from khabar.experiments.study import Study
from khabar.experiments.tuning import TUNING
from khabar.metrics.clusters import centres_and_gaps, external_scores, npmi_coherence, silhouettes, spread_scores
from khabar.types import Floats, Ints

TYPICAL_ARTICLES = 10  # that are listed for a cluster


class Space:
    """A vector for each article, with the distances among a sample of them, which every silhouette shares."""

    def __init__(self, vectors: Any, metric: str = "euclidean") -> None:
        self.vectors = vectors
        self.sample = np.sort(np.random.RandomState(0).permutation(vectors.shape[0])[: TUNING.silhouette_sample])
        self.distances = pairwise_distances(vectors[self.sample], metric=metric)

    def silhouettes(self, labels: Ints, without_noise: bool) -> Floats:
        """Measure the silhouette of each sampled article, or of each that is not noise."""
        sampled = labels[self.sample]
        is_kept = sampled >= 0
        if without_noise and not is_kept.all():
            return silhouettes(self.distances[np.ix_(is_kept, is_kept)], sampled[is_kept])
        return silhouettes(self.distances, sampled)


class Scorer:
    """Scores clusterings of one study.

    Scores in one embedder's space cannot be compared with another's, so all are also scored in a shared space of words.
    """

    def __init__(self, study: Study) -> None:
        self.truth = study.truth
        _, self.tfidf = Tfidf.fit(study.documents)
        self.shared = Space(latent_semantics(self.tfidf, TUNING.shared_dimensions), "cosine")

    def score(self, labels: Ints, space: Space | None = None) -> dict[str, Any]:
        """Score one clustering.

        Args:
            labels: Each article's cluster, or -1 for noise.
            space: The vectors that were clustered. Without them, the internal scores use the shared space.

        Returns:
            The `labels`, the `scores`, each sampled article's shared silhouette as `fits`, and for each of the largest
            clusters the rows of its `typical` articles.
        """
        space = space or self.shared
        kept = np.flatnonzero(labels >= 0)
        overall = among_kept = self._scores_of_rows(labels, space, np.arange(len(labels)))
        if len(kept) < len(labels):
            among_kept = self._scores_of_rows(labels, space, kept) if len(kept) else {}
        fits = np.zeros(len(self.shared.sample))  # noise fits nowhere, and counts as nothing
        fits[labels[self.shared.sample] >= 0] = np.nan_to_num(self.shared.silhouettes(labels, without_noise=True))
        scores = {
            "clusters": len(np.unique(labels[kept])),
            "noise": 1 - len(kept) / len(labels),
            "shared_silhouette": float(fits.mean()),
            "coherence": self._coherence(labels),
            **overall,
            **{f"{name}_kept": value for name, value in among_kept.items()},
        }
        _, distances = centres_and_gaps(space.vectors, labels)
        nearest = np.argsort(distances, kind="stable")
        typical = [nearest[labels[nearest] == label][:TYPICAL_ARTICLES].tolist() for label in largest_clusters(labels)]
        return {"labels": labels.tolist(), "scores": scores, "fits": fits.round(5).tolist(), "typical": typical}

    def _scores_of_rows(self, labels: Ints, space: Space, rows: Ints) -> dict[str, float]:
        per_article = space.silhouettes(labels, without_noise=len(rows) < len(labels))
        scores = {} if self.truth is None else external_scores(self.truth[rows], labels[rows])
        scores["silhouette"] = float(per_article.mean()) if len(per_article) else np.nan
        return scores | spread_scores(space.vectors[rows], labels[rows])

    def _coherence(self, labels: Ints) -> float:
        """Score the largest clusters' most telling words. A cluster of one article would agree with itself."""
        sizes = np.bincount(labels + 1)  # noise is counted first
        clusters = [label + 1 for label in largest_clusters(labels) if sizes[label + 1] > 1]
        sums = (membership(labels + 1, len(sizes)).tocsr()[clusters] @ self.tfidf).toarray()
        lifts = sums / sizes[clusters, None] - self.tfidf.mean(axis=0)
        keywords = np.argsort(-lifts, kind="stable")[:, : TUNING.coherence_keywords]
        return npmi_coherence(self.tfidf, keywords.tolist())


def largest_clusters(labels: Ints) -> list[int]:
    """List the labels of the largest clusters, largest first. Noise is no cluster."""
    clusters, sizes = np.unique(labels[labels >= 0], return_counts=True)
    return clusters[np.argsort(-sizes, kind="stable")[: TUNING.largest_clusters]].tolist()
