"""`khabar.bench`: from the options to a grid, and from the grid to its results."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any

from khabar.bench.clustering import bench_clustering, check_methods
from khabar.bench.grid import Grid, expanded, read_grid
from khabar.bench.result import Bench
from khabar.bench.store import Store, check_folder, versions
from khabar.bench.study import Study, categories_of
from khabar.corpus.options import ReadOptions
from khabar.corpus.read import read_corpus
from khabar.corpus.sources import is_path
from khabar.errors import InputError
from khabar.extras import require


def bench(
    source: Any,
    out: str | PathLike[str] | None = None,
    *,
    paper: int | None = None,
    grid: str | PathLike[str] | Mapping[str, Any] | None = None,
    label_column: str | None = None,
    reference_column: str | None = None,
    embedders: str | Sequence[str] = (),
    only: bool = False,
    size: int | None = None,
    topics: int | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    **reading: Any,
) -> Bench:
    """Compare methods on `source`, which is anything that `topics` takes, and write the report to `out` if given.

    `grid` is a TOML file, or a dict with the same keys. `embedders` are added to its own, or with `only` replace them.
    """
    changes: dict[str, Any] = {"size": size, "topics": topics, "repeats": repeats, "seed": seed}
    plan = replace(read_grid(paper, grid), **{name: value for name, value in changes.items() if value is not None})
    plan = _with_embedders(plan, [embedders] if isinstance(embedders, str) else list(embedders), only)
    check_methods(plan)
    if out is not None:
        require("bench", "The bench's report", "matplotlib")
        given = source if isinstance(source, list | tuple) else [source]
        check_folder(Path(out), [Path(path) for path in given if is_path(path)])
    corpus = read_corpus(source, ReadOptions(**reading | {"needs_dates": False}))
    study = Study.of(corpus, categories_of(corpus, label_column), plan.text_options()).drawn(plan.size, plan.seed)
    if plan.topics and plan.topics > len(study):
        raise InputError(f"Cannot find {plan.topics} topics in {len(study)} articles: give --topics fewer.")
    record = {
        "articles": len(study),
        "corpus_sha256": study.sha256,
        "seeds": list(range(plan.seed, plan.seed + plan.repeats)),
        "versions": versions(),
        "grid": asdict(plan),
    }
    result = bench_clustering(study, plan, Store(None if out is None else Path(out)), record)
    if out is not None:
        result.save(out)
    return result


def _with_embedders(grid: Grid, named: list[str], only: bool) -> Grid:
    if only and not named:
        raise InputError("--only keeps the embedders that you name: give --embedder too.")
    if only:
        sweeps = [
            sweep | {"embedders": [it for it in expanded(sweep["embedders"]) if it in named]} for sweep in grid.sweep
        ]
        return replace(grid, embedders=named, remote=[], sweep=[sweep for sweep in sweeps if sweep["embedders"]])
    return replace(grid, embedders=[*grid.embedders, *named])
