"""Which method won, by how much, and whether that is more than chance."""

from collections.abc import Callable, Sequence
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
Rescorer = Callable[[Ints], float]  # a run's score on some of the items


def weighted_mean(scores: Sequence[float], weights: np.ndarray | None = None) -> Rescorer:
    each, weight = np.array(scores), np.ones(len(scores)) if weights is None else weights
    return lambda rows: float(each[rows] @ weight[rows] / weight[rows].sum())


def compare(
    order: Sequence[Outcome], score: str, rescorers: Callable[[Outcome], list[Rescorer]], items: int, runs_are: str
) -> tuple[list[str], Section]:
    """`order` is best first. Returns the plain answer, and the tests behind it."""
    draws = resampled_scores([rescorers(outcome) for outcome in order], items, seed=0)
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
        f"The lead is in {heading(score)}, with its 95% interval from {DRAWS} resamplings of the articles, and of the "
        f"seeds where there are several. Holm's correction counts all {len(pairs):,} pairs of methods. The t-tests and "
        f"the ANOVA are over the runs, and are blank where no score varies. {runs_are}."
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
        answer[-1] += f" Other methods that cannot be told apart from it: {len(level)} of {len(against)}."
    best_asked = next((it for it in order if it.settings), None)
    marks = [
        f"Its lead over {it.method} is {against[it.method]['lead']:.3f}, which {_chance(against[it.method])}."
        for it in order[2:]
        if it.method in (DEFAULT, BASELINE) or it is best_asked
    ]
    return answer + [" ".join(marks)] * bool(marks)


def _chance(test: dict[str, Any]) -> str:
    p = "p < 0.001" if test["p_holm"] < 0.001 else f"p = {test['p_holm']:.3f}"
    return f"{'is more than chance' if test['p_holm'] < LEVEL else 'could be chance'} (corrected {p})"
