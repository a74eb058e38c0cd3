"""Average linkage on a neighbour graph, in rounds of falling likeness (after Monath et al., 2021)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from khabar.story_model.evidence import Points, closeness_in_time
from khabar.story_model.graph import best_partners, distinct_pairs, neighbour_pairs
from khabar.types import Flags, Floats, Ints

LEVELS = np.concatenate([[0.85, 0.75, 0.66, 0.58, 0.51], np.geomspace(0.448, 0.14, 16)])
STRICTEST = 0.34  # a cut above this parts reports that any reader would join
UNRELATED = 0.05  # the likeness of a rival group too distant to be in the graph


@dataclass(frozen=True)
class Level:
    least: float
    labels: Ints
    groups: Points
    pairs: Ints
    likeness: Floats


def best_level(points: Points, labels: Ints, is_settled: Flags, lowest: float) -> tuple[float, Ints]:
    """The likeness and labels of the cut with the best silhouette, where an article that stands alone counts zero."""
    own, inside, sizes = points.self_likeness(), np.zeros(len(points)), np.ones(len(points), int)

    def judged(level: Level) -> tuple[float, float, Ints]:
        grown = np.flatnonzero((now := np.bincount(level.labels)[level.labels]) > sizes)
        sizes[:] = now
        together = points.likeness(grown, level.labels[grown], level.groups) * sizes[grown]
        inside[grown] = (together - own[grown]) / (sizes[grown] - 1)
        rival = best_partners(len(level.groups), level.pairs, level.likeness)[1].clip(UNRELATED)[level.labels]
        widths = (inside - rival) / (1 - np.minimum(inside, rival)).clip(1e-3)
        return float(widths[sizes > 1].sum()), level.least, level.labels

    # No level is kept whole, since its groups can take as much memory as the articles.
    return max(map(judged, _levels(points, labels, is_settled, lowest)))[1:]


def _levels(points: Points, labels: Ints, is_settled: Flags, lowest: float) -> Iterator[Level]:
    """Ever coarser groups, starting from `labels`. Two groups that both hold settled points never merge."""
    groups, searched = points.means(labels), np.inf
    for least in LEVELS[LEVELS.round(2) >= lowest]:
        for _ in range(2):
            settled = np.bincount(labels, is_settled) > 0
            if len(groups) < searched / 2:  # a large story's members have only each other for neighbours
                sides = np.where(settled, -1, np.arange(len(groups))) if settled.any() else None
                (pairs, likeness), searched = neighbour_pairs(groups, 0.75 * lowest, sides=sides), len(groups)
            partners, alike = best_partners(len(groups), pairs, likeness)
            if not (moves := (alike >= least) & ~settled).any():
                break
            merged = joined(np.where(moves, partners, np.arange(len(groups))))
            groups = groups.means(merged, np.bincount(labels))
            labels, has_grown = merged[labels], np.bincount(merged) > 1
            pairs, likeness = distinct_pairs(merged[pairs], likeness)
            first, second = pairs[:, stale := has_grown[pairs].any(axis=0)]
            likeness[stale] = groups.likeness(first, second) * closeness_in_time(
                groups.days[first] - groups.days[second]
            )
        if least < STRICTEST:
            yield Level(float(least), labels, groups, pairs, likeness)


def joined(partners: Ints) -> Ints:
    """Labels from 0 that put each point with its partner."""
    size = len(partners)
    return connected_components(
        sp.coo_array((np.ones(size), (np.arange(size), partners)), (size, size)), directed=False
    )[1]
