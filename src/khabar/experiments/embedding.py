"""One embedder's vectors, made once and only if a run lacks them, and its clusterings on all cores."""

import time
import warnings
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property, partial
from threading import Lock
from typing import Any

import numpy as np

from khabar.cluster.agglomerative import Agglomerative, cut_tree
from khabar.cluster.base import most_rows
from khabar.cluster.bertopic import Bertopic
from khabar.cluster.centroids import KMeans
from khabar.cluster.density import SQUARE_BYTES, Hdbscan, HdbscanGrid
from khabar.cluster.registry import clusterer
from khabar.embed.registry import embedder
from khabar.errors import ModelError
from khabar.experiments.judge import Space
from khabar.experiments.outcome import Outcome
from khabar.experiments.runner import REFUSALS, Run, Runner, reason_for, timed_run
from khabar.parallel import core_count, repeatable_arithmetic, thread_map
from khabar.progress import log, task
from khabar.types import Ints

_ALONE = Lock()


class Embedding:
    def __init__(self, runner: Runner, spec: str, withheld: str | None = None) -> None:
        self.runner, self.spec, self.failure = runner, spec, withheld
        self.store = runner.store.within(spec, runner.count, runner.seeds[0])
        self._trees: dict[Agglomerative, np.ndarray] = {}
        self._choices: dict[str, dict[str, str]] = {}

    @cached_property
    def space(self) -> Space:
        if self.failure:
            raise ModelError(self.failure)
        runner, start = self.runner, time.perf_counter()
        try:
            method = embedder(self.spec, seed=runner.seeds[0], topics=runner.count)
            with repeatable_arithmetic(), task(f"Embedding with {self.spec}"):
                fitted, vectors = method.fit(runner.study.texts)
        except REFUSALS as error:
            self.failure = reason_for(error)
            log.warning(f"Skipped {self.spec}: {self.failure}")
            raise
        facts = {"dimensions": vectors.values.shape[1], "seconds": round(time.perf_counter() - start, 2)}
        self.facts = self.store.kept("facts", lambda: facts | {"space": vectors.space, "losses": fitted.losses})
        return Space.of(vectors.values)

    @cached_property
    def facts(self) -> dict[str, Any]:
        return self.store.get("facts") or {}

    def outcomes(self, asked: Sequence[tuple[str, int]], repeats: int | None = None) -> list[Outcome]:
        """One for each clusterer and count."""
        keys = [[(spec, count, seed) for seed in self._seeds(spec)[:repeats]] for spec, count in asked]
        found = {key: None if self.failure else self.store.get(key) for runs in keys for key in runs}
        for key in [key for key, run in found.items() if run is None]:
            found[key] = self._prepare(key[0])
        lacking = [key for key, run in found.items() if run is None]
        # The filters that methods set are shared by all threads, and would undo each other.
        quiet = warnings.catch_warnings(action="ignore")
        with repeatable_arithmetic(), quiet, task(f"Clustering {self.spec}", len(lacking)) as advance:
            found |= zip(lacking, thread_map(partial(self._run, advance), lacking), strict=True)
        return [self._outcome(runs[0][0], [found[key] for key in runs]) for runs in keys]

    def _seeds(self, spec: str) -> Sequence[int]:
        draws_no_lots = isinstance(clusterer(spec), Agglomerative | Hdbscan | HdbscanGrid)
        return self.runner.seeds[:1] if draws_no_lots else self.runner.seeds

    def _prepare(self, spec: str) -> str | None:
        """Make what the threads share, or give the reason why this clusterer cannot run."""
        try:
            if not self.failure:
                clusterer(spec).check(len(self.runner.study))
            _ = self.space, self.runner.judge
        except REFUSALS as error:
            return reason_for(error)
        return None

    def _run(self, advance: Callable[[int], None], key: tuple[str, int, int]) -> Run | str:
        judge = partial(self.runner.judge.verdict, space=self.space)
        try:
            # OpenMP's limit is each thread's own, so it is set again here.
            with _ALONE if self._must_run_alone(key[0]) else nullcontext(), repeatable_arithmetic():
                run = partial(timed_run, key[2], partial(self._labels, *key), judge)
                return self.store.kept(key, lambda: run() | self._choices.get(key[0], {}))
        except REFUSALS as error:
            return reason_for(error)
        finally:
            advance(1)

    def _must_run_alone(self, spec: str) -> bool:
        """Numba's fallback threading ends the process if entered twice, and memory may not hold a matrix a core."""
        method, crowded = clusterer(spec), len(self.runner.study) > most_rows(SQUARE_BYTES * core_count())
        return isinstance(method, Bertopic) or (crowded and not isinstance(method, KMeans))

    def _labels(self, spec: str, count: int, seed: int) -> Ints:
        method, values = clusterer(spec), self.space.values
        if isinstance(method, HdbscanGrid):
            best = method.best(values, seed)
            self._choices[spec] = {"chose": f"size={best.size}&samples={best.samples}"}
            return best.labels
        if not isinstance(method, Agglomerative) or (method.needs_count and count > values.shape[0]):
            return method.cluster(values, count, seed)
        if (uncut := replace(method, cut=None)) not in self._trees:
            self._trees[uncut] = uncut.tree(values)
        return cut_tree(self._trees[uncut], count, method.cut)

    def _outcome(self, spec: str, runs: list[Any]) -> Outcome:
        reason = next((run for run in runs if isinstance(run, str)), None)
        name, settings = f"{self.spec} + {spec}", {"embedder": self.spec, "clusterer": spec}
        if reason:
            return Outcome(name, settings, reason=reason)
        return Outcome(name, settings | {key: runs[0][key] for key in ["chose"] if key in runs[0]}, runs)
