"""Which method won, by how much, and whether that is more than chance."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np
import polars as pl

from khabar.experiments.outcome import BASELINE, DEFAULT, Outcome
from khabar.experiments.parts import Section, Table, heading
from khabar.metrics.significance import DRAWS, anova, difference_test, holm, resampled_scores, welch
from khabar.types import Ints

BEST = 5
LEVEL = 0.05
TIED = 5e-4  # a lead that would print as 0.000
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
        f"seeds where there are several. Holm's correction counts all {len(pairs):,} pairs of methods. The interval is "
        "not corrected, so it can exclude 0 where the lead could still be chance. The t-tests and "
        f"the ANOVA are over the runs, and are blank where no score varies. {runs_are}."
    )
    tables = [Table("leads", f"The lead of {order[0].method} over each other method", leads)]
    tables += [Table("pairs", "Every pair", pairs, folded=True), *_seed_tests(order[:BEST], score)]
    return _answer(order, score, pairs), Section("Is it chance?", note, tables)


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


def _answer(order: Sequence[Outcome], score: str, pairs: pl.DataFrame) -> list[str]:
    tests = {(row["method"], row["against"]): row for row in pairs.rows(named=True)}

    def lead(first: Outcome, second: Outcome) -> str:
        test = tests[first.method, second.method]
        if test["lead"] < TIED:
            return f"It is level with {second.method}."
        p = "p < 0.001" if test["p_holm"] < 0.001 else f"p = {test['p_holm']:.3f}"
        return (
            f"It leads {second.method} by {test['lead']:.3f} (95% interval {test['low']:z.3f} to {test['high']:z.3f}), "
            f"which {'is more than' if test['p_holm'] < LEVEL else 'could be'} chance "
            f"({p}, corrected for {len(tests):,} pairs)."
        )

    def scored(outcome: Outcome) -> str:
        return f"with {heading(score)} {outcome.mean(score):z.3f}"

    winner, *others = order
    asked = [outcome for outcome in order if outcome.settings]
    tied = tests[winner.method, others[0].method]["lead"] < TIED
    level = sum(tests[winner.method, it.method]["p_holm"] >= LEVEL for it in others)
    marks = [lead(winner, it) for it in others[1:] if it.method in (DEFAULT, BASELINE) or it in asked[:1]]
    answer = [
        f"{winner.method} {'shares first place' if tied else 'won'}, {scored(winner)}.",
        lead(winner, others[0])
        + f" In all, {level} of the {len(others)} others are within chance of it." * (level > 1),
        *marks,
    ]
    if len(asked) > 1 and not winner.settings:
        answer.append(
            f"The best of the grid's own methods is {asked[0].method}, {scored(asked[0])}. {lead(*asked[:2])}"
        )
    return answer
