"""Two finer levels under each topic: themes, such as cricket, and their subtopics, such as one series."""

from dataclasses import dataclass

import numpy as np

from khabar.cluster.consensus import agreed
from khabar.cluster.links import merge_down
from khabar.topic_model.classifier import Classifier
from khabar.topic_model.keywords import Describer, Description
from khabar.topic_model.space import Features
from khabar.topic_model.views import build_views
from khabar.types import Ints

SUBTOPICS_PER_ROOT = 1.25  # times the square root of the articles, so that they grow in number and in size alike
SMALLEST = 6  # the fewest articles in an average subtopic


@dataclass(frozen=True)
class Subtopics:
    classifier: Classifier
    topics: Ints  # for each subtopic
    themes: Ints
    descriptions: list[Description]
    theme_descriptions: list[Description]

    @classmethod
    def fit(cls, features: Features, labels: Ints, describer: Describer) -> "Subtopics":
        usual_size = max(SMALLEST, len(labels) ** 0.5 / SUBTOPICS_PER_ROOT)
        classifiers = []
        topics: list[int] = []
        themes: list[int] = []
        found = np.zeros(len(labels), int)
        for topic in range(labels.max() + 1):
            rows = np.flatnonzero(labels == topic)
            classifier, own, own_themes = _divide(features.take(rows), round(len(rows) / usual_size))
            found[rows] = len(topics) + own
            classifiers.append(classifier)
            topics += [topic] * len(own_themes)
            themes += list(len(set(themes)) + own_themes)
        theme_of = np.array(themes)
        descriptions = describer.describe(found), describer.describe(theme_of[found])
        return cls(Classifier.side_by_side(classifiers), np.array(topics), theme_of, *descriptions)

    def assign(self, features: Features, topics: Ints) -> Ints:
        return np.where(self.topics == topics[:, None], self.classifier.scores(features), -np.inf).argmax(axis=1)


def _divide(features: Features, count: int) -> tuple[Classifier, Ints, Ints]:
    """One topic's classifier, each article's subtopic, and each subtopic's theme."""
    if count < 2:
        return Classifier.fit(features, np.zeros(len(features), int)), np.zeros(len(features), int), np.zeros(1, int)
    views = build_views(features, count)
    classifier, _ = Classifier.fit(features, agreed(views.groupings(count), count)).largest_first(features)
    labels = classifier.scores(features).argmax(axis=1)
    themes = merge_down(views.graph, labels, round((labels.max() + 1) ** 0.5))
    return classifier, labels, themes[np.unique(labels, return_index=True)[1]]
