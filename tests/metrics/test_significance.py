import numpy as np
import pytest
from scipy import stats

from khabar.metrics.significance import anova, difference_test, holm, resampled_scores, welch


def test_holm_steps_down_and_passes_over_tests_that_were_not_made():
    assert holm([0.01, np.nan, 0.04, 0.03, 0.6]) == pytest.approx([0.04, np.nan, 0.09, 0.09, 0.6], nan_ok=True)


def test_tests_over_runs_agree_with_scipy():
    a, b, c = np.random.RandomState(0).normal([[0], [1], [2]], 1, (3, 5)).tolist()
    assert welch(a, b) == pytest.approx(tuple(stats.ttest_ind(a, b, equal_var=False)))
    assert welch(a, [0.3]) == pytest.approx(tuple(stats.ttest_1samp(a, 0.3)))
    assert anova([a, b, c]) == pytest.approx(tuple(stats.f_oneway(a, b, c)))


def test_runs_that_never_vary_prove_nothing():
    assert np.isnan([*welch([0.5] * 5, [0.4] * 5), *anova([[0.5] * 5, [0.4] * 5])]).all()


def test_the_bootstrap_is_paired_and_comes_near_a_paired_t_test():
    random = np.random.RandomState(0)
    first = random.normal(0, 10, 400)
    second = first + random.normal(0.1, 1, 400)
    draws = resampled_scores([[lambda rows: first[rows].mean()], [lambda rows: second[rows].mean()]], 400, seed=0)
    low, high, p = difference_test((second - first).mean(), draws[:, 1] - draws[:, 0], 400)
    expected = stats.ttest_rel(second, first)
    assert (low, high) == pytest.approx(tuple(expected.confidence_interval()), abs=0.015)
    assert p == pytest.approx(expected.pvalue, abs=0.08)


def test_unsteady_runs_widen_the_interval():
    draws = resampled_scores([[lambda rows, score=score: score for score in (0.1, 0.9, 0.2, 0.8, 0.5)]], 100, seed=0)
    assert difference_test(0.1, draws[:, 0], 100)[2] > 0.3
