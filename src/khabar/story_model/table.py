"""What an editor wants to know about each story."""

import polars as pl

from khabar.analysis.order import HEADLINE_ORDER, LATEST
from khabar.story_model.timing import with_timing, without_stray_dates
from khabar.text.normalise import fold

HEADLINE_LETTERS = 140


def one_spelling(outlets: pl.Series) -> pl.Series:
    """Write each outlet in its commonest spelling, since Dawn and DAWN are one outlet."""
    counts = outlets.drop_nulls().value_counts().sort("count", "source")
    key = fold(counts["source"]).str.strip_prefix("www.").str.replace_all(r"[\s_-]+", "")
    usual = counts.with_columns(key=key).select(pl.last("source").over("key")).to_series()
    return outlets.replace(counts["source"], usual)


def earliest_first(articles: pl.DataFrame) -> pl.DataFrame:
    return articles.sort(LATEST, "key", "id", nulls_last=True)


def copied_ids(articles: pl.DataFrame) -> pl.Series:
    """Give each copy the id of the earliest article in its story with the same text."""
    ordered = earliest_first(without_stray_dates(articles).with_row_index("place"))
    first = pl.first("place", "id").over("story", "copies").name.prefix("first_")
    is_copy = pl.col("story").is_not_null() & (pl.col("first_place") != pl.col("place"))
    return ordered.with_columns(first).sort("place").select(copy_of=pl.when(is_copy).then("first_id"))["copy_of"]


def story_table(articles: pl.DataFrame) -> pl.DataFrame:
    """Describe each story in a row, the most widely reported first.

    Args:
        articles: Articles with the columns that `group_stories` gives, and `copy_of`.

    Returns:
        Each `story` with its `headline` and the id of the `typical` article that has it, its `articles`, `copies`,
        `outlets` and `first_outlets`, its `first_date` and `last_date`, its `affair`, and the story that it `follows`.
    """
    reports = with_timing(articles).drop_nulls("story")
    reports = reports.with_columns(headline=pl.when(pl.col("title") != "").then("title").otherwise(_opening()))
    table = (
        earliest_first(reports)
        .group_by("story")
        .agg(
            pl.col("headline").sort_by(HEADLINE_ORDER).last(),
            articles=pl.len().cast(pl.Int64),
            copies=pl.col("copy_of").count().cast(pl.Int64),
            outlets=pl.col("source").drop_nulls().unique(maintain_order=True),
            first_outlets=pl.col("source").filter("is_first").drop_nulls().unique().sort(),
            first_date=pl.min("date"),
            last_date=pl.max("date"),
            affair=pl.max("affair"),
            follows=pl.col("follows").drop_nulls().first(),
            typical=pl.col("id").sort_by(HEADLINE_ORDER).last(),
        )
    )
    return table.sort(pl.col("outlets").list.len(), "articles", "story", descending=[True, True, False])


def _opening() -> pl.Expr:
    """Cut the first words from each text, to stand in for a missing title."""
    opening = pl.col("text").str.head(4 * HEADLINE_LETTERS).str.replace_all(r"\s+", " ").str.strip_chars()
    cut = opening.str.head(HEADLINE_LETTERS).str.replace(r" \S*$", "") + "…"
    return pl.when(opening.str.len_chars() > HEADLINE_LETTERS).then(cut).otherwise(opening)
