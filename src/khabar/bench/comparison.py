"""Which method won, by how much, and whether that is more than chance."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl

from khabar.bench.outcome import BASELINE, DEFAULT, Outcome
from khabar.bench.parts import Section, Table, heading
from khabar.metrics.significance import DRAWS, anova, difference_test, holm, resampled_scores, welch
from khabar.types import Ints

BEST = 5
LEVEL = 0.05
Rescorer = Callable[[dict[str, Any]], Callable[[Ints], float]]


def mean_of(key: str) -> Rescorer:
    """For a score that is the mean of a run's list under `key`."""
    return lambda run: partial(lambda values, rows: values[rows].mean(), np.array(run[key]))


def compare(order: Sequence[Outcome], score: str, rescorer: Rescorer, items: int) -> tuple[list[str], Section]:
    """`order` is best first. Returns the plain answer, and the tests behind it."""
    draws = resampled_scores([[rescorer(run) for run in outcome.runs] for outcome in order], items, seed=0)
    means = [np.mean(outcome.each(score)) for outcome in order]
    rows = [
        (order[a].method, order[b].method, gap, *difference_test(gap, draws[:, a] - draws[:, b], items))
        for a, b in combinations(range(len(order)), 2)
        for gap in [float(means[a] - means[b])]
    ]
    # The winner is known only afterwards, so every pair counts as a comparison, and not only the winner's.
    pairs = _corrected(pl.DataFrame(rows, ["method", "against", "lead", "low", "high", "p"], orient="row"))
    leads = pairs.head(len(order) - 1).drop("method")
    note = (
        f"The lead is in {heading(score)}, with its 95% interval from {DRAWS} resamplings of both the articles and the "
        f"runs. Holm's correction counts all {len(pairs):,} pairs of methods. The t-tests and the ANOVA vary only the "
        "seed, so they say nothing of other articles, and are blank where no seed changes the score."
    )
    tables = [Table("leads", f"The lead of {order[0].method} over each other method", leads)]
    tables += [Table("pairs", "Every pair", pairs, folded=True), *_seed_tests(order[:BEST], score)]
    return _answer(order, score, leads), Section("Is it chance?", note, tables)


def _corrected(tests: pl.DataFrame) -> pl.DataFrame:
    return tests.with_columns(p_holm=holm(tests["p"].to_numpy())).fill_nan(None)


def _seed_tests(best: Sequence[Outcome], score: str) -> list[Table]:
    rows = [(a.method, b.method, *welch(a.each(score), b.each(score))) for a, b in combinations(best, 2)]
    tests = _corrected(pl.DataFrame(rows, ["method", "against", "t", "p"], orient="row"))
    groups = [outcome.each(score) for outcome in best]
    repeats = max(map(len, groups))
    statistic, p = anova([group * repeats if len(group) == 1 else group for group in groups])
    overall = pl.DataFrame({"methods": len(best), "runs_each": repeats, "f": statistic, "p": p}).fill_nan(None)
    return [
        Table("t_tests", "Welch's t-tests between the best, over their runs", tests, folded=True),
        Table("anova", "One-way ANOVA of the best, over their runs", overall, folded=True),
    ]


def _answer(order: Sequence[Outcome], score: str, leads: pl.DataFrame) -> list[str]:
    winner, against = order[0], {row["against"]: row for row in leads.rows(named=True)}
    second = leads.row(0, named=True)
    level = [name for name, row in against.items() if row["p_holm"] >= LEVEL]
    tied = second["lead"] < 5e-4
    answer = [
        f"{winner.method} {'shares first place' if tied else 'won'}, with {heading(score)} {winner.mean(score):z.3f}.",
        f"It is level with {second['against']}."
        if tied
        else f"It leads {second['against']} by {second['lead']:.3f} (95% interval {second['low']:z.3f} to "
        f"{second['high']:z.3f}), which {_chance(second)}.",
    ]
    if level and level != [second["against"]]:
        answer[-1] += f" In all, {len(level)} of the other {len(against)} methods cannot be told apart from it."
    marks = [
        f"Its lead over {it.method} is {against[it.method]['lead']:.3f}, which {_chance(against[it.method])}."
        for it in order[2:]
        if it.method in (DEFAULT, BASELINE)
    ]
    return answer + [" ".join(marks)] * bool(marks)


def _chance(test: dict[str, Any]) -> str:
    p = "p < 0.001" if test["p_holm"] < 0.001 else f"p = {test['p_holm']:.3f}"
    return f"{'is more than chance' if test['p_holm'] < LEVEL else 'could be chance'} (corrected {p})"
