"""What is measured of an embedder's vectors themselves: a map, a supervised ceiling, training curves and matrices."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from khabar.cluster.base import for_scikit_learn
from khabar.cluster.bertopic import umap
from khabar.cluster.matrix import MatrixKMeans
from khabar.cluster.pairs import Measure, pair_matrix
from khabar.cluster.registry import clusterer
from khabar.corpus.output.matrix import write_matrix
from khabar.errors import InputError
from khabar.experiments.embedding import Embedding
from khabar.experiments.figures import curves, scatter
from khabar.experiments.judge import largest_clusters
from khabar.experiments.outcome import Outcome
from khabar.experiments.parts import Chart, chart
from khabar.metrics.external import class_scores, external_scores
from khabar.parallel import repeatable_arithmetic, thread_map
from khabar.progress import task
from khabar.types import Ints

FOLDS = 5
COLOURED = 11
MATRIX_ROWS = 2000


def cluster_map(embedding: Embedding, outcome: Outcome, name: str) -> Chart:
    def lay_out() -> dict[str, Any]:
        space = embedding.space
        with task("Laying out the map"):
            points = umap(space.values[space.sample], 2, embedding.runner.seeds[0], min_dist=0.1)
        return {"rows": space.sample.tolist(), "points": points.tolist()}

    layout, labels = embedding.store.kept("map", lay_out), np.array(outcome.runs[0]["labels"])
    coloured = largest_clusters(labels)[:COLOURED]
    groups = {f"Cluster {it}": labels == it for it in coloured} | {"The rest, or noise": ~np.isin(labels, coloured)}
    shares = {f"{title}: {rows.mean():.1%}": rows[layout["rows"]] for title, rows in groups.items() if rows.any()}
    caption = f"{outcome.method}: UMAP, with each cluster's share"
    return chart(name, caption, scatter, points=layout["points"], groups=shares)


def loss_curves(losses: dict[str, list[float]], caption: str, name: str) -> Chart:
    lines = {part: (range(1, len(curve) + 1), curve) for part, curve in losses.items()}
    return chart(name, caption, curves, panels={"Loss": lines}, axis="Epoch", stars={})


def matrix_files(embedding: Embedding, clusterers: Sequence[str], number: int) -> dict[str, Callable[[Path], None]]:
    """How to write each matrix that a clusterer reads, as CSV and as ARFF."""
    ids = embedding.runner.study.articles["id"].to_list()
    if len(ids) > MATRIX_ROWS:
        raise InputError(f"They would be huge: give --size {MATRIX_ROWS} or less, or use khabar topics --matrix.")
    values = embedding.space.values
    measures = [method.measure for method in map(clusterer, clusterers) if isinstance(method, MatrixKMeans)]
    return {
        f"matrices/{measure}_{number}.{kind}": partial(_write_matrix, values, measure, ids)
        for measure in measures
        for kind in ("csv", "arff")
    }


def _write_matrix(values: Any, measure: Measure, ids: list[str], path: Path) -> None:
    write_matrix(pair_matrix(values, measure), ids, path)


def ceiling(embedding: Embedding, truth: Ints) -> pl.DataFrame:
    """What classifiers that learn from the categories reach on the same vectors, on the fold that each did not see."""
    rows = embedding.store.kept("ceiling", lambda: _cross_validated(embedding, truth))
    return pl.DataFrame(rows).select(pl.lit(embedding.spec).alias("embedder"), pl.all())


def _cross_validated(embedding: Embedding, truth: Ints) -> list[dict[str, Any]]:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.model_selection import StratifiedKFold, cross_val_predict
    from sklearn.svm import LinearSVC

    if np.sort(np.bincount(truth))[-2:].min() < FOLDS:
        raise InputError(f"A ceiling needs two categories of {FOLDS} articles or more.")
    values, seed = for_scikit_learn(embedding.space.values), embedding.runner.seeds[0]
    learners = {"random forest": RandomForestClassifier(random_state=seed), "SVM": LinearSVC(random_state=seed)}

    def score(name: str) -> dict[str, Any]:
        folds = StratifiedKFold(FOLDS, shuffle=True, random_state=seed)
        guessed = cross_val_predict(learners[name], values, truth, cv=folds)
        scores = external_scores(truth, guessed) | class_scores(truth, guessed)
        return {"classifier": name} | {key: float(scores[key]) for key in ("accuracy", "f1", "ari", "nmi")}

    with repeatable_arithmetic(), warnings.catch_warnings(action="ignore"), task("Training the classifiers"):
        return thread_map(score, learners)
