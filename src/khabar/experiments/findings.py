"""What a clustering grid found, gathered into its results and report."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from khabar.corpus.output.write import write_table
from khabar.errors import ModelError
from khabar.experiments import charts
from khabar.experiments.comparison import Rescorer, compare, weighted_mean
from khabar.experiments.grid import LABEL_SCORES, OWN_SPACE_SCORES, Grid
from khabar.experiments.mistakes import contingencies, error_analysis
from khabar.experiments.outcome import Outcome, ranked, results_table, runs_table
from khabar.experiments.parts import Chart, Section, Table, skipped_section
from khabar.experiments.result import Bench
from khabar.experiments.study import Study
from khabar.metrics.agreement import adjusted_rand
from khabar.types import Ints


@dataclass
class Findings:
    """What the embedders leave behind. Only one's vectors are held at a time."""

    by_size: dict[int, list[Outcome]] = field(default_factory=lambda: defaultdict(list))
    sweeps: dict[str, dict[str, dict[Any, Outcome]]] = field(default_factory=lambda: defaultdict(dict))
    facts: dict[str, dict[str, Any]] = field(default_factory=dict)
    pictures: list[Table | Chart] = field(default_factory=list)
    ceilings: list[pl.DataFrame] = field(default_factory=list)
    omitted: list[Outcome] = field(default_factory=list)
    exports: dict[str, Any] = field(default_factory=dict)


def report(
    study: Study, grid: Grid, found: Findings, score: str, swept: list[Section], record: dict[str, Any]
) -> Bench:
    outcomes, truth = found.by_size[len(study)], study.truth
    order = ranked(outcomes, score)
    if len(order) < 2:
        raise ModelError(f"No method could run. {next(it.reason for it in outcomes if it.reason)}")
    pairings = [outcome for outcome in order if outcome.settings]
    listed = [
        replace(it, method=it.method + f" on {size:,}" * (size < len(study)), settings=it.settings | {"articles": size})
        for size, group in found.by_size.items()
        for it in [*ranked(group, score), *(it for it in group if not it.runs)]
    ]
    twice = [*(() if truth is None else LABEL_SCORES), *OWN_SPACE_SCORES]
    names = [score, "noise", "clusters", *(name + end for name in twice for end in ("", "_kept"))]
    results = results_table(listed, list(dict.fromkeys([*names, "shared_silhouette", "coherence"])))

    def rescorers(outcome: Outcome) -> list[Rescorer]:
        if truth is None:
            return [weighted_mean(run["fits"]) for run in outcome.runs]
        return [partial(_ari, truth, np.array(run["labels"]) + 1) for run in outcome.runs]

    items = len(order[0].runs[0]["fits" if truth is None else "labels"])
    answer, tests = compare(order, score, rescorers, items, "Runs differ only in their seed, not in their articles")
    known = f"{len(study.categories):,} categories" if study.categories else "no categories, so this is only a guide"
    skipped = [outcome for outcome in outcomes if not outcome.runs]
    left = f", and {len(skipped)} could not (see Skipped in the report)" * bool(skipped)
    noise = f" The winner left {share:.0%} as noise." if (share := order[0].mean("noise")) else ""
    answer.append(f"{len(order)} methods ran on {len(study):,} articles with {known}{left}.{noise}")
    ceilings = [Table("ceiling", "Five-fold cross-validation", pl.concat(found.ceilings))] if found.ceilings else []
    sections = [
        charts.ranking_section(results, order, score, grid.charts),
        replace(tests, parts=[*tests.parts, Table("runs", "Every run", runs_table(listed), folded=True)]),
        charts.score_section([it for it in outcomes if it.settings and it.runs], grid.charts),
        charts.size_section(found.by_size, order, list(dict.fromkeys([score, *grid.charts]))),
        *swept,
        Section("Ceiling", "These classifiers learn from the labels, so they are not ranked.", ceilings),
        Section("The vectors", "A map shows which articles are near each other, and not how far.", found.pictures),
        *(
            [contingencies(study, pairings, 0 if "errors" in grid.extras else 2)]
            if "contingency" in grid.extras
            else []
        ),
        *([error_analysis(study, pairings, grid.seed)] if "errors" in grid.extras else []),
        skipped_section([*skipped, *found.omitted]),
    ]
    category = {} if study.answers is None else {"category": study.answers}
    placed = study.articles.select("id", **category, **{it.method: pl.Series(it.runs[0]["labels"]) for it in order})
    exports = found.exports | {"assignments.csv": partial(write_table, placed)}
    return Bench(grid.title, answer, results, sections, record, exports)


def _ari(truth: Ints, labels: Ints, rows: Ints) -> float:
    return adjusted_rand(truth[rows], labels[rows])
