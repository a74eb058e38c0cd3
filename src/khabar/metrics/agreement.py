"""How far two groupings of the same rows agree."""

import numpy as np

from khabar.types import Ints


def adjusted_rand(first: Ints, second: Ints) -> float:
    """Compute Hubert and Arabie's index for labels from 0. It is lean, since choosing a count calls it very often."""
    both = _pairs(first.astype(np.int64) * (second.max() + 1) + second)
    in_first = _pairs(first)
    in_second = _pairs(second)
    chance = in_first * in_second / max(len(first) * (len(first) - 1), 1)
    most = (in_first + in_second) / 2
    return 1.0 if most == chance else (both - chance) / (most - chance)


def _pairs(labels: Ints) -> float:
    """Count the ordered pairs of rows that have the same label."""
    sizes = np.bincount(labels)
    return float(sizes @ (sizes - 1))
