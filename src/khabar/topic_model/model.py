"""A fitted topic model, and the one step that assigns an article to its topic."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from khabar.analysis.documents import Analyser, Documents
from khabar.corpus.sample import format_1_keys
from khabar.topic_model.classifier import Classifier
from khabar.topic_model.keywords import Description
from khabar.topic_model.space import Features, Space
from khabar.topic_model.subtopics import Subtopics

PINNED_LEAD = 0.001  # enough to make a pinned topic the largest share


@dataclass(frozen=True)
class Model:
    """All that is needed to give any article its topic and subtopic.

    Attributes:
        analyser: The boilerplate and languages of the corpus that it was fitted on.
        space: Turns articles into features.
        classifier: Scores features by topic.
        descriptions: Each topic's name and keywords.
        subtopics: The finer levels.
        pinned: For a text's `key`, the `pinned` topic that the classifier may not overrule. -1 is noise.
        settings: The options that would fit it again.
        typical_keys: For each topic, the keys of the articles that best show it. They are not saved.
    """

    analyser: Analyser
    space: Space
    classifier: Classifier
    descriptions: list[Description]
    subtopics: Subtopics
    pinned: pl.DataFrame | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    typical_keys: list[list[int]] = field(default_factory=list)

    def assign(self, documents: Documents, features: Features | None = None) -> pl.DataFrame:
        """Assign each article, whichever others come with it.

        Args:
            documents: Articles with a `key`.
            features: Theirs in the model's space, if those have been made.

        Returns:
            The `key`, `topic`, `subtopic`, `language` and `shares` of each. Noise and unknown words get nulls.
        """
        documents = documents.with_analyser(self.analyser)
        features = self.space.transform(documents) if features is None else features
        scores = self.classifier.scores(features)
        has_topic = pl.Series(self.space.are_familiar(documents, features, len(self.descriptions)))
        if self.pinned is not None:
            pins = _pins_of(documents.articles, self.pinned)
            rows = (pins >= 0).arg_true().to_numpy()
            scores[rows, pins.gather(rows).to_numpy()] = scores[rows].max(axis=1) + PINNED_LEAD
            has_topic = (pins >= 0).fill_null(has_topic)
        topics = scores.argmax(axis=1)
        return documents.articles.select(
            "key",
            topic=pl.when(has_topic).then(pl.Series(topics)),
            subtopic=pl.when(has_topic).then(pl.Series(self.subtopics.assign(features, topics))),
            language=pl.Series(documents.languages),
            shares=pl.when(has_topic).then(pl.Series(self.classifier.shares(scores))),
        )


def _pins_of(articles: pl.DataFrame, pinned: pl.DataFrame) -> pl.Series:
    """Look up each article's pinned topic. A model that began in format 1 keeps that format's keys."""

    def look_up(keys: pl.Series) -> pl.Series:
        return keys.to_frame().join(pinned, on="key", how="left", maintain_order="left")["pinned"]

    pins = look_up(articles["key"])
    return pins.fill_null(look_up(format_1_keys(articles))) if pins.has_nulls() else pins
