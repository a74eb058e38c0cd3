"""A fitted topic model: the classifier that gives an article its topic from that article alone, and two finer levels.

Under each topic are themes, such as cricket, and under those are subtopics, such as one series.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from khabar.analysis.documents import Analyser, Documents
from khabar.cluster.kmeans import membership
from khabar.cluster.merging import join_nearest
from khabar.cluster.views import agreed
from khabar.corpus.sample import format_1_keys
from khabar.topic_model.closeness import Centres
from khabar.topic_model.keywords import Describer, Description
from khabar.topic_model.space import Features, Space, build_views
from khabar.topic_model.tuning import TUNING
from khabar.types import Floats, Ints

MAX_STEPS = 100
TOLERANCE = 1e-4

PINNED_LEAD = 0.001  # enough to make a pinned topic the largest share


@dataclass(frozen=True)
class Classifier:
    """Ridge regression from an article's features to its group."""

    word_weights: Floats
    embedding_weights: Floats

    @classmethod
    def fit(cls, features: Features, labels: Ints) -> "Classifier":
        """Fit with the firmest penalty under which every group keeps half of its articles."""
        targets = membership(labels, labels.max() + 1).T.toarray()
        for penalty in TUNING.penalties:
            duals = _solve(features, targets - targets.mean(axis=0), penalty)
            fitted = cls(features.words.T @ duals, features.embeddings.T @ duals)
            kept = np.bincount(labels, fitted.scores(features).argmax(axis=1) == labels)
            if (kept >= np.bincount(labels) / 2).all():
                break
        return fitted

    @classmethod
    def side_by_side(cls, parts: list["Classifier"]) -> "Classifier":
        word_weights = np.hstack([part.word_weights for part in parts])
        return cls(word_weights, np.hstack([part.embedding_weights for part in parts]))

    def in_words_alone(self, features: Features) -> "Classifier":
        """Fit the nearest thing to these scores that the articles' words can give."""
        duals = _solve(features.words_alone(), self.scores(features), penalty=1.0)
        return Classifier(features.words.T @ duals, self.embedding_weights[:0])

    def largest_first(self, features: Features) -> tuple["Classifier", Ints]:
        """Renumber the groups by how many of these articles they get, drop any with none, and give the old numbers."""
        scores = self.scores(features)
        order = np.arange(scores.shape[1])
        while True:  # a tie goes to the first group, so a new order can move articles and leave a group empty
            sizes = np.bincount(scores[:, order].argmax(axis=1))
            ranked = order[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]]
            if np.array_equal(ranked, order):
                break
            order = ranked
        return self.of_groups(order), order

    def of_groups(self, groups: Ints) -> "Classifier":
        """Keep the weights of those groups alone, in that order."""
        return Classifier(self.word_weights.take(groups, axis=1), self.embedding_weights.take(groups, axis=1))

    def scores(self, features: Features) -> Floats:
        """Score how much likelier than usual each group is for each article. A row sums to zero.

        Unlike BLAS, einsum rounds a row the same way whatever batch it is in.
        """
        by_group = np.ascontiguousarray(self.embedding_weights.T)  # einsum is quick only along a long, unbroken row
        return features.words @ self.word_weights + np.einsum("ij,kj->ik", features.embeddings, by_group)

    @staticmethod
    def shares(scores: Floats) -> Floats:
        """Turn each row of scores into shares that sum to one."""
        odds = np.exp(TUNING.sharpness * (scores - scores.max(axis=1, keepdims=True)))
        return odds / odds.sum(axis=1, keepdims=True)


def _solve(features: Features, targets: Floats, penalty: float) -> Floats:
    """Solve the dual problem by conjugate gradients, for every group at once."""
    duals = np.zeros_like(targets)
    residual = targets.copy()
    direction = targets
    error = (residual**2).sum(axis=0)
    small_error = TOLERANCE * error
    for _ in range(MAX_STEPS):
        if (error <= small_error).all():
            break
        image = sum(part @ (part.T @ direction) for part in (features.words, features.embeddings)) + penalty * direction
        step = error / np.maximum((direction * image).sum(axis=0), 1e-12)
        duals += step * direction
        residual -= step * image
        last_error = error
        error = (residual**2).sum(axis=0)
        direction = residual + error / np.maximum(last_error, 1e-12) * direction
    return duals


@dataclass(frozen=True)
class Subtopics:
    """A classifier for the subtopics of all topics. `topics` and `themes` give those that each was found under."""

    classifier: Classifier
    topics: Ints
    themes: Ints
    descriptions: list[Description]
    theme_descriptions: list[Description]

    @classmethod
    def of(cls, divisions: list["Division"], describer: Describer) -> "Subtopics":
        """Number and describe the subtopics and themes that `divide` found in each topic."""
        topics: list[int] = []
        themes: list[int] = []
        labels = np.zeros(sum(len(division.rows) for division in divisions), int)
        for topic, division in enumerate(divisions):
            labels[division.rows] = len(topics) + division.labels
            topics += [topic] * len(division.themes)
            themes += list(len(set(themes)) + division.themes)
        descriptions = describer.describe(labels)
        theme_descriptions = describer.describe(np.array(themes)[labels])
        joined = Classifier.side_by_side([division.classifier for division in divisions])
        return cls(joined, np.array(topics), np.array(themes), descriptions, theme_descriptions)

    def assign(self, features: Features, topics: Ints) -> Ints:
        """Give each article the best subtopic under its topic."""
        subtopics = np.zeros(len(topics), int)
        for topic in np.unique(topics):
            rows = np.flatnonzero(topics == topic)
            own = np.flatnonzero(self.topics == topic)
            subtopics[rows] = own[self.classifier.of_groups(own).scores(features.take(rows)).argmax(axis=1)]
        return subtopics


class Division(NamedTuple):
    """One topic's subtopics: its articles' `rows`, a label for each of those, and the theme of each subtopic."""

    rows: Ints
    classifier: Classifier
    labels: Ints
    themes: Ints


def divide(sample: Features, rows: Ints) -> Division:
    """Divide the topic that has those rows of the sample."""
    usual_size = max(TUNING.smallest_subtopic, len(sample) ** 0.5 / TUNING.subtopics_per_root)
    count = round(len(rows) / usual_size)
    features = sample.take(rows)
    if count < 2:
        labels = np.zeros(len(rows), int)
        return Division(rows, Classifier.fit(features, labels), labels, np.zeros(1, int))
    views = build_views(features, count)
    classifier, _ = Classifier.fit(features, agreed(views.groupings(count), count)).largest_first(features)
    labels = classifier.scores(features).argmax(axis=1)
    themes = join_nearest(views.blurred, labels, round((labels.max() + 1) ** 0.5))
    _, first_rows = np.unique(labels, return_index=True)
    return Division(rows, classifier, labels, themes[first_rows])


@dataclass(frozen=True)
class Model:
    """All that is needed to give any article its topic and subtopic.

    Attributes:
        analyser: The boilerplate and languages of the corpus that it was fitted on.
        space: Turns articles into features.
        classifier: Scores features by group. Each group is a topic, until some are merged.
        descriptions: Each topic's name and keywords.
        subtopics: The finer levels.
        centres: What tells how well an article fits. A model of format 1 has none.
        pinned: For a text's `key`, the `pinned` group that the classifier may not overrule. -1 is noise.
        settings: The options that would fit it again.
        merged: The topic that each group is part of, once a person has edited the model.
        typical_keys: For each topic, the keys of the articles that best show it. They are not saved.
    """

    analyser: Analyser
    space: Space
    classifier: Classifier
    descriptions: list[Description]
    subtopics: Subtopics
    centres: Centres | None
    pinned: pl.DataFrame | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    merged: Ints | None = None
    typical_keys: list[list[int]] = field(default_factory=list)

    @property
    def group_topics(self) -> Ints:
        return np.arange(len(self.descriptions)) if self.merged is None else self.merged

    @property
    def subtopic_topics(self) -> Ints:
        return self.group_topics[self.subtopics.topics]

    @property
    def sizes(self) -> np.ndarray:
        """How many of the sample's articles each topic has. Format 1 kept only how many subtopics it has."""
        return np.bincount(self.subtopic_topics, self.centres.sizes if self.centres else None)

    def assign(self, documents: Documents, features: Features | None = None) -> pl.DataFrame:
        """Assign each article, whichever others come with it.

        Args:
            documents: Articles with a `key`.
            features: Theirs in the model's space, if those have been made.

        Returns:
            The `key`, `topic`, `subtopic`, `language`, `shares` and `fit` of each. Noise and unknown words get nulls.
        """
        documents = documents.with_analyser(self.analyser)
        features = self.space.transform(documents) if features is None else features
        scores = self.classifier.scores(features)
        has_topic = pl.Series(self.space.are_familiar(documents, features, len(self.group_topics)))
        if self.pinned is not None:
            pins = _pins_of(documents.articles, self.pinned)
            rows = (pins >= 0).arg_true().to_numpy()
            scores[rows, pins.gather(rows).to_numpy()] = scores[rows].max(axis=1) + PINNED_LEAD
            has_topic = (pins >= 0).fill_null(has_topic)
        groups = scores.argmax(axis=1)
        if self.merged is not None:
            scores = largest_in_each(scores, self.merged)
        fits = pl.Series(self.centres.fits(features)) if self.centres else pl.lit(None, pl.Float32)
        return documents.articles.select(
            "key",
            topic=pl.when(has_topic).then(pl.Series(self.group_topics[groups])),
            subtopic=pl.when(has_topic).then(pl.Series(self.subtopics.assign(features, groups))),
            language=pl.Series(documents.languages),
            shares=pl.when(has_topic).then(pl.Series(self.classifier.shares(scores))),
            fit=pl.when(has_topic).then(fits),
        )


def largest_in_each(scores: Floats, topics: Ints) -> Floats:
    """Give each topic the largest of its groups' scores. A sum would draw articles away from the other topics."""
    order = np.argsort(topics, kind="stable")
    return np.maximum.reduceat(scores[:, order], np.flatnonzero(np.diff(topics[order], prepend=-1)), axis=1)


def _pins_of(articles: pl.DataFrame, pinned: pl.DataFrame) -> pl.Series:
    """Look up each article's pinned topic. A model that began in format 1 keeps that format's keys."""

    def look_up(keys: pl.Series) -> pl.Series:
        return keys.to_frame().join(pinned, on="key", how="left", maintain_order="left")["pinned"]

    pins = look_up(articles["key"])
    return pins.fill_null(look_up(format_1_keys(articles))) if pins.has_nulls() else pins
