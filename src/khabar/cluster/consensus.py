"""The grouping that several views of the same rows agree on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from khabar.cluster.kmeans import kmeans
from khabar.cluster.links import merge_down
from khabar.cluster.tuning import CONSENSUS
from khabar.parallel import thread_map
from khabar.text.weights import unit_rows
from khabar.types import Floats, Ints

THREADED_ROWS = 3000  # with fewer, threads spend their time in waiting for Python's lock


@dataclass(frozen=True)
class Views:
    """Several sets of vectors for the same rows, which come in an order unrelated to their subject.

    Attributes:
        vectors: A matrix for each view, with its most telling columns first.
        graph: The links between neighbouring rows.
    """

    vectors: Sequence[Floats]
    graph: sp.csr_array

    def __len__(self) -> int:
        return self.graph.shape[0]

    def narrowed(self, count: int) -> list[Floats]:
        """Cut each view to two widths. K groups differ in about k directions; more of them add detail, and noise."""
        return [unit_rows(view[:, :width]) for view in self.vectors for width in (count + 1, 2 * count + 1)]

    def groupings(self, count: int, repeats: int = 1) -> list[Ints]:
        """Run k-means on each narrowed view, with a seed of its own each time."""
        views = self.narrowed(count) * repeats
        threads = None if len(self) >= THREADED_ROWS else 1
        return thread_map(lambda seed: kmeans(views[seed], count, starts=2, seed=seed), range(len(views)), threads)


def consensus(views: Views, count: int) -> Ints:
    """Label the rows from 0, in `count` groups unless the rows are too alike for that many."""
    if count == 1 or count >= len(views):
        return np.arange(len(views)) % count
    if count > CONSENSUS.many_groups:
        return agreed(views.groupings(count), count)
    groupings = views.groupings(count, repeats=2)
    for finer in {min(len(views), round(count * factor)) for factor in CONSENSUS.finer}:
        groupings += [merge_down(views.graph, labels, count) for labels in views.groupings(finer)]
    return agreed(groupings, count)


def agreed(groupings: Sequence[Ints], count: int) -> Ints:
    """Group the rows by the labels that they were given in several groupings of `count` groups."""
    one_hot = np.eye(count, dtype=np.float32).take(np.transpose(groupings), axis=0)
    labels = kmeans(one_hot.reshape(len(one_hot), -1), count, starts=4, seed=0)
    return np.unique(labels, return_inverse=True)[1]
