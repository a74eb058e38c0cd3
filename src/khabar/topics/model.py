"""The default topic method: find topics on a sample, then place every article by itself."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from khabar import progress
from khabar.cluster.consensus import consensus
from khabar.cluster.count import choose_count
from khabar.errors import InputError
from khabar.text.analysis import Analyser, Texts
from khabar.topics.classifier import Classifier
from khabar.topics.examples import typical_rows
from khabar.topics.keywords import Describer, Description
from khabar.topics.options import TopicOptions
from khabar.topics.sample import thin_copies
from khabar.topics.space import Features, Space
from khabar.topics.views import build_views
from khabar.types import Ints


@dataclass(frozen=True)
class Model:
    analyser: Analyser
    space: Space
    classifier: Classifier
    descriptions: list[Description]

    def assign(self, articles: pl.DataFrame) -> pl.DataFrame:
        """Key, topic and language for each article, whichever others come with it."""
        texts = self.analyser.analyse(articles)
        return self.placements(texts, self.space.transform(texts))

    def placements(self, texts: Texts, features: Features) -> pl.DataFrame:
        topics = self.classifier.scores(features).argmax(axis=1)
        return texts.articles.select("key", topic=pl.Series(topics), language=pl.Series(texts.languages))


@dataclass(frozen=True)
class Fit:
    model: Model
    placed: pl.DataFrame  # what `assign` would give the articles that the topics were found on
    typical_keys: list[list[int]]


def fit_model(sample: pl.DataFrame, options: TopicOptions) -> Fit:
    if options.topics and options.topics > len(sample):
        raise InputError(
            f"Cannot find {options.topics} topics in {len(sample)} different article{'s' * (len(sample) > 1)}: "
            f"give --topics {len(sample)} or fewer, or leave it out."
        )
    with progress.task("Reading the words"):
        texts = thin_copies(Analyser.fit(sample), fewest=options.topics or 1)
    space, features = Space.fit(texts, options)
    with progress.task("Finding topics"):
        classifier = Classifier.fit(features, _group(features, options.topics)).largest_first(features)
    labels = classifier.scores(features).argmax(axis=1)
    if options.topics and labels.max() + 1 < options.topics:
        raise InputError(
            f"These articles are too alike for {options.topics} topics: "
            f"give --topics {labels.max() + 1} or fewer, or leave it out."
        )
    with progress.task("Naming topics"):
        model = Model(texts.analyser, space, classifier, Describer.of(texts).describe(labels))
        typical = [texts.articles["key"].gather(rows).to_list() for rows in typical_rows(texts, features, labels)]
    return Fit(model, model.placements(texts, features).unique("key"), typical)


def _group(features: Features, count: int | None) -> Ints:
    size = features.words.shape[0]
    if size == 1 or count == 1:
        return np.zeros(size, int)
    views = build_views(features, count)
    return consensus(views, count or choose_count(views))
