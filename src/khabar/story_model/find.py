"""Stories for a set of articles, some of which may have theirs already."""

import numpy as np
import polars as pl

from khabar import progress
from khabar.analysis.documents import SHORT_WORDS, Documents
from khabar.embed.choice import choose_encoder
from khabar.parallel import repeatable_arithmetic
from khabar.story_model.bridge import bridge
from khabar.story_model.evidence import Evidence, Points, blend
from khabar.story_model.grouping import best_level
from khabar.story_model.links import across_time
from khabar.story_model.options import StoryOptions
from khabar.types import Ints

# For headlines: the encoder's share of likeness, and the loosest cut. An encoder finds unrelated texts more alike.
MEANING_SHARE, LOWEST_WITH_MEANING, LOWEST = 0.7, 0.19, 0.14


def group_stories(documents: Documents, options: StoryOptions, first_id: int = 0) -> pl.DataFrame:
    """For each usable, keyed article: its story, the story that that follows, its copy group and its typicality.

    Articles that come with a `story` keep it. New stories are numbered from `first_id`, earliest first.
    """
    articles = documents.articles
    analyser = documents.analyser
    known = pl.col("story") if "story" in articles.columns else pl.lit(None, pl.Int64)
    articles = articles.with_row_index("place").with_columns(story=known).sort("key", "date", "story")
    documents = documents.take(articles["place"])
    short = documents.take(np.arange(min(1000, len(documents)))).is_short
    encoder = choose_encoder(options.embedder, options.precision, analyser.languages, short)
    with repeatable_arithmetic():
        evidence = Evidence.gather(documents, encoder)
        with progress.task("Finding stories"):
            is_settled, starts = articles["story"].is_not_null().to_numpy(), _starting_labels(articles, evidence)
            labels, follows, typicality = (
                np.zeros(len(articles), int),
                np.zeros(len(articles), int),
                np.zeros(len(articles)),
            )
            for language in np.unique(evidence.languages):
                rows = np.flatnonzero(evidence.languages == language)
                points, lowest = _points(evidence, rows)
                level = best_level(points, _from_zero(starts[rows]), is_settled[rows], lowest)
                own, earlier = across_time(points, *level, is_settled[rows])
                labels[rows], follows[rows] = labels.max() + 1 + own, np.where(earlier < 0, -1, rows[earlier])
                typicality[rows] = points.likeness(np.arange(len(rows)), own, points.means(own)) * np.bincount(own)[own]
            # A settled story may hold several languages already, and each was grouped apart.
            settled_as = articles.select(pl.col("story").max().over(pl.Series(labels)))["story"]
            labels = _from_zero(np.where(settled_as.is_null(), -1 - labels, settled_as.fill_null(0)))
            labels = bridge(evidence, labels, is_settled, analyser.languages)
    stories = _numbered(articles, labels, first_id)
    followed = stories.gather(pl.Series(follows).replace(-1, None))
    found = pl.DataFrame({"story": stories, "follows": followed, "copies": evidence.copies, "typicality": typicality})
    return found.with_columns(pl.when(pl.col("follows") != pl.col("story")).then("follows"))[
        articles["place"].arg_sort()
    ]


def _points(evidence: Evidence, rows: Ints) -> tuple[Points, float]:
    """Full articles are compared by their words; headlines have too few, and need their meaning as well."""
    needs_meaning = bool(np.median(evidence.lengths[rows]) < SHORT_WORDS and evidence.meaning[rows].any())
    words = evidence.words if len(rows) == len(evidence.days) else evidence.words[rows]  # a copy can take a gigabyte
    points = blend(words, evidence.meaning[rows], evidence.days[rows], MEANING_SHARE * needs_meaning)
    return points, LOWEST_WITH_MEANING if needs_meaning else LOWEST


def _starting_labels(articles: pl.DataFrame, evidence: Evidence) -> Ints:
    """The same article is one story whatever its dates. The same headline is not: gold rises on many days."""
    day = pl.when(pl.Series(evidence.lengths < SHORT_WORDS)).then(pl.col("date").dt.date())
    alike = articles.select("story", "key", day=day, own=-1 - pl.int_range(pl.len()))
    return alike.select(pl.coalesce("story", pl.max("story", "own").over("key", "day"))).to_series().to_numpy()


def _numbered(articles: pl.DataFrame, labels: Ints, first_id: int) -> pl.Series:
    groups = articles.with_columns(label=labels).group_by("label").agg(pl.min("story", "date", "key"))
    fresh = first_id - 1 + pl.col("story").is_null().cum_sum().cast(pl.Int64)
    numbered = groups.sort("date", "key", "label", nulls_last=True).with_columns(pl.coalesce("story", fresh))
    return numbered.sort("label")["story"].gather(labels)


def _from_zero(labels: Ints) -> Ints:
    return np.unique(labels, return_inverse=True)[1]
