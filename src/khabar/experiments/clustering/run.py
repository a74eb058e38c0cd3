"""A grid of embedders by clusterers, from its first run to its report."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import polars as pl

from khabar.cluster.registry import clusterer
from khabar.corpus.output.write import write_table
from khabar.embed.registry import embedder
from khabar.errors import InputError, ModelError
from khabar.experiments.clustering.experiment import Embedding, Experiment
from khabar.experiments.clustering.extras import VectorFindings, contingency_section, error_section
from khabar.experiments.clustering.score_charts import pairing_section, ranking_section, size_section, sweep_section
from khabar.experiments.comparison import Rescorer, bootstrap_pairs, plain_answer, significance_section, weighted_mean
from khabar.experiments.grid import EXTERNAL_SCORES, FEWEST_ARTICLES, INTERNAL_SCORES, Grid, SweepPoint, expand_braces
from khabar.experiments.output.folder import RunCache
from khabar.experiments.output.sections import Section, Table, skipped_section
from khabar.experiments.result import Bench
from khabar.experiments.study import Study
from khabar.experiments.trials import Run, Trial, rank_trials, results_table, runs_table
from khabar.metrics.agreement import adjusted_rand
from khabar.progress import log


def check_methods(grid: Grid) -> None:
    """Build every embedder and clusterer that the grid names, so that a mistake in a spec stops the bench at once."""
    points = [point for sweep in grid.sweeps() for point in sweep.points()]
    for spec in expand_braces(grid.embedders + grid.remote) + [point.embedder for point in points]:
        embedder(spec)
    for spec in expand_braces(grid.clusterers) + [point.clusterer for point in points]:
        clusterer(spec)


class ClusteringBench:
    """Runs a study's grid, and gathers what it finds into a report.

    Attributes:
        score: The score that ranks the methods.
        by_size: The trials on the whole study and on each of its subsets, by their number of articles.
        swept: The trial at each point of the sweeps, by their number of articles.
        findings: What is shown of the vectors themselves.
    """

    def __init__(self, study: Study, cache: RunCache) -> None:
        if study.grid.topics and study.grid.topics > len(study):
            raise InputError(f"Cannot find {study.grid.topics} topics in {len(study)} articles: give --topics fewer.")
        self.study = study
        self.grid = study.grid
        self.score = "shared_silhouette" if study.truth is None else "ari"
        self.whole = Experiment(study, cache, study.grid.topics)
        self.cache = cache
        self.by_size: dict[int, list[Trial]] = {}
        self.swept: dict[int, dict[SweepPoint, Trial]] = defaultdict(dict)
        self.findings = VectorFindings()

    def run(self) -> Bench:
        """Make every run, embedder by embedder, so that only one embedder's vectors are in memory at a time."""
        sizes = sorted({len(self.study), *map(self._size, self.grid.subsets)}, reverse=True)
        # The sweeps' points for each size and embedder. The grid's own embedders come first.
        specs = expand_braces(self.grid.embedders + self.grid.remote)
        jobs: dict[tuple[int, str], list[SweepPoint]] = {job: [] for job in product(sizes, specs)}
        for sweep in self.grid.sweeps():
            for point in sweep.points():
                jobs.setdefault((self._size(sweep.size), point.embedder), []).append(point)
        experiments = {size: self._experiment(size) for size in {size for size, _ in jobs} | set(sizes)}
        self.by_size = {size: list(experiments[size].reference_trials()) for size in sizes}
        failures: dict[str, str | None] = {
            spec: f"It would send the texts to a server: give --embedder '{spec}' to run it."
            for spec in set(specs) - set(expand_braces(self.grid.embedders))
        }
        for (size, spec), points in jobs.items():
            embedding = Embedding(experiments[size], spec, failures.get(spec))
            if size in sizes and spec in specs:
                self._run_clusterers(embedding)
            if points:
                trials = embedding.trials([(point.clusterer, point.topics) for point in points], repeats=1)
                self.swept[size] |= zip(points, trials, strict=True)
            if size == len(self.study):  # an embedder that fails on the whole is not tried on a part
                failures[spec] = embedding.failure
        return self._report()

    def _size(self, part: float | None) -> int:
        """Count the articles in a part of the study, which is a share, a count, or None for all."""
        part = part or len(self.study)
        count = max(FEWEST_ARTICLES, round(part * len(self.study))) if part < 1 else int(part)
        return min(count, len(self.study))

    def _experiment(self, size: int) -> Experiment:
        if size == len(self.study):
            return self.whole
        return Experiment(self.study.sample(size), self.cache, self.whole.count)

    def _run_clusterers(self, embedding: Embedding) -> None:
        """Run every clusterer on these vectors. If they are the whole study's, make the grid's extras too."""
        trials = embedding.trials([(spec, None) for spec in expand_braces(self.grid.clusterers)])
        self.by_size[len(embedding.study)] += trials
        if embedding.study is not self.study:
            return
        for trial in trials:
            if trial.reason and not embedding.failure:
                log.warning(f"Skipped {trial.method}: {trial.reason}")
        if ranking := rank_trials(trials, self.score):
            self.findings.add(embedding, ranking[0])

    def _report(self) -> Bench:
        trials = self.by_size[len(self.study)]
        ranking = rank_trials(trials, self.score)
        skipped = [trial for trial in trials if not trial.runs]
        if len(ranking) < 2:
            raise ModelError(f"No method could run. {skipped[0].reason}")
        listed = self._all_trials()
        scores = [*(() if self.study.truth is None else EXTERNAL_SCORES), *INTERNAL_SCORES]
        scores = [name + suffix for name in scores for suffix in ("", "_kept")]
        results = results_table(listed, [self.score, "noise", "clusters", *scores, "shared_silhouette", "coherence"])
        rescorers = [list(map(self._rescorer, trial.runs)) for trial in ranking]
        scored_articles = ranking[0].runs[0]["fits" if self.study.truth is None else "labels"]
        pairs = bootstrap_pairs(ranking, self.score, rescorers, len(scored_articles))
        how_runs_differ = "Runs differ only in their seed, not in their articles"
        sections = [
            ranking_section(results, ranking, self.score, self.grid.charts),
            significance_section(ranking, self.score, pairs, runs_table(listed), how_runs_differ),
            pairing_section([trial for trial in trials if trial.settings and trial.runs], self.score, self.grid.charts),
            size_section(self.by_size, ranking, [self.score, *self.grid.charts]),
            *self._optional_sections([trial for trial in ranking if trial.settings]),
            skipped_section(skipped + self.findings.skipped),
        ]
        answer = [*plain_answer(ranking, self.score, pairs), self._describe_scope(ranking, skipped)]
        record = self.study.record | {"topics": self.whole.count, "embedders": self.findings.facts}
        assignments = self.study.ids.with_columns(pl.Series(trial.method, trial.labels) for trial in ranking)
        exports = self.findings.exports | {"assignments.csv": partial(write_table, assignments)}
        return Bench(self.grid.title, answer, results, sections, record, exports)

    def _all_trials(self) -> list[Trial]:
        """List the trials of every size, each size's best first and its skipped ones last."""
        listed = []
        for size, trials in self.by_size.items():
            suffix = "" if size == len(self.study) else f" on {size:,}"
            for trial in rank_trials(trials, self.score) + [trial for trial in trials if not trial.runs]:
                settings = trial.settings | {"articles": size}
                listed.append(replace(trial, method=trial.method + suffix, settings=settings))
        return listed

    def _rescorer(self, run: Run) -> Rescorer:
        if (truth := self.study.truth) is None:
            return weighted_mean(run["fits"], np.ones(len(run["fits"])))
        labels = np.array(run["labels"]) + 1
        return lambda rows: adjusted_rand(truth[rows], labels[rows])

    def _optional_sections(self, pairings: list[Trial]) -> Iterator[Section]:
        """Show the sweeps and the extras that the grid asks for."""
        for number, sweep in enumerate(self.grid.sweeps(), 1):
            size = self._size(sweep.size)
            yield sweep_section(f"sweep_{number}", sweep, self.swept[size], size)
        if self.findings.ceilings:
            table = Table("ceiling", "Five-fold cross-validation", pl.DataFrame(self.findings.ceilings), folded=False)
            yield Section("Ceiling", "These classifiers learn from the labels, so they are not ranked.", [table])
        note = "A map shows which articles are near each other, and not how far."
        yield Section("The vectors", note, self.findings.charts)
        if "contingency" in self.grid.extras and self.study.truth is not None:
            yield contingency_section(self.study, self.study.truth, pairings)
        if "errors" in self.grid.extras:
            yield error_section(self.study, pairings)

    def _describe_scope(self, ranking: list[Trial], skipped: list[Trial]) -> str:
        count = len(self.study.categories)
        categories = f"{count:,} categories" if count else "no categories, so this is only a guide"
        not_run = f", and {len(skipped)} could not (see Skipped in the report)" if skipped else ""
        noise = f" The winner left {share:.0%} as noise." if (share := ranking[0].mean("noise")) else ""
        return f"{len(ranking)} methods ran on {len(self.study):,} articles with {categories}{not_run}.{noise}"
