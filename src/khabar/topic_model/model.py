"""A fitted topic model, and the one step that places an article in it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from khabar.analysis.documents import Analyser, Documents
from khabar.corpus.sample import format_1_keys
from khabar.topic_model.classifier import Classifier
from khabar.topic_model.familiarity import are_familiar
from khabar.topic_model.keywords import Description
from khabar.topic_model.space import Features, Space
from khabar.topic_model.subtopics import Subtopics

PINNED_LEAD = 0.001  # enough to make a pinned topic the largest share


@dataclass(frozen=True)
class Model:
    analyser: Analyser
    space: Space
    classifier: Classifier
    descriptions: list[Description]
    subtopics: Subtopics
    pinned: pl.DataFrame | None = None  # by key, the topics that the classifier may not overrule; -1 is noise
    settings: dict[str, Any] = field(default_factory=dict)  # the options that would fit it again

    def assign(self, documents: Documents) -> pl.DataFrame:
        """Key, topic, subtopic, language and shares for each article, whichever others come with it."""
        texts = documents.with_analyser(self.analyser)
        return self.assignments(texts, self.space.transform(texts))

    def assignments(self, texts: Documents, features: Features) -> pl.DataFrame:
        scores = self.classifier.scores(features)
        is_placed = pl.Series(are_familiar(texts, self.space, features, len(self.descriptions)))
        if self.pinned is not None:
            pins = _pins_of(texts.articles, self.pinned)
            rows = (pins >= 0).arg_true().to_numpy()
            scores[rows, pins.gather(rows).to_numpy()] = scores[rows].max(axis=1) + PINNED_LEAD
            is_placed = (pins >= 0).fill_null(is_placed)
        return self._table(texts, features, scores).with_columns(pl.when(is_placed).then(pl.exclude("key", "language")))

    def _table(self, texts: Documents, features: Features, scores: np.ndarray) -> pl.DataFrame:
        topics = scores.argmax(axis=1)
        return texts.articles.select(
            "key",
            topic=pl.Series(topics),
            subtopic=pl.Series(self.subtopics.assign(features, topics)),
            language=pl.Series(texts.languages),
            shares=pl.Series(self.classifier.shares(scores)),
        )


def _pins_of(articles: pl.DataFrame, pinned: pl.DataFrame) -> pl.Series:
    """Look up each article's pinned topic. A model that began in format 1 keeps that format's keys."""

    def look_up(keys: pl.Series) -> pl.Series:
        return keys.to_frame().join(pinned, on="key", how="left", maintain_order="left")["pinned"]

    return look_up(articles["key"]).fill_null(look_up(format_1_keys(articles)))
