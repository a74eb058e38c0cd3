"""Two finer levels under each topic: themes, such as cricket, and their subtopics, such as one series."""

from dataclasses import dataclass

import numpy as np

from khabar.cluster.consensus import agreed
from khabar.cluster.links import merge_down
from khabar.topic_model.classifier import Classifier
from khabar.topic_model.keywords import Describer, Description
from khabar.topic_model.space import Features
from khabar.topic_model.tuning import TUNING
from khabar.topic_model.views import build_views
from khabar.types import Ints


@dataclass(frozen=True)
class Subtopics:
    """A classifier for the subtopics of all topics. `topics` and `themes` give those that each subtopic is under."""

    classifier: Classifier
    topics: Ints
    themes: Ints
    descriptions: list[Description]
    theme_descriptions: list[Description]

    @classmethod
    def fit(cls, features: Features, labels: Ints, describer: Describer) -> "Subtopics":
        usual_size = max(TUNING.smallest_subtopic, len(labels) ** 0.5 / TUNING.subtopics_per_root)
        classifiers = []
        topics: list[int] = []
        themes: list[int] = []
        subtopic_labels = np.zeros(len(labels), int)
        for topic in range(labels.max() + 1):
            rows = np.flatnonzero(labels == topic)
            classifier, inner_labels, inner_themes = _divide(features.take(rows), round(len(rows) / usual_size))
            subtopic_labels[rows] = len(topics) + inner_labels
            classifiers.append(classifier)
            topics += [topic] * len(inner_themes)
            themes += list(len(set(themes)) + inner_themes)
        descriptions = describer.describe(subtopic_labels)
        theme_descriptions = describer.describe(np.array(themes)[subtopic_labels])
        joined = Classifier.side_by_side(classifiers)
        return cls(joined, np.array(topics), np.array(themes), descriptions, theme_descriptions)

    def assign(self, features: Features, topics: Ints) -> Ints:
        """Give each article the best subtopic under its topic."""
        return np.where(self.topics == topics[:, None], self.classifier.scores(features), -np.inf).argmax(axis=1)


def _divide(features: Features, count: int) -> tuple[Classifier, Ints, Ints]:
    """Divide one topic, and return its classifier, each article's subtopic, and each subtopic's theme."""
    if count < 2:
        return Classifier.fit(features, np.zeros(len(features), int)), np.zeros(len(features), int), np.zeros(1, int)
    views = build_views(features, count)
    classifier, _ = Classifier.fit(features, agreed(views.groupings(count), count)).largest_first(features)
    labels = classifier.scores(features).argmax(axis=1)
    themes = merge_down(views.graph, labels, round((labels.max() + 1) ** 0.5))
    _, first_rows = np.unique(labels, return_index=True)
    return classifier, labels, themes[first_rows]
