"""`khabar.bench`: from the options to a grid, and from the grid to its results."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from khabar.corpus.clean.options import Names, listed
from khabar.corpus.options import ReadOptions
from khabar.corpus.read import read_corpus
from khabar.corpus.sources import input_paths
from khabar.errors import InputError
from khabar.experiments.clustering import bench_clustering, check_methods
from khabar.experiments.grid import Grid, expanded, read_grid
from khabar.experiments.result import Bench
from khabar.experiments.store import Store, check_folder
from khabar.experiments.study import Study, categories_of
from khabar.extras import require
from khabar.parallel.hardware import chosen, running_on
from khabar.paths import user_path
from khabar.progress import log


def bench(
    source: Any,
    out: str | PathLike[str] | None = None,
    *,
    paper: int | None = None,
    grid: str | PathLike[str] | Mapping[str, Any] | None = None,
    label_column: str | None = None,
    reference_column: Names | None = None,
    embedders: str | Sequence[str] = (),
    only: bool = False,
    size: int | None = None,
    topics: int | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    ray: str | None = None,
    device: str | None = None,
    **reading: Any,
) -> Bench:
    """Compare methods on `source`, which is anything that `topics` takes, and write the report to `out` if given.

    `grid` is a TOML file, or a dict with the same keys. `embedders` are added to its own, or with `only` replace them.
    """
    changes: dict[str, Any] = {"size": size, "topics": topics, "repeats": repeats, "seed": seed}
    out = None if out is None else user_path(out)
    plan = read_grid(paper, grid, "summaries" if reference_column and not label_column else "topics")
    plan = replace(plan, **{name: value for name, value in changes.items() if value is not None})
    plan = _with_embedders(plan, expanded([embedders] if isinstance(embedders, str) else embedders), only)
    _check(plan, label_column, reference_column)
    if out is not None:
        require("bench", "The bench's report", "matplotlib")
        check_folder(out, input_paths(grid) + input_paths(source))
    corpus = read_corpus(source, replace(ReadOptions(**reading), needs_dates=False))
    with running_on(ray, device):
        # A GPU runs encoders in float32, so its runs are kept apart.
        store = Store(out, chosen().device.removeprefix("cpu"))
        if store.has_runs:
            log.info(f"Resuming in {out}: a run that finished on the same articles and settings is not made again.")
        if plan.summarizers:
            from khabar.experiments.summarising import bench_summaries

            result = bench_summaries(corpus, listed(reference_column or "summary"), plan, store)
        else:
            study = Study.of(corpus, categories_of(corpus, label_column), plan.text_options(), plan.raw_text)
            result = bench_clustering(study.drawn(plan.size, plan.seed), plan, store)
    if out is not None:
        result.save(out)
    return result


def _check(grid: Grid, label_column: str | None, reference_column: Names | None) -> None:
    if grid.summarizers:
        from khabar.experiments.folds import parse_summarizer

        if label_column or grid.topics:
            raise InputError("This grid compares summarizers: leave out --label-column and --topics.")
        for spec in expanded(grid.summarizers):
            parse_summarizer(spec)
    elif reference_column:
        raise InputError("This grid compares clusterings: leave out --reference-column, or give --paper 5.")
    elif not (grid.embedders or grid.sweep) or not grid.clusterers:
        raise InputError(
            'The grid has nothing to compare: give it embedders = ["tfidf"] and clusterers, or summarizers.'
        )
    check_methods(grid)


def _with_embedders(grid: Grid, named: list[str], only: bool) -> Grid:
    if only and not named:
        raise InputError("--only keeps the embedders that you name: give --embedder too.")
    if only:
        sweeps = [
            sweep | {"embedders": [it for it in expanded(sweep["embedders"]) if it in named]} for sweep in grid.sweep
        ]
        return replace(grid, embedders=named, remote=[], sweep=[sweep for sweep in sweeps if sweep["embedders"]])
    return replace(grid, embedders=[*grid.embedders, *named])
