"""What is shown of an embedder's vectors themselves: training curves, a map, matrices and a supervised ceiling."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import LinearSVC

from khabar.cluster.base import for_scikit_learn
from khabar.cluster.bertopic import umap
from khabar.cluster.centroids import MatrixKMeans
from khabar.cluster.pairs import Measure, pair_matrix
from khabar.cluster.registry import clusterer
from khabar.corpus.output.matrix import write_matrix
from khabar.errors import InputError
from khabar.experiments.clustering.experiment import Embedding
from khabar.experiments.clustering.scoring import largest_clusters
from khabar.experiments.grid import expand_braces
from khabar.experiments.output.charts import loss_curves, scatter
from khabar.experiments.output.sections import Chart
from khabar.experiments.trials import SKIPPING_ERRORS, Trial, skip_reason
from khabar.experiments.tuning import TUNING
from khabar.metrics.external import class_scores, external_scores
from khabar.parallel import repeatable_arithmetic, thread_map
from khabar.progress import log, task
from khabar.types import Ints

COLOURED_CLUSTERS = 11  # the palette has one more colour, for the rest
MOST_MATRIX_ROWS = 2000


class VectorFindings:
    """What is gathered from each embedder in turn, while its vectors are in memory.

    Attributes:
        facts: For each embedder, the size and fingerprint of its vectors and the seconds that they took.
        charts: The training curves and the maps.
        ceilings: A row of scores for each embedder and classifier.
        exports: For each matrix file, the function that writes it.
        skipped: The extras that could not be made, each with its reason.
    """

    def __init__(self) -> None:
        self.facts: dict[str, dict[str, Any]] = {}
        self.charts: list[Chart] = []
        self.ceilings: list[dict[str, Any]] = []
        self.exports: dict[str, Callable[[Path], None]] = {}
        self.skipped: list[Trial] = []

    def add(self, embedding: Embedding, best: Trial) -> None:
        """Make the extras that the grid asks for. `best` is the best clustering of these vectors."""
        spec = embedding.spec
        self.facts[spec] = dict(embedding.facts)
        number = len(self.facts)
        if losses := self.facts[spec].pop("losses", None):
            self.charts.append(loss_curves(f"loss_{number}", f"{spec}: mean squared error", losses))
        for extra in embedding.study.grid.extras:
            try:
                if extra == "map":
                    self.charts.append(_cluster_map(f"map_{number}", embedding, best))
                elif extra == "matrices":
                    self.exports |= _matrix_files(embedding, number)
                elif extra == "ceiling" and (truth := embedding.study.truth) is not None:
                    rows = embedding.cache.get_or_make("ceiling", partial(_ceiling, embedding, truth))
                    self.ceilings += [{"embedder": spec} | row for row in rows]
            except SKIPPING_ERRORS as error:
                self.skipped.append(Trial(f"The {extra} of {spec}", reason=skip_reason(error)))
                log.warning(f"Skipped the {extra} of {spec}: {skip_reason(error)}")


def _cluster_map(name: str, embedding: Embedding, trial: Trial) -> Chart:
    def lay_out() -> dict[str, Any]:
        space = embedding.space
        with task("Laying out the map"):
            points = umap(space.vectors[space.sample], 2, embedding.study.grid.seed, min_dist=0.1)
        return {"rows": space.sample.tolist(), "points": points.tolist()}

    layout = embedding.cache.get_or_make("map", lay_out)
    coloured = largest_clusters(trial.labels)[:COLOURED_CLUSTERS]
    members = {f"Cluster {label}": trial.labels == label for label in coloured}
    members["The rest, or noise"] = ~np.isin(trial.labels, coloured)
    groups = {f"{title}: {flags.mean():.1%}": flags[layout["rows"]] for title, flags in members.items() if flags.any()}
    caption = f"{trial.method}: UMAP, with each cluster's share"
    return Chart(name, caption, partial(scatter, points=layout["points"], groups=groups))


def _matrix_files(embedding: Embedding, number: int) -> Iterator[tuple[str, Callable[[Path], None]]]:
    """Name a CSV and an ARFF file for each matrix that a clusterer reads, each with the function that writes it."""
    ids = embedding.study.articles["id"].to_list()
    if len(ids) > MOST_MATRIX_ROWS:
        raise InputError(f"They would be huge: give --size {MOST_MATRIX_ROWS} or less, or use khabar topics --matrix.")
    vectors = embedding.space.vectors

    def write(measure: Measure, path: Path) -> None:
        write_matrix(pair_matrix(vectors, measure), ids, path)

    for method in map(clusterer, expand_braces(embedding.study.grid.clusterers)):
        if isinstance(method, MatrixKMeans):
            for suffix in ("csv", "arff"):
                yield f"matrices/{method.measure}_{number}.{suffix}", partial(write, method.measure)


def _ceiling(embedding: Embedding, truth: Ints) -> list[dict[str, Any]]:
    """Score classifiers that learn the categories from the same vectors, each on the fold that it did not see."""
    if (np.bincount(truth) >= TUNING.folds).sum() < 2:
        raise InputError(f"A ceiling needs two categories of {TUNING.folds} articles or more.")
    vectors = for_scikit_learn(embedding.space.vectors)
    seed = embedding.study.grid.seed
    classifiers = {"random forest": RandomForestClassifier(random_state=seed), "SVM": LinearSVC(random_state=seed)}

    def cross_validate(name: str) -> dict[str, Any]:
        folds = StratifiedKFold(TUNING.folds, shuffle=True, random_state=seed)
        predicted = cross_val_predict(classifiers[name], vectors, truth, cv=folds)
        scores = external_scores(truth, predicted) | class_scores(truth, predicted)
        return {"classifier": name} | {score: float(scores[score]) for score in ("accuracy", "f1", "ari", "nmi")}

    with repeatable_arithmetic(), warnings.catch_warnings(action="ignore"), task("Training the classifiers"):
        return thread_map(cross_validate, classifiers)
