"""What an editor wants to know about each story."""

import polars as pl

from khabar.story_model.timing import LATEST, with_timing, without_stray_dates
from khabar.text.normalise import fold

HEADLINE_LETTERS = 140


def one_spelling(outlets: pl.Series) -> pl.Series:
    """Dawn and DAWN are one outlet, shown by its commonest spelling."""
    counts = outlets.drop_nulls().value_counts().sort("count", "source")
    key = fold(counts["source"]).str.strip_prefix("www.").str.replace_all(r"[\s_-]+", "")
    usual = counts.with_columns(key=key).select(pl.last("source").over("key")).to_series()
    return outlets.replace(counts["source"], usual)


def earliest_first(articles: pl.DataFrame) -> pl.DataFrame:
    return articles.sort(LATEST, "key", "id", nulls_last=True)


def copied_ids(articles: pl.DataFrame) -> pl.Series:
    """For each copy, the id of the earliest article in its story with the same text."""
    ordered = earliest_first(without_stray_dates(articles).with_row_index("place"))
    first = pl.first("place", "id").over("story", "copies").name.prefix("first_")
    is_copy = pl.col("story").is_not_null() & (pl.col("first_place") != pl.col("place"))
    return ordered.with_columns(first).sort("place").select(copy_of=pl.when(is_copy).then("first_id"))["copy_of"]


def story_table(articles: pl.DataFrame) -> pl.DataFrame:
    """A row per story, the most widely reported first, from articles that have `story`, `follows` and `typicality`."""
    opening = pl.col("text").str.replace_all(r"\s+", " ").str.strip_chars()
    cut = opening.str.head(HEADLINE_LETTERS).str.replace(r" \S*$", "") + "…"
    lead = pl.when(opening.str.len_chars() > HEADLINE_LETTERS).then(cut).otherwise(opening)
    told = with_timing(articles).drop_nulls("story").with_columns(text=pl.col("text").str.head(4 * HEADLINE_LETTERS))
    told = told.with_columns(headline=pl.when(pl.col("title") != "").then("title").otherwise(lead))
    by_typicality = [pl.col("title") != "", "typicality", "key"]
    table = (
        earliest_first(told)
        .group_by("story")
        .agg(
            pl.col("headline").sort_by(by_typicality).last(),
            articles=pl.len().cast(pl.Int64),
            copies=pl.col("copy_of").count().cast(pl.Int64),
            outlets=pl.col("source").drop_nulls().unique(maintain_order=True),
            first_outlets=pl.col("source").filter("is_first").drop_nulls().unique().sort(),
            first_date=pl.min("date"),
            last_date=pl.max("date"),
            follows=pl.col("follows").drop_nulls().first(),
            typical=pl.col("id").sort_by(by_typicality).last(),
        )
    )
    return table.sort(pl.col("outlets").list.len(), "articles", "story", descending=[True, True, False])
