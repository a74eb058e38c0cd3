"""The runs on one set of articles: khabar's default, the baseline, and the clusterings of each embedder's vectors."""

import time
import warnings
from collections import namedtuple
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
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
from khabar.experiments.clustering.scoring import Scorer, Space
from khabar.experiments.output.folder import RunCache
from khabar.experiments.study import Study
from khabar.experiments.trials import BASELINE, COUNT_GIVEN, DEFAULT, SKIPPING_ERRORS, Run, Trial, skip_reason
from khabar.parallel import core_count, repeatable_arithmetic, thread_map
from khabar.progress import log, task
from khabar.topic_model.find import find_topics
from khabar.topic_model.options import MAX_TOPICS, TopicOptions
from khabar.types import Corpus, Ints

_ONE_AT_A_TIME = Lock()
RunKey = namedtuple("RunKey", ["clusterer", "topics", "seed"])


class Experiment:
    """What all the runs on one study share: its scorer, its cache and the number of clusters to ask for."""

    def __init__(self, study: Study, cache: RunCache, topics: int | None) -> None:
        cleaning = study.grid.text_options()
        self.study = study
        self.cache = cache.within(study.sha256, cleaning and vars(cleaning), study.grid.raw_text)
        self.known_count = topics or len(study.categories)

    @cached_property
    def scorer(self) -> Scorer:
        with repeatable_arithmetic():
            return Scorer(self.study)

    @cached_property
    def count(self) -> int:
        """The one thing that methods learn of the categories. Without any, it is what khabar's default finds."""
        return self.known_count or max(2, int(self._khabar(None).mean("clusters") or 2))

    def reference_trials(self) -> Iterator[Trial]:
        """Run the methods that every other is measured against: khabar's default, and random labels."""
        yield self._khabar(None)
        if self.known_count:
            yield self._khabar(self.count)
        runs = []
        for seed in self.study.grid.seeds:
            guess = partial(np.random.RandomState(seed).randint, self.count, size=len(self.study))
            runs.append(self.cache.get_or_make([BASELINE, self.count, seed], partial(self.run, guess, seed)))
        yield Trial(BASELINE, {}, runs)

    def run(self, cluster: Callable[[], Any], seed: int | None = None, space: Space | None = None) -> Run:
        """Time a function that gives each article's cluster, and score its labels."""
        scorer = self.scorer  # the shared analysis is no part of any method's time
        start = time.perf_counter()
        labels = cluster()
        return {"seed": seed, "seconds": round(time.perf_counter() - start, 3)} | scorer.score(labels, space)

    def _khabar(self, count: int | None) -> Trial:
        def cluster() -> Ints:
            options = TopicOptions(count and min(count, MAX_TOPICS))
            topics = find_topics(Corpus.of(self.study.articles), options, documents=self.study.documents)
            return topics.assignments["topic"].fill_null(-1).to_numpy().astype(int)

        name = COUNT_GIVEN if count else DEFAULT
        try:
            return Trial(name, {}, [self.cache.get_or_make([name, count], partial(self.run, cluster))])
        except SKIPPING_ERRORS as error:
            return Trial(name, reason=skip_reason(error))


@dataclass
class Embedding:
    """One embedder's vectors, made once and only if a run is not cached, and its clusterings on all cores.

    Attributes:
        experiment: The articles to embed.
        spec: The embedder.
        failure: Why the embedder cannot run, if that is known.
    """

    experiment: Experiment
    spec: str
    failure: str | None = None

    def __post_init__(self) -> None:
        self.study = self.experiment.study
        self.cache = self.experiment.cache.within(self.spec, self.experiment.count, self.study.grid.seed)
        self.facts: dict[str, Any] = self.cache.get("facts") or {}  # what the report says of the vectors
        self._trees: dict[Agglomerative, np.ndarray] = {}
        self._chosen_settings: dict[str, dict[str, str]] = {}

    @cached_property
    def space(self) -> Space:
        if self.failure:
            raise ModelError(self.failure)
        start = time.perf_counter()
        try:
            method = embedder(self.spec, {"seed": self.study.grid.seed, "topics": self.experiment.count})
            with repeatable_arithmetic(), task(f"Embedding with {self.spec}"):
                fitted, vectors = method.fit(self.study.texts)
        except SKIPPING_ERRORS as error:
            self.failure = skip_reason(error)
            log.warning(f"Skipped {self.spec}: {self.failure}")
            raise
        facts = {"dimensions": vectors.values.shape[1], "seconds": round(time.perf_counter() - start, 2)}
        self.facts = self.cache.get_or_make("facts", lambda: facts | {"space": vectors.space, "losses": fitted.losses})
        return Space(vectors.values)

    def trials(self, clusterers: Sequence[tuple[str, int | None]], repeats: int | None = None) -> list[Trial]:
        """Cluster the vectors in several ways.

        Args:
            clusterers: Each is a spec with the number of clusters to ask for, or None for the experiment's number.
            repeats: The most seeds to run each with. Without it, all the grid's are used.

        Returns:
            A trial for each of `clusterers`.
        """
        keys_by_trial = [
            [RunKey(spec, count or self.experiment.count, seed) for seed in self._seeds(spec)[:repeats]]
            for spec, count in clusterers
        ]
        # Each key gets a run, or the reason why there is none.
        runs = {key: self.failure or self.cache.get(key) for keys in keys_by_trial for key in keys}
        runs = {key: run or self._prepare(key.clusterer) for key, run in runs.items()}
        to_run = [key for key, run in runs.items() if run is None]
        # The warning filters that methods set are shared by all threads, and would undo each other.
        quiet = warnings.catch_warnings(action="ignore")
        with repeatable_arithmetic(), quiet, task(f"Clustering {self.spec}", len(to_run)) as advance:
            runs |= zip(to_run, thread_map(partial(self._run, advance), to_run), strict=True)
        return [self._trial(keys[0].clusterer, [runs[key] for key in keys]) for keys in keys_by_trial]

    def _seeds(self, spec: str) -> list[int]:
        is_deterministic = isinstance(clusterer(spec), Agglomerative | Hdbscan | HdbscanGrid)
        return self.study.grid.seeds[:1] if is_deterministic else self.study.grid.seeds

    def _prepare(self, spec: str) -> str | None:
        """Make what the threads will share, or give the reason why this clusterer cannot run."""
        try:
            if not self.failure:
                clusterer(spec).check(len(self.study))
            _ = self.space, self.experiment.scorer
        except SKIPPING_ERRORS as error:
            return skip_reason(error)
        return None

    def _run(self, advance: Callable[[int], None], key: RunKey) -> Run | str:
        try:
            # OpenMP's limit is each thread's own, so it is set again here.
            with _ONE_AT_A_TIME if self._must_run_alone(key.clusterer) else nullcontext(), repeatable_arithmetic():
                run = self.experiment.run(partial(self._cluster, *key), key.seed, self.space)
                return self.cache.get_or_make(key, lambda: run | self._chosen_settings.get(key.clusterer, {}))
        except SKIPPING_ERRORS as error:
            return skip_reason(error)
        finally:
            advance(1)

    def _must_run_alone(self, spec: str) -> bool:
        """Guard Numba, whose fallback threading ends the process if entered twice, and memory for distance matrices."""
        method = clusterer(spec)
        is_large = len(self.study) > most_rows(SQUARE_BYTES * core_count())
        return isinstance(method, Bertopic) or (is_large and not isinstance(method, KMeans))

    def _cluster(self, spec: str, count: int, seed: int) -> Ints:
        method = clusterer(spec)
        if isinstance(method, HdbscanGrid):
            best = method.best(self.space.vectors, seed)
            self._chosen_settings[spec] = {"chose": f"size={best.size}&samples={best.samples}"}
            return best.labels
        if not isinstance(method, Agglomerative) or (method.needs_count and count > len(self.study)):
            return method.cluster(self.space.vectors, count, seed)
        uncut = replace(method, cut=None)  # one tree serves every count and cut
        if uncut not in self._trees:
            self._trees[uncut] = uncut.tree(self.space.vectors)
        return cut_tree(self._trees[uncut], count, method.cut)

    def _trial(self, spec: str, runs: list[Any]) -> Trial:
        name = f"{self.spec} + {spec}"
        settings = {"embedder": self.spec, "clusterer": spec}
        if reasons := [run for run in runs if isinstance(run, str)]:
            return Trial(name, settings, reason=reasons[0])
        if "chose" in runs[0]:
            settings["chose"] = runs[0]["chose"]
        return Trial(name, settings, runs)
