"""The dates by which a digest judges which of its articles are near one another in time."""

import polars as pl

from khabar.story_model.timing import without_stray_dates


def with_possible_dates(articles: pl.DataFrame) -> pl.DataFrame:
    """Empty each `date` that would be stray even in a story of one report, such as the 1970 that stands for none."""
    alone = articles.select("date", story=pl.row_index())
    return articles.with_columns(without_stray_dates(alone)["date"])
