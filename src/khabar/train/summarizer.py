"""Fit a classifier of sentences on a user's own summaries."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from khabar.corpus.clean.options import Names, listed
from khabar.corpus.options import ReadOptions
from khabar.corpus.read import read_corpus
from khabar.corpus.sources import input_paths
from khabar.errors import InputError
from khabar.parallel import repeatable_arithmetic
from khabar.paths import user_path
from khabar.progress import task
from khabar.summaries.features import rank_features
from khabar.summaries.model import SETTINGS, WEIGHTS, Summarizer, learner
from khabar.summaries.options import DEFAULT_LEARNER, RANKINGS
from khabar.text.crf import ModelFile
from khabar.text.tagging import CrfTagger
from khabar.train.fitting import check_writable
from khabar.train.summarizer_examples import Examples, read_examples
from khabar.types import Flags

KEPT_FEATURES, FEWEST_ARTICLES, VALIDATION_SHARE = 11, 5, 0.2


@dataclass(frozen=True)
class TrainedSummarizer:
    """The `scores` are per sentence, on the `held_out` articles, which also chose the `settings`."""

    model: Summarizer
    trained_on: int
    held_out: int
    settings: dict[str, Any]
    scores: dict[str, float]
    losses: list[tuple[float, float]]  # in training and validation, for each epoch of a method that has epochs
    rankings: pl.DataFrame


def train_summarizer(
    source: Any,
    out: str | PathLike[str],
    *,
    reference_column: Names = "summary",
    group_by: str | None = None,
    method: str = DEFAULT_LEARNER,
    ranking: str | None = None,
    tagger: str | Path | None = None,
    seed: int = 0,
    **options: Any,
) -> TrainedSummarizer:
    """Learn from anything that `summarize` takes, and save the model in the folder `out`."""
    folder, columns = user_path(out), listed(reference_column) or ["summary"]
    _check(method, ranking, seed)
    inputs = input_paths(source)
    for name in (SETTINGS, WEIGHTS):
        check_writable(folder / name, *inputs)
    crf = None if tagger is None else CrfTagger(ModelFile.find(tagger, "tagger").read()[0])
    corpus = read_corpus(source, replace(ReadOptions(**options), needs_dates=False))
    with task("Training"):
        result = fit_summarizer(read_examples(corpus, columns, group_by, crf), method, ranking, seed)
    result.model.save(folder, settings=result.settings, held_out=result.scores, losses=result.losses)
    return result


def fit_summarizer(
    examples: Examples, method: str, ranking: str | None = None, seed: int = 0, among: Flags | None = None
) -> TrainedSummarizer:
    """Learn from the sentences flagged in `among`, or from all. A `ranking` keeps its 11 best features."""
    _check(method, ranking, seed)
    groups, labels, features = examples.sentences.groups, examples.labels, examples.features
    among = np.ones(len(groups), bool) if among is None else among
    articles = np.random.default_rng(seed).permutation(np.unique(groups[among]))
    if len(articles) < FEWEST_ARTICLES:
        raise InputError(f"Too few articles have a summary ({len(articles)}): give at least {FEWEST_ARTICLES}.")
    held_out = round(VALIDATION_SHARE * len(articles))
    validates, trains = np.isin(groups, articles[:held_out]), np.isin(groups, articles[held_out:])
    if len(np.unique(labels[trains])) < 2:
        raise InputError("The summaries choose every sentence or none: check --text-column and --reference-column.")
    rankings = rank_features(features.filter(trains), labels[trains])
    kept = rankings.sort(ranking, descending=True, maintain_order=True).head(KEPT_FEATURES) if ranking else rankings
    values = features.select(kept["feature"].to_list()).filter(trains).to_numpy()
    scales = {"mean": values.mean(axis=0), "deviation": np.where(np.ptp(values, axis=0), values.std(axis=0), 1)}
    if examples.tagger:
        scales["tagger"] = np.frombuffer(examples.tagger.crf.weights, np.uint8)
    model = Summarizer(method, kept["feature"].to_list(), scales)
    rows = model.rows(features, groups, labels)
    with repeatable_arithmetic():
        fit = learner(method).fit(method, rows.take(trains), rows.take(validates), seed)
    scores = sentence_measures(labels[validates], learner(method).predict(fit.weights, rows.take(validates)) > 0.5)
    model = replace(model, weights=scales | fit.weights)
    return TrainedSummarizer(model, len(articles) - held_out, held_out, fit.settings, scores, fit.losses, rankings)


def sentence_measures(labels: Flags, guesses: Flags) -> dict[str, float]:
    """Precision, recall and F, each weighted by the size of the classes, and accuracy."""
    from sklearn.metrics import precision_recall_fscore_support

    weighted = precision_recall_fscore_support(labels, guesses, average="weighted", zero_division=0)[:3]
    return dict(
        zip(("precision", "recall", "f1", "accuracy"), map(float, (*weighted, np.mean(labels == guesses))), strict=True)
    )


def _check(method: str, ranking: str | None, seed: int) -> None:
    learner(method)
    if ranking not in (None, *RANKINGS):
        raise InputError(f"Unknown ranking {ranking!r}: give --ranking {', '.join(RANKINGS)}, or leave it out.")
    if not 0 <= seed < 2**32:
        raise InputError(f"Cannot use the seed {seed}: give --seed from 0 to {2**32 - 1}.")
