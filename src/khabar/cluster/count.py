"""How many groups the rows fall into."""

from collections.abc import Callable
from functools import cache

import numpy as np

from khabar.cluster.consensus import FINER, Views, agreed
from khabar.cluster.links import assortativity, closest_tie, merge_down
from khabar.metrics.agreement import adjusted_rand
from khabar.types import Ints

COUNTS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 17, 20, 24, 30)
SEARCH_ROWS = 2000
MERIT_NOISE = 0.03  # about how far, in proportion, a merit moves between samples of one corpus
CLEARLY_APART = 0.3
FEW, FEW_HANDICAP = 3, 0.92  # so few topics tell a reader little, so they must win by more than noise
HOPELESS, PATIENCE = 0.8, 3  # stop once this many counts in a row have under this share of the best merit

Trials = dict[int, tuple[Ints, float]]


def choose_count(views: Views) -> int:
    views = views.head(SEARCH_ROWS)
    counts = [count for count in COUNTS if count <= max(len(views) / 4, min(len(views) / 2, 3))]
    if not counts:
        return 1
    groupings = cache(views.groupings)
    trials: Trials = {}
    for count in counts:
        trials[count] = _try(views, groupings, count, counts)
        merits = [merit for _, merit in trials.values()]
        if count >= 10 and max(merits[-PATIENCE:]) < HOPELESS * max(merits):
            break
    place = counts.index(_safest(trials))
    for count in range(counts[max(place - 1, 0)], counts[min(place + 1, len(counts) - 1)]):
        if count not in trials:
            trials[count] = _try(views, groupings, count, counts)
    # A small subject adds little merit, but one that has next to no links with any other is never in doubt.
    apart = [count for count, (labels, _) in trials.items() if closest_tie(views.graph, labels) < CLEARLY_APART]
    return max([_safest(trials), *apart])


def _try(views: Views, groupings: Callable[[int], list[Ints]], count: int, counts: list[int]) -> tuple[Ints, float]:
    """A grouping is good if it keeps neighbours together, every view finds it, and it tells the reader something.

    The first two fall as groups get finer and the third rises. Being a product, the merit peaks at the same
    count whether the corpus's subjects are sharp or blurred.
    """
    votes = groupings(count)
    finer = {min(counts, key=lambda other: abs(other - count * factor)) for factor in FINER}
    merged = [
        merge_down(views.graph, vote, count) for fine in sorted(finer) if fine > count for vote in groupings(fine)[1::2]
    ]
    labels = agreed(votes + merged, count)
    agreement = np.mean([adjusted_rand(labels, vote) for vote in votes])
    shares = np.bincount(labels) / len(labels)
    information = -(shares @ np.log(shares))
    merit = max(assortativity(views.graph, labels), 0) * agreement * np.cbrt(information)
    return labels, max(float(merit) * (FEW_HANDICAP if count <= FEW else 1), 1e-9)


def _safest(trials: Trials) -> int:
    """Close merits are a toss-up, so take the grouping that is least wrong whichever of them is right."""
    candidates, merits = zip(*trials.values(), strict=True)
    chances = (np.array(merits) / max(merits)) ** (1 / MERIT_NOISE)
    likeness = np.array([[adjusted_rand(first, second) for second in candidates] for first in candidates])
    return list(trials)[(likeness @ chances).argmax()]
