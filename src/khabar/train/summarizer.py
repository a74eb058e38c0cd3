"""Fit a classifier of sentences on a user's own summaries."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import polars as pl

from khabar.corpus.clean.options import Names, listed
from khabar.corpus.options import ReadOptions
from khabar.corpus.read import read_corpus
from khabar.corpus.readers.sources import input_paths
from khabar.errors import InputError
from khabar.keywords import ReadKeywords, spell_out_keywords
from khabar.parallel import repeatable_arithmetic
from khabar.paths import AnyPath, user_path
from khabar.progress import task
from khabar.summaries.features import rank_features
from khabar.summaries.model import SETTINGS, WEIGHTS, Summarizer, learner
from khabar.summaries.options import DEFAULT_LEARNER, RANKINGS
from khabar.text.crf import ModelFile
from khabar.text.tagging import CrfTagger
from khabar.train.crf import check_writable
from khabar.train.summarizer_examples import Examples, read_examples
from khabar.train.tuning import TUNING
from khabar.types import Flags

FEWEST_ARTICLES = 5


@dataclass(frozen=True)
class TrainedSummarizer:
    """A summariser that has been trained, with what the training found.

    Attributes:
        model: The classifier of sentences.
        trained_on: How many articles it learnt from.
        held_out: How many articles were kept from it. They chose the `settings`, and gave the `scores`.
        settings: The settings that the method chose for itself, by name.
        scores: The `precision`, `recall`, `f1` and `accuracy` of its choice of sentences in the held-out articles.
        losses: The loss in training and in validation after each epoch, if the method has epochs.
        rankings: A row for each feature of a sentence, with its worth by each of the four rankings.
    """

    model: Summarizer
    trained_on: int
    held_out: int
    settings: dict[str, Any]
    scores: dict[str, float]
    losses: list[tuple[float, float]]
    rankings: pl.DataFrame


@spell_out_keywords
def train_summarizer(
    source: Any,
    out: AnyPath,
    *,
    reference_column: Names = "summary",
    group_by: str | None = None,
    method: str = DEFAULT_LEARNER,
    ranking: str | None = None,
    tagger: str | Path | None = None,
    seed: int = 0,
    **reading: Unpack[ReadKeywords],
) -> TrainedSummarizer:
    """Train a summariser on your own summaries, and save it for `khabar.summarize`.

    Args:
        source: Five or more articles with their summaries, in any form that `summarize` takes.
        out: The folder to save the model in.
        reference_column: The column with the summaries, which may be extracts or freely written. Several columns are
            several raters, and a sentence then needs two votes. Where each row is one sentence, a rater's column may
            hold 1 or 0 for it.
        group_by: A column whose equal values join rows into one article, with one summary.
        method: The classifier: logistic, svm, naive-bayes, random-forest, perceptron, cnn-gru, cnn-lstm,
            cnn-gru-article or cnn-lstm-article.
        ranking: How to choose the 11 best of a sentence's 15 features: information-gain, gain-ratio,
            symmetrical-uncertainty or correlation. Without it, all are used.
        tagger: A tagger from `train_tagger`, or its folder, to use in place of the built-in rules.
        seed: The seed for holding articles out and for the training.

    Returns:
        The model, with its settings and its scores on the held-out articles.
    """
    _check(method, ranking, seed)
    folder = user_path(out)
    for name in (SETTINGS, WEIGHTS):
        check_writable(folder / name, *input_paths(source))
    crf = None if tagger is None else CrfTagger(ModelFile.find(tagger, "tagger").read()[0])
    corpus = read_corpus(source, ReadOptions(**reading, needs_dates=False))
    with task("Training"):
        examples = read_examples(corpus, listed(reference_column) or ["summary"], group_by, crf)
        result = fit_summarizer(examples, method, ranking, seed)
    result.model.save(folder, settings=result.settings, held_out=result.scores, losses=result.losses)
    return result


def fit_summarizer(
    examples: Examples, method: str, ranking: str | None = None, seed: int = 0, among: Flags | None = None
) -> TrainedSummarizer:
    """Fit a classifier of sentences, with a fifth of the articles held out to choose its settings.

    Args:
        examples: The labelled sentences.
        method: The name of the classifier.
        ranking: The name of the ranking that chooses the features. Without it, all are used.
        seed: The seed for holding articles out and for the training.
        among: A flag for each sentence that may be used. Without it, all may.

    Returns:
        The model, which is not yet saved, with its scores on the held-out articles.
    """
    groups = examples.sentences.groups
    labels = examples.labels
    articles = np.random.default_rng(seed).permutation(np.unique(groups if among is None else groups[among]))
    if len(articles) < FEWEST_ARTICLES:
        raise InputError(f"Too few articles have a summary ({len(articles)}): give at least {FEWEST_ARTICLES}.")
    held_out = round(TUNING.validation_share * len(articles))
    is_held_out = np.isin(groups, articles[:held_out])
    is_training = np.isin(groups, articles[held_out:])
    if len(np.unique(labels[is_training])) < 2:
        raise InputError("The summaries choose every sentence or none: check --text-column and --reference-column.")
    rankings = rank_features(examples.features.filter(is_training), labels[is_training])
    kept = rankings.sort(ranking, descending=True, maintain_order=True)[: TUNING.kept_features] if ranking else rankings
    values = examples.features.select(kept["feature"].to_list()).filter(is_training).to_numpy()
    scales = {"mean": values.mean(axis=0), "deviation": np.where(np.ptp(values, axis=0), values.std(axis=0), 1)}
    if examples.tagger:
        scales["tagger"] = np.frombuffer(examples.tagger.crf.weights, np.uint8)
    model = Summarizer(method, kept["feature"].to_list(), scales)
    rows = model.rows(examples.features, groups, labels)
    with repeatable_arithmetic():
        fit = learner(method).fit(method, rows.take(is_training), rows.take(is_held_out), seed)
    scores = sentence_measures(labels[is_held_out], learner(method).predict(fit.weights, rows.take(is_held_out)) > 0.5)
    model = replace(model, weights=scales | fit.weights)
    return TrainedSummarizer(model, len(articles) - held_out, held_out, fit.settings, scores, fit.losses, rankings)


def sentence_measures(labels: Flags, guesses: Flags) -> dict[str, float]:
    """Measure precision, recall and F, each weighted by the size of the classes, and accuracy."""
    from sklearn.metrics import precision_recall_fscore_support

    precision, recall, f1, _ = precision_recall_fscore_support(labels, guesses, average="weighted", zero_division=0)
    measures = {"precision": precision, "recall": recall, "f1": f1, "accuracy": np.mean(labels == guesses)}
    return {name: float(value) for name, value in measures.items()}


def _check(method: str, ranking: str | None, seed: int) -> None:
    learner(method)
    if ranking not in (None, *RANKINGS):
        raise InputError(f"Unknown ranking {ranking!r}: give --ranking {', '.join(RANKINGS)}, or leave it out.")
    if not 0 <= seed < 2**32:
        raise InputError(f"Cannot use the seed {seed}: give --seed from 0 to {2**32 - 1}.")
