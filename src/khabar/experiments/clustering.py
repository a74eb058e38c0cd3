"""A grid of embedders by clusterers, from its first run to its report."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from khabar.cluster.registry import clusterer
from khabar.embed.registry import embedder
from khabar.errors import InputError
from khabar.experiments.embedding import Embedding
from khabar.experiments.extras import ceiling, cluster_map, loss_curves, matrix_files
from khabar.experiments.findings import Findings, report
from khabar.experiments.grid import VALUE, Grid, expanded
from khabar.experiments.outcome import Outcome, ranked
from khabar.experiments.result import Bench, run_record
from khabar.experiments.runner import REFUSALS, Runner, reason_for
from khabar.experiments.store import Store
from khabar.experiments.study import Study
from khabar.experiments.sweeps import run_sweep, sweep_section, sweep_specs
from khabar.progress import log


def check_methods(grid: Grid) -> None:
    swept = [pair for sweep in grid.sweeps() for pair in sweep_specs(sweep)]
    for spec in [*expanded(grid.embedders + grid.remote), *(pair[0] for pair in swept)]:
        embedder(spec)
    for spec in [*expanded(grid.clusterers), *(pair[1] for pair in swept)]:
        clusterer(spec)


def bench_clustering(study: Study, grid: Grid, store: Store) -> Bench:
    if grid.topics and grid.topics > len(study):
        raise InputError(f"Cannot find {grid.topics} topics in {len(study)} articles: give --topics fewer.")
    record = run_record(study, grid)
    main, found = Runner(study, record["seeds"], grid.topics, store), Findings()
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
                steps[len(runner(sweep.size).study), spec].append(partial(run_sweep, sweep, line, points))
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
    return report(study, grid, found, score, swept, record | {"topics": main.count, "embedders": found.facts})


def _pair(found: Findings, clusterers: list[str], grid: Grid | None, score: str, embedding: Embedding) -> None:
    """Every clusterer on these vectors, and the extras of `grid` if it is given."""
    study = embedding.runner.study
    outcomes = embedding.outcomes([(spec, embedding.runner.count) for spec in clusterers])
    found.by_size[len(study)] += outcomes
    for outcome in outcomes:
        if grid and outcome.reason and not embedding.failure:
            log.warning(f"Skipped {outcome.method}: {outcome.reason}")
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
