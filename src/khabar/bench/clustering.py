"""A grid of embedders by clusterers, from its first run to its report."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from khabar.bench import charts
from khabar.bench.comparison import compare, mean_of
from khabar.bench.embedding import Embedding
from khabar.bench.extras import ceiling, cluster_map, loss_curves, matrix_files
from khabar.bench.grid import COUNT, LABEL_SCORES, OWN_SPACE_SCORES, VALUE, Grid, expanded
from khabar.bench.mistakes import contingencies, error_analysis
from khabar.bench.outcome import Outcome, ranked, results_table, runs_table
from khabar.bench.parts import Chart, Section, Table, skipped_section
from khabar.bench.result import Bench
from khabar.bench.runner import REFUSALS, Runner, reason_for
from khabar.bench.store import Store
from khabar.bench.study import Study
from khabar.bench.sweeps import run_sweep, sweep_section, sweep_specs
from khabar.cluster.registry import clusterer
from khabar.corpus.write import write_table
from khabar.embed.registry import embedder
from khabar.metrics.agreement import adjusted_rand
from khabar.progress import log
from khabar.types import Ints


def check_methods(grid: Grid) -> None:
    swept = [pair for sweep in grid.sweeps() for pair in sweep_specs(sweep)]
    for spec in [*expanded(grid.embedders + grid.remote), *(pair[0] for pair in swept)]:
        embedder(spec.replace(COUNT, "2"))
    for spec in [*expanded(grid.clusterers), *(pair[1] for pair in swept)]:
        clusterer(spec)


@dataclass
class _Findings:
    """What the embedders leave behind. Only one's vectors are held at a time."""

    by_size: dict[int, list[Outcome]] = field(default_factory=lambda: defaultdict(list))
    sweeps: dict[str, dict[str, dict[Any, Outcome]]] = field(default_factory=lambda: defaultdict(dict))
    facts: dict[str, dict[str, Any]] = field(default_factory=dict)
    pictures: list[Table | Chart] = field(default_factory=list)
    ceilings: list[pl.DataFrame] = field(default_factory=list)
    omitted: list[Outcome] = field(default_factory=list)
    exports: dict[str, Any] = field(default_factory=dict)


def bench_clustering(study: Study, grid: Grid, store: Store, record: dict[str, Any]) -> Bench:
    main, found = Runner(study, record["seeds"], grid.topics, store), _Findings()
    score = "shared_silhouette" if study.truth is None else "ari"
    runners = {len(study): main}

    def runner(size: int | None) -> Runner:
        size = min(size or len(study), len(study))
        if size not in runners:
            runners[size] = replace(main, study=study.drawn(size, grid.seed), topics=main.count)
        return runners[size]

    sizes = {
        len(study),
        *(len(runner(max(10, round(it * len(study))) if it < 1 else int(it)).study) for it in grid.subsets),
    }
    specs, clusterers = expanded(grid.embedders), expanded(grid.clusterers)
    withheld = {
        spec: f"It would send the texts to a server: give --embedder '{spec}' to run it."
        for spec in expanded(grid.remote)
        if spec not in specs
    }
    steps: dict[tuple[int, str], list[Callable[[Embedding], None]]] = defaultdict(list)
    for size in sorted(sizes, reverse=True):
        found.by_size[size] += runner(size).references()
        for spec in [*specs, *withheld]:
            steps[size, spec].append(partial(_pair, found, clusterers, grid if size == len(study) else None, score))
    for sweep in grid.sweeps():
        for line in expanded(sweep.embedders):
            points = found.sweeps[sweep.name].setdefault(line, {})
            for spec in dict.fromkeys(line.replace(VALUE, str(value)) for value in sweep.values):
                step = partial(lambda into, *asked: into.update(run_sweep(*asked)), points, sweep, line)
                steps[len(runner(sweep.size).study), spec].append(step)
    failures: dict[str, str | None] = dict(withheld)
    for (size, spec), work in steps.items():
        embedding = Embedding(runner(size), spec, failures.get(spec))
        for step in work:
            step(embedding)
        failures[spec] = embedding.failure if size == len(study) else failures.get(spec)
    swept = [
        sweep_section(number, sweep, runner(sweep.size), found.sweeps[sweep.name])
        for number, sweep in enumerate(grid.sweeps(), 1)
    ]
    return _report(study, grid, found, score, swept, record | {"topics": main.count, "embedders": found.facts})


def _pair(found: _Findings, clusterers: list[str], grid: Grid | None, score: str, embedding: Embedding) -> None:
    """Every clusterer on these vectors, and the extras of `grid` if it is given."""
    study = embedding.runner.study
    outcomes = embedding.outcomes([(spec, embedding.runner.count) for spec in clusterers])
    found.by_size[len(study)] += outcomes
    if not grid or not (order := ranked(outcomes, score)):
        return
    found.facts[embedding.spec] = facts = dict(embedding.facts)
    number = len(found.facts)
    if losses := facts.pop("losses", None):
        found.pictures.append(loss_curves(losses, f"{embedding.spec}: mean squared error", f"loss_{number}"))
    for extra in grid.extras:
        try:
            if extra == "map":
                found.pictures.append(cluster_map(embedding, order[0], f"map_{number}"))
            elif extra == "matrices":
                found.exports |= matrix_files(embedding, clusterers, number)
            elif extra == "ceiling" and study.truth is not None:
                found.ceilings.append(ceiling(embedding, study.truth))
        except REFUSALS as error:
            found.omitted.append(Outcome(f"The {extra} of {embedding.spec}", reason=reason_for(error)))
            log.warning(f"Skipped the {extra} of {embedding.spec}: {reason_for(error)}")


def _report(
    study: Study, grid: Grid, found: _Findings, score: str, swept: list[Section], record: dict[str, Any]
) -> Bench:
    outcomes, truth = found.by_size[len(study)], study.truth
    order = ranked(outcomes, score)
    pairings = [outcome for outcome in order if outcome.settings]
    listed = [
        replace(it, method=it.method + f" on {size:,}" * (size < len(study)), settings=it.settings | {"articles": size})
        for size, group in found.by_size.items()
        for it in [*ranked(group, score), *(it for it in group if not it.runs)]
    ]
    twice = [*(() if truth is None else LABEL_SCORES), *OWN_SPACE_SCORES]
    names = [score, "noise", "clusters", *(name + end for name in twice for end in ("", "_kept"))]
    results = results_table(listed, list(dict.fromkeys([*names, "shared_silhouette", "coherence"])))
    if truth is None:
        answer, tests = compare(order, score, mean_of("fits"), len(order[0].runs[0]["fits"]))
    else:
        answer, tests = compare(order, score, lambda run: partial(_ari, truth, np.array(run["labels"]) + 1), len(study))
    known = f"{len(study.categories):,} categories" if study.categories else "no categories, so this is only a guide"
    skipped = [outcome for outcome in outcomes if not outcome.runs]
    left = f", and {len(skipped)} could not" * bool(skipped)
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
        *([contingencies(study, pairings)] if "contingency" in grid.extras else []),
        *([error_analysis(study, pairings, grid.seed)] if "errors" in grid.extras else []),
        skipped_section([*skipped, *found.omitted]),
    ]
    category = {} if study.answers is None else {"category": study.answers}
    placed = study.articles.select("id", **category, **{it.method: pl.Series(it.runs[0]["labels"]) for it in order})
    exports = found.exports | {"assignments.csv": partial(write_table, placed)}
    return Bench(grid.title, answer, results, sections, record, exports)


def _ari(truth: Ints, labels: Ints, rows: Ints) -> float:
    return adjusted_rand(truth[rows], labels[rows])
