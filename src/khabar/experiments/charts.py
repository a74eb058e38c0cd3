"""The clustering scores, as a table and as the papers' figures."""

from collections.abc import Sequence

import polars as pl

from khabar.experiments.figures import bars, heat_map
from khabar.experiments.grid import OWN_SPACE_SCORES
from khabar.experiments.outcome import Outcome
from khabar.experiments.parts import LOW_IS_GOOD, Chart, Section, Table, chart, heading, score_bars

MOST_SERIES, MOST_BARS = 6, 30
NMI = " NMI divides by the arithmetic mean of the two entropies."


def ranking_section(results: pl.DataFrame, order: Sequence[Outcome], score: str, charts: Sequence[str]) -> Section:
    wanted = ["method", score, f"{score}_sd", f"{score}_kept", "noise", "clusters", *charts, "coherence", "chose"]
    shown = [name for name in dict.fromkeys(wanted) if name in results.columns]
    rows = results.filter(pl.col("method").is_in([outcome.method for outcome in order])).select(shown)
    note = (
        "Methods are ranked by ARI over all articles, where 0 is chance and 1 is the categories exactly. Noise is the "
        "share that a method left out; it counts as one more group. A kept score ignores those articles, and so "
        "flatters a method that keeps only the easy ones. Methods that need a count are told how many categories "
        "there are, unless the grid sets one; none sees more of the labels."
        if score == "ari"
        else "With no categories, methods are ranked by their silhouette in one shared space of words, where noise "
        "counts as 0. It leans toward methods that count words: read the clusters before you trust it."
    )
    best = [*order[:MOST_BARS], *(outcome for outcome in order[MOST_BARS:] if not outcome.settings.get("embedder"))]
    figure = score_bars("ranking", "The mean of the runs, with their standard deviation", best, [score])
    return Section("Ranking", note, [figure, Table("ranking", "Every method; results.csv has every score", rows)])


def score_section(pairings: Sequence[Outcome], scores: Sequence[str]) -> Section:
    embedders, clusterers = (
        list(dict.fromkeys(it.settings[key] for it in pairings)) for key in ("embedder", "clusterer")
    )
    by_pair = {(it.settings["embedder"], it.settings["clusterer"]): it for it in pairings}
    parts: list[Table | Chart] = []
    for score in (score for score in scores if any(it.each(score) for it in pairings)):
        grid = {name: [by_pair.get((spec, name), Outcome("")) for spec in embedders] for name in clusterers}
        cells = [[it.mean(score) for it in row] for row in grid.values()]
        caption = f"{heading(score)}: {'lower' if score in LOW_IS_GOOD else 'higher'} is better"
        if min(len(embedders), len(clusterers)) == 1:
            parts.append(score_bars(f"bars_{score}", caption, pairings, [score]))
            continue
        best = sorted(
            grid, key=lambda name: -max(it.mean("ari") or it.mean("shared_silhouette") or 0 for it in grid[name])
        )
        series = {
            name: (means, [it.deviation(score) for it in grid[name]])
            for name, means in zip(grid, cells, strict=True)
            if name in best[:MOST_SERIES]
        }
        which = f", for the {MOST_SERIES} best clusterers" * (len(grid) > MOST_SERIES)
        parts.append(chart(f"bars_{score}", caption + which, bars, names=embedders, series=series, axis=heading(score)))
        drawn = {"rows": clusterers, "columns": embedders, "cells": cells, "low_is_good": score in LOW_IS_GOOD}
        parts.append(chart(f"heat_{score}", caption, heat_map, **drawn, axis=heading(score)))
    own = [heading(score) for score in scores if score in OWN_SPACE_SCORES]
    note = f" Measured in each embedder's own space, and so unfair between embedders: {', '.join(own)}." * bool(own)
    return Section("Embedders by clusterers", f"Each score is over all articles.{NMI * ('nmi' in scores)}{note}", parts)


def size_section(by_size: dict[int, list[Outcome]], order: Sequence[Outcome], scores: Sequence[str]) -> Section:
    names, parts = [outcome.method for outcome in order[:MOST_BARS]], []
    for score in (score for score in scores if len(by_size) > 1 and order[0].each(score)):
        series = {}
        for size, outcomes in sorted(by_size.items()):
            row = [next((it for it in outcomes if it.method == name), Outcome(name)) for name in names]
            series[f"{size:,} articles"] = [it.mean(score) for it in row], [it.deviation(score) for it in row]
        parts.append(chart(f"sizes_{score}", heading(score), bars, names=names, series=series, axis=heading(score)))
    return Section("Corpus sizes", "Each subset keeps the categories' shares, and lies within the larger ones.", parts)
