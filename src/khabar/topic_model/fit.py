"""The default topic method, from a sample of articles to a model."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from khabar import progress
from khabar.analysis.documents import Analyser, Documents
from khabar.cluster.consensus import consensus
from khabar.cluster.count import choose_count
from khabar.embed.choice import EncoderChoice
from khabar.errors import InputError
from khabar.topic_model.classifier import Classifier
from khabar.topic_model.duplicates import thin_copies
from khabar.topic_model.examples import typical_rows
from khabar.topic_model.familiarity import are_familiar
from khabar.topic_model.guided import seed_affinity, steer
from khabar.topic_model.keywords import Describer
from khabar.topic_model.model import Model
from khabar.topic_model.options import TopicOptions
from khabar.topic_model.space import Features, Space
from khabar.topic_model.subtopics import Subtopics
from khabar.topic_model.views import build_views
from khabar.types import Floats, Ints

MOST_ENCODED = 25_000


@dataclass(frozen=True)
class Fit:
    model: Model
    placed: pl.DataFrame  # what `assign` would give the articles that the topics were found on
    typical_keys: list[list[int]]
    guided: frozenset[int]
    matrix: Callable[[], Floats] | None = None  # what the clusterer ran on, if that was a matrix of all pairs


def fit_model(sample: Documents, options: TopicOptions, seeds: pl.DataFrame | None = None, size: int = 0) -> Fit:
    """`size` is the number of articles that the sample was drawn from."""
    check_count(options.topics, len(sample), 0 if seeds is None else seeds["name"].n_unique())
    texts, voters = thin_copies(sample, fewest=options.topics or 1)
    space, features = Space.fit(texts, options)
    texts, features, voters = _familiar_only(texts, space, features, voters, options.topics or 1)
    names, affinity = ([], None) if seeds is None else _seeded(seeds, texts.analyser, space, features)
    with progress.task("Finding topics"):
        votes = _group(features.take(voters), options.topics, None if affinity is None else affinity[voters])
        classifier, order = Classifier.fit(features.take(voters), votes).largest_first(features)
    check_found(options.topics, len(order))
    labels, pinned = classifier.scores(features).argmax(axis=1), None
    if not space.is_portable:
        announce_stand_in()
        space, features = Space(space.tfidfs), features.words_alone()
        classifier, pinned = Classifier.fit(features, labels), texts.articles.select("key", pinned=pl.Series(labels))
    guided = {topic: names[label] for topic, label in enumerate(order) if label < len(names)}
    for name in names:
        if name not in guided.values():
            progress.log.warning(f"The guide's topic {name!r} got no article of its own, and is left out.")
    fit = describe_groups(texts, space, features, classifier, labels, np.bincount(voters), guided, pinned)
    is_costly = size > MOST_ENCODED and options.embedder_spec == "auto" and isinstance(space.encoder, EncoderChoice)
    return _without_encoder(fit, texts, features) if is_costly else fit


def _familiar_only(
    texts: Documents, space: Space, features: Features, voters: Ints, fewest: int
) -> tuple[Documents, Features, Ints]:
    """Leave out the articles that will get no topic, so that they neither form one nor name one."""
    rows = np.flatnonzero(are_familiar(texts, space, features))
    if len(rows) in (0, len(texts)):
        return texts, features, voters
    check_found(fewest, len(rows))
    votes = np.bincount(voters)[rows]
    return texts.take(rows), features.take(rows), np.repeat(np.arange(len(rows)), votes)


def _without_encoder(fit: Fit, texts: Documents, features: Features) -> Fit:
    """The sample has taught which words go with which meaning, so the rest of a large corpus need not be encoded."""
    progress.log.info(f"The encoder read a sample of {len(texts):,} articles; all are placed by their words.")
    model, finer = fit.model, fit.model.subtopics
    model = replace(
        model,
        space=Space(model.space.tfidfs),
        classifier=model.classifier.in_words_alone(features),
        subtopics=replace(finer, classifier=finer.classifier.in_words_alone(features)),
    )
    return replace(fit, model=model, placed=model.assignments(texts, features.words_alone()))


def describe_groups(
    texts: Documents,
    space: Space,
    features: Features,
    classifier: Classifier,
    labels: Ints,
    votes: Ints,
    guided: dict[int, str],
    pinned: pl.DataFrame | None,
) -> Fit:
    with progress.task("Naming topics and subtopics"):
        describer = Describer.of(texts, votes)
        descriptions = describer.describe(labels)
        descriptions = [replace(found, name=guided.get(topic, found.name)) for topic, found in enumerate(descriptions)]
        subtopics = Subtopics.fit(features, labels, describer)
        model = Model(texts.analyser, space, classifier, descriptions, subtopics, pinned)
        typical = [texts.articles["key"].gather(rows).to_list() for rows in typical_rows(texts, features, labels)]
    return Fit(model, model.assignments(texts, features), typical, frozenset(guided))


def announce_stand_in() -> None:
    progress.log.warning(
        "Any further articles are placed in these topics by their words alone, "
        "since a kept model never calls a server or runs a model's own code."
    )


def check_found(count: int | None, found: int) -> None:
    if found < (count or 0):
        raise InputError(
            f"These articles are too alike for {count} topics: give --topics {found} or fewer, or leave it out."
        )


def check_count(count: int | None, articles: int, guided: int) -> None:
    if count and count > articles:
        raise InputError(
            f"Cannot find {count} topics in {articles} different article{'s' * (articles > 1)}: "
            f"give --topics {articles} or fewer, or leave it out."
        )
    if count and count < guided:
        raise InputError(f"The guide names {guided} topics: give --topics {guided} or more, or leave it out.")


def _seeded(
    seeds: pl.DataFrame, analyser: Analyser, space: Space, features: Features
) -> tuple[list[str], Floats | None]:
    """The names of the guided topics that match any article, and each article's affinity to them."""
    names = seeds["name"].unique(maintain_order=True)
    topic_of_seed = seeds["name"].cast(pl.Enum(names)).to_physical().to_numpy().astype(int)
    affinity = seed_affinity(features, space.transform(Documents(seeds, analyser), as_seeds=True), topic_of_seed)
    is_matched = affinity.sum(axis=0) > 0
    for name in names.filter(~is_matched):
        progress.log.warning(f"The guide's words for {name!r} are too rare or too common here, so it is left out.")
    return names.filter(is_matched).to_list(), affinity[:, is_matched] if is_matched.any() else None


def _group(features: Features, count: int | None, affinity: Floats | None) -> Ints:
    if len(features) == 1 or count == 1:
        return np.zeros(len(features), int)
    views = build_views(features, count)
    labels = consensus(views, count or choose_count(views))
    return labels if affinity is None else steer(views, labels, affinity, count)
