"""A fitted topic model, and the one step that places an article in it."""

from dataclasses import dataclass

import polars as pl

from khabar.text.analysis import Analyser, Texts
from khabar.topics.classifier import Classifier
from khabar.topics.keywords import Description
from khabar.topics.space import Features, Space
from khabar.topics.subtopics import Subtopics


@dataclass(frozen=True)
class Model:
    analyser: Analyser
    space: Space
    classifier: Classifier
    descriptions: list[Description]
    subtopics: Subtopics

    def assign(self, articles: pl.DataFrame) -> pl.DataFrame:
        """Key, topic, subtopic, language and shares for each article, whichever others come with it."""
        texts = self.analyser.analyse(articles)
        return self.placements(texts, self.space.transform(texts))

    def placements(self, texts: Texts, features: Features) -> pl.DataFrame:
        scores = self.classifier.scores(features)
        topics = scores.argmax(axis=1)
        return texts.articles.select(
            "key",
            topic=pl.Series(topics),
            subtopic=pl.Series(self.subtopics.assign(features, topics)),
            language=pl.Series(texts.languages),
            shares=pl.Series(self.classifier.shares(scores)),
        )
