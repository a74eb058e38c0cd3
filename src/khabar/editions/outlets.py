"""Outlets compared, over all of an edition's articles."""

import polars as pl

from khabar.editions.edition import Edition

_OUTLETS = pl.col("outlets").list.len()
_TIED = pl.col("first_outlets").list.len()
MOST_TIED = 3
# Being first means something only if another outlet came later, and few reports share the very same time.
FIRST_OUTLETS = pl.when(_TIED.is_between(1, MOST_TIED) & (_TIED < _OUTLETS)).then("first_outlets")


def outlet_table(edition: Edition) -> pl.DataFrame:
    """A row per outlet, largest first: its articles, its `shared` stories, those it alone had `first`, its
    `exclusives`, and its articles in each of its `topics`.
    """
    articles, stories = edition.articles.drop_nulls(["story", "source"]), edition.stories
    by_topic = articles.group_by("source", "topic").len().sort("topic")
    table = by_topic.group_by("source").agg(articles=pl.sum("len"), topics="topic", counts="len")
    credits = {
        "shared": stories.filter(_OUTLETS > 1)["outlets"],
        "first": stories.filter(FIRST_OUTLETS.list.len() == 1)["first_outlets"],
        "exclusives": stories.filter(_OUTLETS == 1)["outlets"],
    }
    for name, outlets in credits.items():
        table = table.join(outlets.explode().alias("source").value_counts(name=name), on="source", how="left")
    return table.with_columns(pl.col(*credits).fill_null(0)).sort("articles", "source", descending=[True, False])
