"""PageRank over the sentences, linked by the cosine of their TF-IDF vectors (after Mihalcea and Tarau, 2004)."""

import numpy as np

from khabar.summaries.methods.tfidf import vectors
from khabar.summaries.sentences import Sentences

DAMPING, ROUNDS = 0.85, 50


def score(sentences: Sentences) -> np.ndarray:
    matrix = vectors(sentences).astype(float)
    own = matrix.power(2).sum(axis=1)

    def spread(ranks: np.ndarray) -> np.ndarray:
        """The links are never listed, since their number grows with the square of the sentences."""
        return matrix @ (matrix.T @ ranks) - own * ranks

    ranks = np.ones(len(sentences))
    degrees = spread(ranks)
    for _ in range(ROUNDS):
        ranks = 1 - DAMPING + DAMPING * spread(ranks / np.where(degrees > 1e-9, degrees, np.inf))
    return ranks
