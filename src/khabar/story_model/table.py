"""What an editor wants to know about each story and each affair."""

import polars as pl

from khabar.analysis.order import HEADLINE_ORDER, LATEST
from khabar.corpus.shelf import OPENING_LETTERS
from khabar.story_model.timing import with_timing, without_stray_dates
from khabar.story_model.tuning import TUNING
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
    reports = reports.with_columns(headline=_headline())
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
    return widest_first(table)


def widest_first(stories: pl.DataFrame) -> pl.DataFrame:
    """Sort stories by their number of outlets, and then of articles."""
    return stories.sort(pl.col("outlets").list.len(), "articles", "story", descending=[True, True, False])


def affair_table(stories: pl.DataFrame, articles: pl.DataFrame) -> pl.DataFrame:
    """Describe each affair in a row, the one with the most articles first.

    Args:
        stories: What `story_table` gave.
        articles: Their articles, of which at least one has the `affair_name` of each affair that has a name.

    Returns:
        Each `affair` with its `name`, which is else the headline of its biggest story, its `stories`, `articles` and
        `outlets`, its `first_date` and `last_date`, and the `latest_headline`, of the story that began last.
    """
    names = articles.group_by("affair").agg(pl.max("affair_name"))
    members = biggest_first(stories.join(names, on="affair", maintain_order="left"))
    table = members.group_by("affair").agg(
        name=pl.coalesce("affair_name", "headline").first(),
        stories=pl.len().cast(pl.Int64),
        articles=pl.sum("articles"),
        outlets=pl.col("outlets").explode().drop_nulls().unique(maintain_order=True),
        first_date=pl.min("first_date"),
        last_date=pl.max("last_date"),
        latest_headline=pl.col("headline").sort_by("first_date", "story").last(),
    )
    return table.sort("articles", "affair", descending=[True, False])


def biggest_first(stories: pl.DataFrame) -> pl.DataFrame:
    """Sort stories by their number of articles. Those that tie keep their order."""
    return stories.sort("articles", descending=True, maintain_order=True)


def headline_rows(articles: pl.DataFrame) -> pl.DataFrame:
    """List each `story` with the `row` of the article that gives its headline."""
    return articles.drop_nulls("story").group_by("story").agg(pl.col("row").sort_by(HEADLINE_ORDER).last())


def headlines(articles: pl.DataFrame) -> dict[int, str]:
    """Give each story's headline."""
    heads = articles.sort(HEADLINE_ORDER).unique("story", keep="last")
    return dict(heads.select("story", _headline()).rows())


def scores_favouring(language: str, corpus_languages: list[str]) -> pl.Expr:
    """Pass the lead that `headline_score` gives the first of the corpus's languages to another language."""
    had_lead = ~pl.col("language").is_in(corpus_languages[1:])
    has_lead = pl.col("language") == language
    return pl.col("headline_score") + TUNING.main_language_lead * (has_lead.cast(pl.Int8) - had_lead.cast(pl.Int8))


def _headline() -> pl.Expr:
    return pl.when(pl.col("title") != "").then("title").otherwise(_opening())


def _opening() -> pl.Expr:
    """Cut the first words from each text, to stand in for a missing title."""
    opening = pl.col("text").str.head(OPENING_LETTERS).str.replace_all(r"\s+", " ").str.strip_chars()
    cut = opening.str.head(HEADLINE_LETTERS).str.replace(r" \S*$", "") + "…"
    return pl.when(opening.str.len_chars() > HEADLINE_LETTERS).then(cut).otherwise(opening)
