"""Whether differences between methods are more than chance."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from khabar.types import Ints

DRAWS = 200  # enough for a standard error, which is all that is taken from them
Doubles = NDArray[np.float64]


def holm(p_values: ArrayLike) -> Doubles:
    """Apply Holm's correction for many comparisons. A NaN, for a test that could not be made, does not count."""
    raw = np.asarray(p_values, float)
    order = np.argsort(raw)[: np.isfinite(raw).sum()]
    corrected = np.full(len(raw), np.nan)
    corrected[order] = np.maximum.accumulate(raw[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return corrected


def welch(first: Sequence[float], second: Sequence[float]) -> tuple[float, float]:
    """Find t and p over repeats, or NaN if neither side varies. A side that ran once is one that no seed changes."""
    sides = [np.asarray(side if len(side) > 1 else [*side, *side]) for side in (first, second)]
    return _test(lambda: stats.ttest_ind(*sides, equal_var=False), sides)


def anova(groups: Sequence[Sequence[float]]) -> tuple[float, float]:
    """Find the one-way F and p over repeats, or NaN if no group varies."""
    return _test(lambda: stats.f_oneway(*groups), groups if len(groups) > 1 else [])


def _test(run: Callable[[], tuple[float, float]], groups: Sequence[ArrayLike]) -> tuple[float, float]:
    if not any(np.ptp(group) > 1e-12 for group in groups):
        return np.nan, np.nan
    with warnings.catch_warnings(action="ignore"):  # SciPy doubts the precision of a group that does not vary
        statistic, p = run()
    return float(statistic), float(p)


def resampled_scores(methods: Sequence[Sequence[Callable[[Ints], float]]], items: int, seed: int) -> Doubles:
    """Bootstrap the methods' scores. Each draw takes the same items for every method, and each method's runs afresh.

    Args:
        methods: The runs of each method. A run is a function from some items' row numbers to its score on them.
        items: How many items there are.
        seed: The seed of the draws.

    Returns:
        A table of draws by methods.
    """
    random = np.random.RandomState(seed)
    draws = np.zeros((DRAWS, len(methods)))
    for draw in draws:
        rows = random.randint(items, size=items)
        for method, runs in enumerate(methods):
            picks, times = np.unique(random.randint(len(runs), size=len(runs)), return_counts=True)
            draw[method] = times @ [runs[pick](rows) for pick in picks] / len(runs)
    return draws


def difference_test(difference: float, resampled: Doubles, items: int) -> tuple[float, float, float]:
    """Find the ends of the 95% interval, and the two-sided p, from a difference's bootstrap standard error."""
    error = float(resampled.std(ddof=1))
    if error < 1e-12:
        return difference, difference, float(abs(difference) < 1e-12)
    margin = float(stats.t.isf(0.025, items - 1)) * error
    return difference - margin, difference + margin, float(2 * stats.t.sf(abs(difference) / error, items - 1))
