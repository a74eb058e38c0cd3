"""Where the three best pairings and the weakest go wrong, and what their clusters hold."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from khabar.cluster.bertopic import class_keywords
from khabar.experiments.figures import heat_map
from khabar.experiments.judge import largest_clusters
from khabar.experiments.outcome import Outcome
from khabar.experiments.parts import Chart, Section, Table, chart
from khabar.experiments.study import Study
from khabar.metrics.external import contingency, matched_categories
from khabar.types import Ints

BEST, MISPLACED, CONFUSED = 3, 50, 10
MOST_DRAWN = 30
OPENING = 140


def error_analysis(study: Study, pairings: Sequence[Outcome], seed: int) -> Section:
    parts: list[Table | Chart] = []
    for rank, outcome in enumerate(pairings, 1):
        if rank <= BEST or rank == len(pairings):
            if study.truth is not None:
                parts += _mistakes(study, study.truth, outcome, rank, seed)
            parts += [_keywords(study, outcome, rank), _typical(study, outcome, rank)]
    note = "The three best pairings and the weakest, each in its first run."
    if study.truth is not None:
        note += " An article is misplaced if it is noise, or if its cluster is not the one matched to its category."
    return Section("Inside the clusters", note, parts)


def contingencies(study: Study, outcomes: Sequence[Outcome], drawn: int) -> Section:
    if study.truth is None:
        return Section("", "", [])
    cells = [
        (outcome.method, study.categories[category], int(cluster) - 1, int(size))
        for outcome in outcomes
        for (category, cluster), size in np.ndenumerate(_with_noise(study.truth, outcome))
        if size
    ]
    rows = pl.DataFrame(cells, ["method", "category", "cluster", "articles"], orient="row")
    charts = [part for rank, it in enumerate(outcomes[:drawn], 1) for part in _drawn(study, it, f"contingency_{rank}")]
    table = Table("contingency", "Every method's table; cluster -1 is noise", rows, folded=True)
    return Section("Contingency tables", "Categories by clusters, in each method's first run.", [*charts, table])


def _with_noise(truth: Ints, outcome: Outcome) -> Ints:
    return contingency(truth, np.array(outcome.runs[0]["labels"]) + 1)


def _drawn(study: Study, outcome: Outcome, name: str) -> list[Chart]:
    if study.truth is None or len(study.categories) > MOST_DRAWN:
        return []
    table, clusters = _with_noise(study.truth, outcome), largest_clusters(np.array(outcome.runs[0]["labels"]))
    columns = {str(it): table[:, it + 1] for it in sorted(clusters, key=lambda it: table[:, it + 1].argmax())}
    columns |= {"rest": table[:, 1:].sum(axis=1) - sum(columns.values()), "noise": table[:, 0]}
    shown = {title: cells for title, cells in columns.items() if cells.any()}
    data = {"rows": study.categories, "columns": list(shown), "cells": np.array(list(shown.values())).T}
    caption = f"{outcome.method}: categories by clusters"
    return [chart(name, caption, heat_map, **data, low_is_good=False, axis="Articles in each cluster")]


def _mistakes(study: Study, truth: Ints, outcome: Outcome, rank: int, seed: int) -> list[Table | Chart]:
    labels = np.array(outcome.runs[0]["labels"])
    placed, names = matched_categories(truth, labels), np.array([*study.categories, "(no category)"])
    wrong = np.random.RandomState(seed).permutation(np.flatnonzero(placed != truth))
    drawn = wrong[:MISPLACED]
    where = pl.Series("placed_in", np.where(labels < 0, "(noise)", names[placed])[drawn], pl.String)
    misplaced = _articles(study, drawn).insert_column(2, where)
    # Where clusters are many, most have no match, yet each still stands for its commonest category.
    taken_for = np.append(contingency(truth, labels).argmax(axis=0), -1)[labels]
    taken_for = np.where(placed >= 0, placed, taken_for)
    ends = np.sort([truth, taken_for], axis=0)[:, (taken_for >= 0) & (taken_for != truth)]
    pairs = pl.DataFrame({"category": names[ends[0]], "confused_with": names[ends[1]]})
    confused = pairs.group_by(pl.all()).len("articles").sort(-pl.col("articles").cast(int), *pairs.columns)
    return [
        *_drawn(study, outcome, f"errors_{rank}"),
        Table(f"confused_{rank}", f"{outcome.method}: the most confused pairs", confused.head(CONFUSED), True),
        Table(f"misplaced_{rank}", f"{outcome.method}: {len(drawn)} of {len(wrong):,} misplaced", misplaced, True),
    ]


def _keywords(study: Study, outcome: Outcome, rank: int) -> Table:
    labels = np.array(outcome.runs[0]["labels"])
    found = class_keywords(study.texts, labels)
    rows = [(it, (labels == it).sum(), " ".join(word for word, _ in found[it])) for it in largest_clusters(labels)]
    table = pl.DataFrame(rows, {"cluster": pl.Int64, "articles": pl.Int64, "keywords": pl.String}, orient="row")
    return Table(f"keywords_{rank}", f"{outcome.method}: keywords by class-based TF-IDF", table, True)


def _typical(study: Study, outcome: Outcome, rank: int) -> Table:
    run = outcome.runs[0]
    rows = np.array([row for members in run["typical"] for row in members], int)
    table = _articles(study, rows).insert_column(0, pl.Series("cluster", np.array(run["labels"])[rows]))
    return Table(f"typical_{rank}", f"{outcome.method}: the articles nearest each cluster's centre", table, True)


def _articles(study: Study, rows: Ints) -> pl.DataFrame:
    headline = pl.when(pl.col("title") != "").then("title").otherwise("text").str.head(OPENING)
    category = {} if study.answers is None else {"category": study.answers.gather(rows)}
    return study.articles[rows].select("id", **category, headline=headline)
