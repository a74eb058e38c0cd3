"""Topics from a clusterer that the user named. It runs on every article, and those keep exactly its labels."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from khabar import progress
from khabar.analysis.documents import Documents
from khabar.cluster.base import NOISE
from khabar.cluster.count import choose_count
from khabar.cluster.kmeans import membership
from khabar.cluster.matrix import MatrixKMeans
from khabar.cluster.pairs import pair_matrix
from khabar.cluster.registry import clusterer
from khabar.corpus.sample import SAMPLE_SIZE
from khabar.embed.named import NamedEmbedder
from khabar.errors import InputError
from khabar.text.weights import unit_rows
from khabar.topic_model.classifier import Classifier
from khabar.topic_model.duplicates import thin_copies
from khabar.topic_model.examples import EXAMPLES
from khabar.topic_model.fit import Fit, announce_stand_in, check_count, check_found, describe_groups
from khabar.topic_model.options import TopicOptions
from khabar.topic_model.space import Features, Space
from khabar.topic_model.views import DIMENSIONS, build_views, joined
from khabar.types import Ints

MOST_GROUPS = 3000  # each has a weight for every word
MOST_FOR_RIDGE = 100


def fit_clustered(documents: Documents, sample: Documents, options: TopicOptions) -> Fit:
    articles = documents.articles
    method = clusterer(options.clusterer_spec)
    method.check(len(articles))
    check_count(options.topics, articles["key"].n_unique(), 0)
    texts, voters = thin_copies(sample, fewest=options.topics or 1)
    is_named = options.embedder_spec != "auto" and "vector" not in articles.columns
    space, features = Space.fit(texts, replace(options, method=None, embedder="tfidf") if is_named else options)
    count = options.topics or (_chosen_count(features.take(voters)) if method.needs_count else None)

    if is_named:
        defaults = options.embedder_defaults | {"topics": count}
        named, values = NamedEmbedder.fit(options.embedder_spec, defaults, documents, options.reads_raw_text)
        if not named.portable:
            announce_stand_in()
        elif not sp.issparse(values):
            space = space.with_encoder(named, named.vectors(texts), texts)
    elif "vector" in articles.columns:
        values = articles["vector"].to_numpy(writable=True)
    else:
        values = joined(space.transform(documents), DIMENSIONS)
    with progress.task("Finding topics"):
        pinned = _pins(articles["key"], method.cluster(values, count, options.seed), options)

    members = _members(articles.with_columns(row=pl.int_range(pl.len())), pinned)
    texts, labels = documents.take(members["row"]), members["pinned"].to_numpy()
    features = space.transform(texts)
    fit = describe_groups(
        texts, space, features, _classifier(features, labels), labels, np.ones_like(labels), {}, pinned
    )
    if isinstance(method, MatrixKMeans):
        return replace(fit, matrix=partial(pair_matrix, values, method.measure))
    return fit


def _chosen_count(features: Features) -> int:
    with progress.task("Choosing the count"):
        count = choose_count(build_views(features, None)) if len(features) > 1 else 1
    progress.log.warning(f"This clusterer needs a count, so khabar chose {count}. Give --topics for another.")
    return count


def _pins(keys: pl.Series, labels: Ints, options: TopicOptions) -> pl.DataFrame:
    """A label for each distinct text. Copies go with the first of them."""
    pinned = pl.DataFrame({"key": keys, "pinned": labels}).unique("key", keep="first").sort("key")
    label = pl.col("pinned")
    pinned = pinned.with_columns(pl.when(label != NOISE).then(label).rank("dense").cast(pl.Int64).fill_null(0) - 1)
    found: Any = pinned.select(label.max() + 1).item()
    if not found:
        raise InputError(
            f"{options.clusterer_spec} left every article as noise: give it a lower size, as in ?size=5, or use kmeans."
        )
    if found > MOST_GROUPS:
        raise InputError(
            f"{options.clusterer_spec} found {found:,} groups, and at most {MOST_GROUPS:,} can be topics: "
            "give it a higher cut or size."
        )
    check_found(options.topics, found)
    if noise := np.count_nonzero(labels == NOISE):
        progress.log.warning(f"The clusterer left {noise:,} of {len(labels):,} articles as noise, with no topic.")
    return pinned


def _members(articles: pl.DataFrame, pinned: pl.DataFrame) -> pl.DataFrame:
    """The articles that topics are named from: a sample, and a few of each group however small."""
    grouped = articles.unique("key", keep="first").join(pinned.filter(pl.col("pinned") != NOISE), on="key").sort("key")
    place = pl.int_range(pl.len())
    return grouped.filter((place < SAMPLE_SIZE) | (place.over("pinned") < EXAMPLES))


def _classifier(features: Features, labels: Ints) -> Classifier:
    """For further articles. With very many groups the nearest centre is far quicker to fit."""
    if labels.max() < MOST_FOR_RIDGE:
        return Classifier.fit(features, labels)
    groups = membership(labels, labels.max() + 1)
    return Classifier(unit_rows((groups @ features.words).toarray()).T, unit_rows(groups @ features.meaning).T)
