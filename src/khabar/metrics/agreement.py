"""How far two groupings of the same rows agree."""

import numpy as np

from khabar.types import Ints


def adjusted_rand(first: Ints, second: Ints) -> float:
    """Hubert and Arabie's index, for labels from 0. Lean, because choosing a count calls it thousands of times."""
    cells = np.bincount(first.astype(np.int64) * (second.max() + 1) + second)
    both, in_first, in_second = (
        float(sizes @ (sizes - 1)) for sizes in (cells, np.bincount(first), np.bincount(second))
    )
    chance = in_first * in_second / max(len(first) * (len(first) - 1), 1)
    most = (in_first + in_second) / 2
    return 1.0 if most == chance else (both - chance) / (most - chance)
