"""The grouping that several views of the same rows agree on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from khabar.cluster.kmeans import kmeans, membership
from khabar.cluster.links import merge_down
from khabar.parallel import thread_map
from khabar.text.weights import unit_rows
from khabar.types import Floats, Ints

# K-means halves a large subject before it lets a small one stand alone. Finer groups, merged again, do not.
FINER = (1.5, 2)
MANY_GROUPS = 30  # past this, more votes cost more than they add


@dataclass(frozen=True)
class Views:
    """Rows come in an order unrelated to their subject, and each view's columns lead with the most telling."""

    vectors: Sequence[Floats]
    graph: sp.csr_array

    def __len__(self) -> int:
        return self.graph.shape[0]

    def head(self, rows: int) -> "Views":
        return Views([view[:rows] for view in self.vectors], self.graph[:rows, :rows])

    def narrowed(self, count: int) -> list[Floats]:
        """K groups differ in about k directions; more of them add detail, and noise."""
        return [unit_rows(view[:, :width]) for view in self.vectors for width in (count + 1, 2 * count + 1)]

    def groupings(self, count: int, repeats: int = 1) -> list[Ints]:
        runs = enumerate(self.narrowed(count) * repeats)
        return thread_map(lambda run: kmeans(run[1], count, starts=2, seed=run[0]), runs)


def consensus(views: Views, count: int) -> Ints:
    """Labels from 0, in `count` groups unless the rows are too alike for that many."""
    if count == 1 or count >= len(views):
        return np.arange(len(views)) % count
    votes = views.groupings(count, repeats=2 if count <= MANY_GROUPS else 1)
    for finer in {min(len(views), round(count * factor)) for factor in FINER} if count <= MANY_GROUPS else ():
        votes += [merge_down(views.graph, labels, count) for labels in views.groupings(finer)]
    return agreed(votes, count)


def agreed(votes: Sequence[Ints], count: int) -> Ints:
    ballots = np.hstack([membership(vote, count).T.toarray() for vote in votes])
    return np.unique(kmeans(ballots, count, starts=4, seed=0), return_inverse=True)[1]
