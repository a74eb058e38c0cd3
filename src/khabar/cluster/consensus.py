"""The grouping that several views of the same rows agree on, and how many groups it should have.

Groups are merged and judged by the links of a neighbour graph that stay inside them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy.sparse as sp

from khabar.cluster.kmeans import kmeans, membership
from khabar.cluster.tuning import CONSENSUS
from khabar.metrics.agreement import adjusted_rand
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


def choose_count(views: Views) -> int:
    """Try counts from few to many, then those around the best one, and return the count with the most merit."""
    rows = min(len(views), CONSENSUS.search_rows)
    graph = views.graph[:rows, :rows]
    counts = [count for count in CONSENSUS.counts if count <= max(rows / 4, min(rows / 2, 3))]
    if not counts:
        return 1
    groupings = cache(Views([view[:rows] for view in views.vectors], graph).groupings)
    labels: dict[int, Ints] = {}
    merits: dict[int, float] = {}
    clearly_apart = []

    def attempt(count: int) -> None:
        near_finer = {min(counts, key=lambda other: abs(other - count * factor)) for factor in CONSENSUS.finer}
        finer = [grouping for other in sorted(near_finer) if other > count for grouping in groupings(other)[1::2]]
        labels[count] = agreed(groupings(count) + [merge_down(graph, grouping, count) for grouping in finer], count)
        links = link_shares(graph, labels[count])
        handicap = CONSENSUS.few_handicap if count <= CONSENSUS.few else 1
        merits[count] = max(handicap * _merit(labels[count], groupings(count), assortativity(links)), 1e-9)
        # A small subject adds little merit, but one that has next to no links with any other is never in doubt.
        if ties(links).max() < CONSENSUS.clearly_apart:
            clearly_apart.append(count)

    for count in counts:
        attempt(count)
        latest = list(merits.values())[-CONSENSUS.patience :]
        if count >= CONSENSUS.always_tried and max(latest) < CONSENSUS.hopeless * max(merits.values()):
            break
    best = counts.index(_safest(labels, merits))
    for count in range(counts[max(best - 1, 0)], counts[min(best + 1, len(counts) - 1)]):
        if count not in merits:
            attempt(count)
    return max([_safest(labels, merits), *clearly_apart])


def _merit(labels: Ints, groupings: list[Ints], cohesion: float) -> float:
    """Score a grouping, which is good if it keeps neighbours together, every view finds it, and it says something.

    The first two fall as groups get finer and the third rises. Being a product, the merit peaks at the same
    count whether the corpus's subjects are sharp or blurred.
    """
    agreement = np.mean([adjusted_rand(labels, grouping) for grouping in groupings])
    shares = np.bincount(labels) / len(labels)
    entropy = -(shares @ np.log(shares))
    return float(max(cohesion, 0) * agreement * np.cbrt(entropy))


def _safest(labels: dict[int, Ints], merits: dict[int, float]) -> int:
    """Take the count whose grouping is least wrong whichever of them is right, since close merits are a toss-up."""
    chances = (np.array(list(merits.values())) / max(merits.values())) ** (1 / CONSENSUS.merit_noise)
    similarities = np.array([[adjusted_rand(first, second) for second in labels.values()] for first in labels.values()])
    return list(merits)[(similarities @ chances).argmax()]


def link_shares(graph: sp.csr_array, labels: Ints) -> Floats:
    """Find the share of all the links that runs between each two groups."""
    count = labels.max() + 1
    to_groups = sp.csr_array((graph.data, labels.take(graph.indices), graph.indptr), (len(labels), count))
    links = membership(labels, count) @ to_groups.toarray()  # which sums a row's links to one group
    return links / max(links.sum(), 1)


def assortativity(links: Floats) -> float:
    """Compute Newman's coefficient: 1 when every link stays inside a group, 0 when no more do than by chance."""
    chance = (links.sum(axis=0) ** 2).sum()
    return float((np.trace(links) - chance) / max(1 - chance, 1e-6))


def ties(links: Floats) -> Floats:
    """Divide the links between each two groups by what chance would give them. A group's tie to itself is -1."""
    degrees = links.sum(axis=0) + 1e-9
    ratios = links / np.outer(degrees, degrees)
    np.fill_diagonal(ratios, -1)
    return ratios


def merge_down(graph: sp.csr_array, labels: Ints, count: int) -> Ints:
    """Join the two groups with the most links for their size, until `count` are left.

    Returns:
        A new label for each row, from 0 without gaps.
    """
    labels = np.unique(labels, return_inverse=True)[1]
    links = link_shares(graph, labels)
    merged = np.arange(len(links))
    while len(links) > count:
        kept, joined = sorted(divmod(ties(links).argmax(), len(links)))
        new_labels = np.array([*range(joined), kept, *range(joined, len(links) - 1)])
        sums = np.eye(len(links) - 1, dtype=np.float32)[new_labels]
        links = sums.T @ links @ sums
        merged = new_labels[merged]
    return merged[labels]
