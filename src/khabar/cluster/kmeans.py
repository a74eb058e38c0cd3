"""K-means for the hundreds of small runs that a consensus takes: no checks, no thread pool, no slow import."""

import numpy as np
import scipy.sparse as sp

from khabar.types import Floats, Ints

ROUNDS = 30
SEED_TRIALS = 4


def membership(labels: Ints, count: int) -> sp.csc_array:
    """Groups by rows, so that a product with it sums each group's rows."""
    return sp.csc_array((np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)), (count, len(labels)))


def kmeans(vectors: Floats, count: int, starts: int, seed: int) -> Ints:
    """The best of several starts. A group stays empty only when there are fewer distinct rows than groups."""
    random = np.random.RandomState(seed)
    vectors = np.ascontiguousarray(vectors)
    runs = [settle(vectors, _first_centres(vectors, count, random)) for _ in range(starts)]
    return max(runs, key=lambda run: run[1])[0]


def _first_centres(vectors: Floats, count: int, random: np.random.RandomState) -> Floats:
    """Greedy k-means++ (Arthur and Vassilvitskii, 2007)."""
    squares = np.einsum("ij,ij->i", vectors, vectors)

    def distances(rows: Ints) -> Floats:
        return np.maximum(squares + squares[rows, None] - 2 * vectors[rows] @ vectors.T, 0)

    chosen = list(random.randint(len(vectors), size=1))
    gaps = distances(np.array(chosen))[0]
    while len(chosen) < count:
        odds = np.cumsum(gaps)
        trials = np.searchsorted(odds, random.random(SEED_TRIALS) * odds[-1]).clip(max=len(vectors) - 1)
        narrowed = np.minimum(gaps, distances(trials))
        best = narrowed.sum(axis=1).argmin()
        chosen.append(trials[best])
        gaps = narrowed[best]
    return vectors[chosen]


def settle(vectors: Floats, centres: Floats) -> tuple[Ints, float]:
    """Lloyd's rounds from these centres. Returns the labels, and a score that is higher for tighter groups."""
    labels = np.full(len(vectors), -1)
    for _ in range(ROUNDS):
        closeness = vectors @ centres.T
        closeness -= np.einsum("ij,ij->i", centres, centres) / 2
        labels, before = closeness.argmax(axis=1), labels
        if np.count_nonzero(labels != before) <= len(vectors) // 500:
            break
        sizes = np.bincount(labels, minlength=len(centres)).astype(np.float32)[:, None]
        centres = np.where(sizes > 0, membership(labels, len(centres)) @ vectors / np.maximum(sizes, 1), centres)
    return labels, float(closeness[np.arange(len(labels)), labels].sum())
