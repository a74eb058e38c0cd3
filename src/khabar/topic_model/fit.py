"""khabar's own topic method, from a sample of articles to a model, and the steps that a named clusterer shares."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import call
from typing import Any

import numpy as np
import polars as pl

from khabar import progress
from khabar.analysis.documents import Documents
from khabar.cluster.consensus import consensus
from khabar.errors import InputError
from khabar.parallel import core_count, thread_map
from khabar.parallel.chunks import MOST_AT_ONCE
from khabar.text.copies import copy_groups, signatures
from khabar.text.normalise import fold
from khabar.topic_model.closeness import Centres, loosest_group
from khabar.topic_model.guide import seed_affinity, steer
from khabar.topic_model.keywords import Describer
from khabar.topic_model.model import Classifier, Model, Subtopics, divide
from khabar.topic_model.options import TopicOptions
from khabar.topic_model.refining import refine
from khabar.topic_model.sections import topic_sections
from khabar.topic_model.space import Features, Space, build_views
from khabar.topic_model.tuning import TUNING
from khabar.types import Floats, Ints

MOST_ENCODED = 25_000
EXAMPLES = 5
EXAMPLE_CANDIDATES = 60
_FEWER = "give --topics {} or fewer, or leave it out"
WORDS_STAND_IN = (
    "Any further articles are placed in these topics by their words alone, "
    "since a kept model never calls a server or runs a model's own code, and holds no object of yours."
)


def fit_model(
    sample: Documents, options: TopicOptions, seeds: pl.DataFrame | None, corpus_size: int
) -> tuple[Model, pl.DataFrame]:
    """Find topics as the consensus of many clusterings, and fit a classifier to them.

    Args:
        sample: Distinct articles, with a `key` and a number of `copies` each.
        options: The count and the embedder.
        seeds: A guide's seeds, if there is one.
        corpus_size: The number of articles that the sample was drawn from.

    Returns:
        The model, and its assignments for the articles that it was fitted on.
    """
    min_count = options.topics or 1
    check_count(min_count, len(sample), 0 if seeds is None or not options.topics else seeds["name"].n_unique())
    documents, weights = drop_duplicates(sample, min_count)
    space, features = Space.fit(documents, options.embedder_spec, options.embedder_defaults)

    # The articles that will get no topic must neither form one nor name one.
    familiar = np.flatnonzero(space.are_familiar(documents, features))
    if 0 < len(familiar) < len(documents):
        check_found(min_count, len(familiar))
        documents = documents.take(familiar)
        features = features.take(familiar)
        weights = weights[familiar]

    names, affinity = ([], None) if seeds is None else seed_affinity(seeds, documents, space, features)
    with progress.task("Finding topics"):
        rows = repeated_rows(weights)
        weighted = features.take(rows)
        groups = _group(weighted, options.topics, None if affinity is None else affinity[rows])
        classifier, order = Classifier.fit(weighted, groups).largest_first(features)
    check_found(min_count, len(order))
    labels = classifier.scores(features).argmax(axis=1)

    pinned = None
    if space.recipe and not space.recipe.build().portable:
        progress.log.warning(WORDS_STAND_IN)
        if space.words is None:  # sparse vectors took their place
            space, features = Space.fit(documents, "words", {})
        space = Space(space.words)
        features = features.words_alone()
        classifier = Classifier.fit(features, labels)
        pinned = documents.articles.select("key", pinned=pl.Series(labels))
    model = replace(describe_groups(documents, space, features, classifier, labels, weights), pinned=pinned)

    for group, name in enumerate(names):  # the guided topics were the first groups
        if group in order:
            topic = order.tolist().index(group)
            model.descriptions[topic] = replace(model.descriptions[topic], name=name, is_leftovers=False)
        else:
            progress.log.warning(f"The guide's topic {name!r} got no article of its own, and is left out.")
    if corpus_size > MOST_ENCODED and space.recipe and space.recipe.is_automatic and not space.is_light:
        progress.log.info(f"The encoder read a sample of {len(features):,} articles; all are placed by their words.")
        model = in_words_alone(model, features)
        features = features.words_alone()
    return model, model.assign(documents, features)


def drop_duplicates(documents: Documents, min_count: int) -> tuple[Documents, Ints]:
    """Keep one article from each group of near-duplicates, such as the copies of a wire story.

    Args:
        documents: Articles with a `copies` column.
        min_count: If fewer would remain, keep all.

    Returns:
        The kept articles, and a sample weight for each. It grows by one for each doubling of the copies, which is
        enough for a wire story to be a topic, and too little for it to outweigh the rest.
    """
    words = documents.words
    groups = np.where(words.lengths > 0, copy_groups(signatures(words)), np.arange(len(documents)))
    originals = np.unique(groups)
    if len(originals) < min_count:
        return documents, np.ones(len(documents), int)
    copies = np.bincount(groups, documents.articles["copies"].to_numpy())[originals]
    # What the whole corpus repeats alike, such as a file given four times, is no sign of importance.
    return documents.take(originals), np.log2(copies / copies.min()).astype(int).clip(1, None)


def repeated_rows(weights: Ints) -> Ints:
    """List each row as many times as its sample weight."""
    return np.repeat(np.arange(len(weights)), weights)


def describe_groups(
    documents: Documents, space: Space, features: Features, classifier: Classifier, labels: Ints, weights: Ints
) -> Model:
    """Make a model of the groups that `labels` gives, with their names, subtopics and typical articles."""
    with progress.task("Naming topics and subtopics"):
        rows_by_topic = [np.flatnonzero(labels == topic) for topic in range(labels.max() + 1)]
        # None of these steps needs another's result, and each spends much of its time outside Python's lock.
        steps: list[Callable[[], Any]] = [
            partial(Describer.of, documents, weights),
            partial(topic_sections, documents, labels),
            *(partial(divide, features, rows) for rows in rows_by_topic),
        ]
        describer, sections, *divisions = thread_map(call, steps, min(core_count(), MOST_AT_ONCE))
        descriptions = describer.describe(labels, sections, loosest_group(features, labels))
        subtopics = Subtopics.of(divisions, describer)
        centres = Centres.fit(features, subtopics.assign(features, labels), len(subtopics.topics))
        titles = fold(documents.articles["title"]).to_numpy()
        typical = [_typical_rows(features, titles, rows) for rows in rows_by_topic]
    keys = [documents.articles["key"].gather(rows).to_list() for rows in typical]
    return Model(documents.analyser, space, classifier, descriptions, subtopics, centres, typical_keys=keys)


def check_found(count: int, found_count: int) -> None:
    if found_count < count:
        raise InputError(f"These articles are too alike for {count} topics: {_FEWER.format(found_count)}.")


def check_count(count: int, article_count: int, guided: int = 0) -> None:
    if count > article_count:
        articles = f"{article_count} different {'articles' if article_count > 1 else 'article'}"
        raise InputError(f"Cannot find {count} topics in {articles}: {_FEWER.format(article_count)}.")
    if count < guided:
        raise InputError(f"The guide names {guided} topics: give --topics {guided} or more, or leave it out.")


def _group(features: Features, count: int | None, affinity: Floats | None) -> Ints:
    if len(features) == 1 or count == 1:
        return np.zeros(len(features), int)
    views = build_views(features, count)
    labels = refine(features, views.graph, consensus(views, count))
    if count is None and _are_of_one_event(features, labels):
        labels = np.zeros_like(labels)
    return labels if affinity is None else steer(views, labels, affinity, count)


def _are_of_one_event(features: Features, labels: Ints) -> bool:
    """Say whether a few articles share nearly as many words across their groups as within them."""
    if len(labels) > TUNING.few_articles or not labels.any():
        return False
    similarities = (features.words @ features.words.T).toarray()
    is_within = labels[:, None] == labels
    across = similarities[~is_within].mean()
    np.fill_diagonal(is_within, False)
    return across > max(TUNING.one_event_cosine, TUNING.one_event_share * similarities[is_within].mean())


def in_words_alone(model: Model, features: Features) -> Model:
    """Let the words stand in for the embeddings, so that further articles need none."""
    subtopics = replace(model.subtopics, classifier=model.subtopics.classifier.in_words_alone(features))
    classifier = model.classifier.in_words_alone(features)
    centres = model.centres and model.centres.in_words_alone()
    return replace(model, space=Space(model.space.words), classifier=classifier, subtopics=subtopics, centres=centres)


def _typical_rows(features: Features, titles: np.ndarray, rows: Ints) -> Ints:
    """Choose articles that are near the centre of these rows and unlike each other (maximal marginal relevance)."""
    group = features.take(rows)
    closeness = group.words @ group.words.mean(axis=0) + group.embeddings @ group.embeddings.mean(axis=0) / 2
    nearest = np.argsort(-closeness, kind="stable")[:EXAMPLE_CANDIDATES]
    closeness = closeness[nearest] / max(closeness.max(), 1e-9)
    titles = titles[rows[nearest]]
    words = group.words[nearest]
    similarity = (words @ words.T).toarray()
    similarity[(titles[:, None] == titles) & (titles != "")] = 1
    np.fill_diagonal(similarity, 1)
    chosen = [0]
    while len(chosen) < EXAMPLES:
        repetition = similarity[chosen].max(axis=0)
        is_new = repetition < TUNING.repeat_cosine
        if not is_new.any():
            break
        chosen.append(int(np.where(is_new, closeness - TUNING.variety * repetition, -np.inf).argmax()))
    return rows[nearest[chosen]]
