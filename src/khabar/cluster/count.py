"""How many groups the rows fall into."""

from functools import cache

import numpy as np

from khabar.cluster.consensus import Views, agreed
from khabar.cluster.links import assortativity, link_shares, merge_down, ties
from khabar.cluster.tuning import CONSENSUS
from khabar.metrics.agreement import adjusted_rand
from khabar.types import Ints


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
