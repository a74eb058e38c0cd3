"""How many groups the rows fall into."""

import numpy as np

from khabar.cluster.consensus import Views, agreed
from khabar.cluster.links import assortativity
from khabar.metrics.agreement import adjusted_rand
from khabar.types import Ints

COUNTS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 17, 20, 24, 30)
SEARCH_ROWS = 2000
MERIT_NOISE = 0.03  # about how far, in proportion, a merit moves between samples of one corpus


def choose_count(views: Views) -> int:
    views = views.head(SEARCH_ROWS)
    counts = [count for count in COUNTS if count <= max(len(views) / 4, min(len(views) / 2, 3))]
    if not counts:
        return 1
    candidates, merits = zip(*(_try(views, count) for count in counts), strict=True)
    # Close merits are a toss-up, so take the grouping that is least wrong whichever of them is right.
    chances = (np.array(merits) / max(merits)) ** (1 / MERIT_NOISE)
    likeness = np.array([[adjusted_rand(first, second) for second in candidates] for first in candidates])
    return counts[(likeness @ chances).argmax()]


def _try(views: Views, count: int) -> tuple[Ints, float]:
    """A grouping is good if it keeps neighbours together, every view finds it, and it tells the reader something.

    The first two fall as groups get finer and the third rises. Being a product, the merit peaks at the same
    count whether the corpus's subjects are sharp or blurred.
    """
    votes = views.groupings(count)
    labels = agreed(votes, count)
    agreement = np.mean([adjusted_rand(labels, vote) for vote in votes])
    shares = np.bincount(labels) / len(labels)
    information = -(shares @ np.log(shares))
    return labels, max(float(max(assortativity(views.graph, labels), 0) * agreement * np.cbrt(information)), 1e-9)
