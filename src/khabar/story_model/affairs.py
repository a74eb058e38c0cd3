"""Running matters, such as a court case or a cricket series: stories that go on from one another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from khabar.cluster.kmeans import from_zero
from khabar.story_model.affair_names import affair_names
from khabar.story_model.events import agglomerate, less_conflicts
from khabar.story_model.graph import connected, distinct_pairs
from khabar.story_model.groups import Groups
from khabar.story_model.labels import joined_by_id, shared_ids, with_new_ids
from khabar.story_model.pairs import broad_products
from khabar.story_model.stream import Stream, in_order, kept_apart
from khabar.story_model.tuning import AFFAIR_WEIGHTS, AFFAIRS
from khabar.text.weights import unit_rows
from khabar.types import Floats, Ints


def find_affairs(streams: Sequence[Stream], articles: pl.DataFrame, first_id: int) -> pl.DataFrame:
    """Find each language's affairs, and join those that share a story. Two that were published stay two.

    Args:
        streams: The articles of each language.
        articles: All of them, with `story`, and with the `affair` and `affair_name` that they were published under.
        first_id: The id of the earliest new affair.

    Returns:
        For each article, its story's `affair`, that affair's `affair_name`, and the story that its own `follows`.
    """
    if not articles["date"].count():
        return articles.select("affair", "affair_name", follows=pl.lit(None, pl.Int64))
    articles = articles.with_columns(pl.max("affair").over("story"))
    stories = articles["story"].to_numpy()
    published = articles["affair"].fill_null(-1).to_numpy()
    labels, follows = zip(
        *(_link(stream, stories[stream.rows], published[stream.rows]) for stream in streams), strict=True
    )
    articles = articles.with_columns(label=kept_apart(streams, labels), follows=in_order(streams, follows))
    articles = _with_names(streams, articles.with_columns(_affair_ids(articles, first_id)))
    affair_of = articles.select("story", "affair").unique("story")
    followed = pl.max("follows").over("story")
    is_within = followed.replace_strict(*affair_of.get_columns(), default=None) == pl.col("affair")
    return articles.select("affair", "affair_name", pl.when(is_within).then(followed))


def _affair_ids(articles: pl.DataFrame, first_id: int) -> pl.Series:
    """Give an id to each `label` that has several stories, after joining the labels that one story has."""
    shared = articles.select("label", other=pl.first("label").over("story")).to_numpy().T
    articles = articles.with_columns(label=connected(shared.max() + 1, shared)[shared[0]]).with_row_index("member")
    articles = articles.with_columns(pl.col("affair").fill_null(pl.min("affair").over("label")))
    members = articles.filter(pl.col("affair").is_not_null() | (pl.col("story").n_unique().over("label") > 1))
    labels = joined_by_id(members["affair"].fill_null(-1).to_numpy(), members["label"].to_numpy())
    return articles["affair"].scatter(members["member"], with_new_ids(members, labels, "affair", first_id))


def _with_names(streams: Sequence[Stream], articles: pl.DataFrame) -> pl.DataFrame:
    """Name each affair that has no name yet, in the commonest language that has enough of its stories."""
    name = pl.max("affair_name").over("affair")
    is_large = pl.col("story").n_unique().over("affair") >= AFFAIRS.named_stories
    articles = articles.with_columns(name)
    was_named = articles["affair_name"].is_not_null()
    for stream in streams:
        unnamed = articles[stream.rows].select(pl.when(name.is_null() & is_large).then("affair")).to_series()
        if unnamed.count():
            labels = unnamed.rank("dense").cast(pl.Int64).fill_null(0).to_numpy() - 1
            names = affair_names(
                stream.leads, stream.language, labels, from_zero(articles["story"].to_numpy()[stream.rows])
            )
            new_name = pl.col("affair").replace_strict(unnamed.drop_nulls().unique().sort(), names, default=None)
            articles = articles.with_columns(name.fill_null(new_name))
    # A name that several affairs would have tells none apart. It stays where it was published, or with the largest.
    claims = (
        articles.with_columns(was_named=was_named)
        .group_by("affair", "affair_name")
        .agg(pl.col("was_named").any(), pl.len())
    )
    owners = claims.sort("was_named", "len", "affair").unique("affair_name", keep="last")["affair"]
    return articles.with_columns(pl.when(pl.col("affair").is_in(owners.implode()) | was_named).then(name))


def _link(stream: Stream, stories: Ints, published: Ints) -> tuple[Ints, Ints]:
    """Gather the dated stories of one language into affairs.

    Args:
        stream: The articles.
        stories: Each article's story.
        published: The affair that each article was published in, or -1.

    Returns:
        For each article, a label that the stories of one affair share, and the story that its own follows or -1.
    """
    ids, labels = np.unique(stories, return_inverse=True)
    groups = stream.reports.as_groups().merged(stream.of_reports(labels))
    # Only dates can show that a matter runs. Without them, two events of one kind would pass for an affair.
    groups.terms.data *= np.repeat(groups.dated > 0, np.diff(groups.terms.indptr))
    groups.terms.eliminate_zeros()
    # Each story counts once, however many reported it.
    groups = replace(groups, terms=unit_rows(groups.terms), sizes=np.ones(len(ids), int))
    least = AFFAIRS.headline_similarity if stream.leads.is_short else AFFAIRS.similarity
    least = AFFAIRS.teaser_similarity if stream.has_teasers else least
    pairs = groups.neighbours(AFFAIRS.fading_days).pairs
    settled = shared_ids(published, labels)
    starts = joined_by_id(settled)
    affairs = agglomerate(
        groups.merged(starts),
        distinct_pairs(starts[pairs])[0],
        lambda groups, pairs: _score(groups, pairs, least),
        is_settled=np.bincount(starts, settled >= 0) > 0,
        fading_days=AFFAIRS.fading_days,
    )[starts]
    earlier = _predecessors(groups, pairs[:, affairs[pairs[0]] == affairs[pairs[1]]], least)
    return affairs[labels], np.where(earlier < 0, -1, ids[earlier])[labels]


def _score(groups: Groups, pairs: Ints, least: float) -> Floats:
    # One shared word, such as the name of a country, can make two short texts look alike.
    similarity = broad_products(groups.terms, pairs)
    log_size = np.log(groups.sizes[pairs].max(axis=0))
    odds = (
        AFFAIRS.sharpness * np.log((similarity + 1e-3) / least)
        - AFFAIRS.newness * (2 - log_size).clip(0)
        - groups.days_apart(pairs) / AFFAIRS.fading_days
    )
    return less_conflicts(odds, groups, pairs, AFFAIR_WEIGHTS)


def _predecessors(groups: Groups, pairs: Ints, least: float) -> Ints:
    """Give each story the earlier one that it most clearly goes on from, or -1."""
    earlier, later = np.where(groups.days[pairs[0]] < groups.days[pairs[1]], pairs, pairs[::-1])
    gaps = groups.days[later] - groups.days[earlier]
    scores = _score(groups, pairs, AFFAIRS.follows_ratio * least) - np.log1p(gaps) * AFFAIRS.follows_recency
    links = np.flatnonzero((scores > 0) & (gaps >= AFFAIRS.follows_days))
    links = links[np.argsort(scores[links], kind="stable")]
    predecessors = np.full(len(groups), -1)
    predecessors[later[links]] = earlier[links]  # the best is written last
    return predecessors
