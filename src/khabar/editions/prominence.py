"""Which stories lead: those that the most outlets carry and, where the news spans weeks, carry now."""

from datetime import date

import polars as pl

from khabar.editions.trends import Trends
from khabar.editions.tuning import TUNING


def newest_day(dates: pl.Series) -> date | None:
    """Find the day that some news has reached. A date or two that were typed too late do not move it."""
    newest = dates.drop_nulls().top_k(TUNING.newest_articles).sort()
    return newest[0].date() if len(newest) else None


def prominence(articles: pl.DataFrame) -> pl.DataFrame:
    """Weigh each `story` by its `outlet_weight` and, where that ties, by its `article_weight`.

    Over a few days these are plain counts. Over a longer time, a report counts for less with each day of its age.
    """
    reports = articles.drop_nulls("story").select("story", "source", "topic", "date")
    days = Trends.of(reports).days
    weight = pl.lit(1.0)
    newest = newest_day(reports["date"])
    if days and newest and (newest - days[0]).days >= TUNING.current_days:
        age = (newest - pl.col("date").dt.date()).dt.total_days().clip(0).fill_null(TUNING.current_days)
        weight = 0.5 ** (age / TUNING.half_life_days)
    reports = reports.with_columns(weight=weight)
    outlets = reports.group_by("story", "source").agg(latest=pl.max("weight"), weight=pl.sum("weight"))
    outlets = outlets.with_columns(pl.when(pl.col("source").is_not_null()).then("latest"))
    stories = outlets.group_by("story").agg(outlet_weight=pl.sum("latest"), article_weight=pl.sum("weight"))
    return stories.with_columns(pl.col("outlet_weight", "article_weight").round(9))


def leading_first(stories: pl.DataFrame, prominence: pl.DataFrame) -> pl.DataFrame:
    """Sort stories by their prominence. Those that tie keep their order."""
    weighed = stories.join(prominence, on="story", how="left", maintain_order="left")
    weights = ["outlet_weight", "article_weight"]
    return weighed.sort(weights, descending=True, nulls_last=True, maintain_order=True).drop(weights)
