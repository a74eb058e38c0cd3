"""K-means for the hundreds of small runs that a consensus takes: no checks, no thread pool, no slow import."""

import threading

import numpy as np
import scipy.sparse as sp
from numpy.random import RandomState

from khabar.cluster.tuning import CONSENSUS
from khabar.types import Floats, Ints


class _PerThread(threading.local):
    """A random generator for each thread. To seed one again is far quicker than to make a new one."""

    def __init__(self) -> None:
        self.random = RandomState()


_PER_THREAD = _PerThread()


def from_zero(labels: Ints) -> Ints:
    """Number the distinct labels from 0, in their order."""
    return np.unique(labels, return_inverse=True)[1]


def membership(labels: Ints, count: int) -> sp.csc_array:
    """Make a matrix of groups by rows, so that a product with it sums each group's rows."""
    return sp.csc_array((np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)), (count, len(labels)))


def kmeans(vectors: Floats, count: int, starts: int, seed: int) -> Ints:
    """Label the rows by the best of several starts. A group is empty only if there are too few distinct rows."""
    vectors = np.ascontiguousarray(vectors)
    columns = _columns(vectors)
    squares = np.einsum("ij,ij->i", vectors, vectors)
    random = _PER_THREAD.random
    random.seed(seed)
    runs = [settle(vectors, _first_centres(vectors, columns, squares, count, random)) for _ in range(starts)]
    return max(runs, key=lambda run: run[1])[0]


def _columns(vectors: Floats) -> Floats:
    """Transpose the rows in memory, since BLAS then multiplies a few centres by them several times faster."""
    return np.ascontiguousarray(vectors.T)


def _first_centres(vectors: Floats, columns: Floats, squares: Floats, count: int, random: RandomState) -> Floats:
    """Choose rows that lie far apart, by greedy k-means++ (Arthur and Vassilvitskii, 2007)."""
    zeros = np.zeros_like(squares)  # NumPy compares with a row several times faster than with one number
    first = random.randint(len(vectors))
    chosen = [first]
    # Each row's squared distance from its nearest centre.
    gaps = np.maximum(squares + squares[first] - 2 * vectors[first] @ vectors.T, zeros)
    for draws in random.random((count - 1, CONSENSUS.seed_trials)):
        odds = gaps.cumsum()
        candidates = odds[:-1].searchsorted(draws * odds[-1])
        new_gaps = squares + squares.take(candidates)[:, None]
        new_gaps -= 2 * vectors.take(candidates, axis=0) @ columns
        np.minimum(gaps, np.maximum(new_gaps, zeros, out=new_gaps), out=new_gaps)
        best = new_gaps.sum(axis=1).argmin()
        chosen.append(candidates[best])
        gaps = new_gaps[best]
    return vectors[chosen]


def settle(vectors: Floats, centres: Floats) -> tuple[Ints, float]:
    """Run Lloyd's algorithm from these centres.

    Returns:
        A label for each row, and a score that is higher for tighter groups.
    """
    count = len(centres)
    columns = _columns(vectors)
    members = membership(np.zeros(len(vectors), int), count)  # filled in each round: a new one costs more than its use
    countdown = np.arange(count, 0, -1, dtype=np.min_scalar_type(count))[:, None]
    for round_number in range(CONSENSUS.rounds):
        closeness = centres @ columns
        closeness -= np.einsum("ij,ij->i", centres, centres)[:, None] / 2
        highest = closeness.max(axis=0)
        is_closest = ~(closeness < highest)  # not `==`, which would leave a row with a NaN in no group
        # This is `argmax`, which is slow over so few centres: the first of the closest has the highest countdown.
        labels = count - (is_closest * countdown).max(axis=0).astype(int)
        if round_number and np.count_nonzero(labels != members.indices) <= len(vectors) // CONSENSUS.rows_per_move:
            break
        members.indices[:] = labels
        sizes = np.bincount(labels, minlength=count).astype(np.float32)[:, None]
        centres = np.where(sizes > 0, members @ vectors / np.maximum(sizes, 1), centres)
    return labels, float(highest.sum())
