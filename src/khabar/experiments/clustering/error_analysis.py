"""Where the three best pairings and the weakest go wrong, and what their clusters hold."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import polars as pl

from khabar.cluster.bertopic import class_keywords
from khabar.experiments.clustering.scoring import largest_clusters
from khabar.experiments.output.charts import heat_map
from khabar.experiments.output.sections import SAMPLED_MISTAKES, Chart, Section, Table
from khabar.experiments.study import Study
from khabar.experiments.trials import Trial, best_and_weakest
from khabar.metrics.external import contingency, matched_categories
from khabar.types import Ints

CONFUSED_PAIRS = 10
MOST_CHARTED_CATEGORIES = 30
HEADLINE_LETTERS = 140


def error_section(study: Study, pairings: Sequence[Trial]) -> Section:
    """Look inside the clusters of the best and the weakest `pairings` of an embedder with a clusterer."""
    parts: list[Table | Chart] = []
    for rank, trial in best_and_weakest(pairings).items():
        if study.truth is not None:
            parts += _contingency_chart(f"errors_{rank}", study, study.truth, trial)
            parts += _mistake_tables(study, study.truth, trial, rank)
        parts += _cluster_tables(study, trial, rank)
    note = "The three best pairings and the weakest, each in its first run."
    if study.truth is not None:
        note += " An article is misplaced if it is noise, or if its cluster is not the one matched to its category."
    return Section("Inside the clusters", note, parts)


def contingency_section(study: Study, truth: Ints, pairings: Sequence[Trial]) -> Section:
    """Count each category's articles in each cluster, and chart the two best unless `error_section` does."""
    cells = [
        (trial.method, study.categories[category], int(column) - 1, int(size))
        for trial in pairings
        for (category, column), size in np.ndenumerate(contingency(truth, trial.labels + 1))
        if size
    ]
    parts: list[Table | Chart] = []
    if "errors" not in study.grid.extras:
        for rank, trial in enumerate(pairings[:2], 1):
            parts += _contingency_chart(f"contingency_{rank}", study, truth, trial)
    rows = pl.DataFrame(cells, ["method", "category", "cluster", "articles"], orient="row")
    parts.append(Table("contingency", "Every method's table; cluster -1 is noise", rows))
    return Section("Contingency tables", "Categories by clusters, in each method's first run.", parts)


def _contingency_chart(name: str, study: Study, truth: Ints, trial: Trial) -> Iterator[Chart]:
    """Chart the categories by the largest clusters, unless the categories are too many to read."""
    if len(study.categories) > MOST_CHARTED_CATEGORIES:
        return
    noise, *clusters = contingency(truth, trial.labels + 1).T
    by_category = sorted(largest_clusters(trial.labels), key=lambda label: clusters[label].argmax())
    columns = {str(label): clusters[label] for label in by_category}
    columns |= {"rest": sum(clusters) - sum(columns.values()), "noise": noise}
    columns = {title: counts for title, counts in columns.items() if np.any(counts)}
    draw = partial(heat_map, rows=study.categories, columns=columns, axis="Articles in each cluster")
    yield Chart(name, f"{trial.method}: categories by clusters", draw)


def _mistake_tables(study: Study, truth: Ints, trial: Trial, rank: int) -> Iterator[Table]:
    """List the pairs of categories that are confused most, and a sample of the misplaced articles."""
    names = np.array([*study.categories, "(no category)"])
    matched = matched_categories(truth, trial.labels)
    # Where clusters are many, most have no match, yet each still stands for its commonest category.
    commonest = np.append(contingency(truth, trial.labels).argmax(axis=0), -1)
    taken_for = np.where(matched >= 0, matched, commonest[trial.labels])
    first, second = np.sort([truth, taken_for], axis=0)[:, (taken_for >= 0) & (taken_for != truth)]
    pairs = pl.DataFrame({"category": names[first], "confused_with": names[second]})
    confused = pairs.group_by(pl.all()).len("articles").sort(-pl.col("articles").cast(int), *pairs.columns)
    yield Table(f"confused_{rank}", f"{trial.method}: the most confused pairs", confused.head(CONFUSED_PAIRS))

    wrong = np.flatnonzero(matched != truth)
    sample = np.random.RandomState(study.grid.seed).permutation(wrong)[:SAMPLED_MISTAKES]
    placed_in = pl.Series("placed_in", np.where(trial.labels < 0, "(noise)", names[matched])[sample], pl.String)
    misplaced = _headlines(study, sample).insert_column(2, placed_in)
    yield Table(f"misplaced_{rank}", f"{trial.method}: {len(sample)} of {len(wrong):,} misplaced", misplaced)


def _cluster_tables(study: Study, trial: Trial, rank: int) -> Iterator[Table]:
    """List the largest clusters' keywords, and their typical articles."""
    keywords = class_keywords(study.texts, trial.labels)
    shown = largest_clusters(trial.labels)
    rows = [(label, (trial.labels == label).sum(), " ".join(word for word, _ in keywords[label])) for label in shown]
    table = pl.DataFrame(rows, {"cluster": pl.Int64, "articles": pl.Int64, "keywords": pl.String}, orient="row")
    yield Table(f"keywords_{rank}", f"{trial.method}: keywords by class-based TF-IDF", table)

    typical = np.array([row for members in trial.runs[0]["typical"] for row in members], int)
    table = _headlines(study, typical).insert_column(0, pl.Series("cluster", trial.labels[typical]))
    yield Table(f"typical_{rank}", f"{trial.method}: the articles nearest each cluster's centre", table)


def _headlines(study: Study, rows: Ints) -> pl.DataFrame:
    headline = pl.when(pl.col("title") != "").then("title").otherwise("text").str.head(HEADLINE_LETTERS)
    return study.ids[rows].hstack(study.articles[rows].select(headline=headline))
