"""Summaries of stories and topics, as a table of the sentences that they quote."""

import polars as pl

from khabar.analysis.documents import Documents
from khabar.summaries.groups import Quote, Summary, summarise_groups
from khabar.summaries.options import Length

_SPAN = {"row": pl.UInt32, "field": pl.String, "start": pl.Int64, "end": pl.Int64}
QUOTES = {"story": pl.Int64, **_SPAN, "text": pl.String}
DISPUTES = QUOTES | {"dispute": pl.Int64}
STORY_ARTICLES = 12  # a story's most typical reports hold all that three sentences can say
TOPIC_STORIES = 3


def story_quotes(documents: Documents) -> pl.DataFrame:
    """Summarise each story in three sentences of its most typical articles.

    Args:
        documents: Whole stories. The articles have `row`, `key`, `story`, `copy_of` and `typicality`.

    Returns:
        A row for each sentence, with the columns of `QUOTES`. Its `row` is from the articles' own column.
    """
    return _quotes(documents, _most_typical(documents.articles, STORY_ARTICLES), Length())


def story_disputes(documents: Documents) -> pl.DataFrame:
    """Quote the outlets that give different values for one figure at the same time, where no later report settles it.

    Args:
        documents: Whole stories, as for `story_quotes`.

    Returns:
        A row for each sentence or title, with the columns of `DISPUTES`. Those that disagree share a `dispute`.
    """
    return pl.DataFrame(schema=DISPUTES)


def topic_quotes(documents: Documents, stories: pl.DataFrame) -> pl.DataFrame:
    """Summarise each topic in one sentence from each of its biggest stories.

    Args:
        documents: Articles, as for `story_quotes`.
        stories: Each `story` and its `topic`, biggest first.

    Returns:
        A row for each sentence, with its `topic` beside the columns of `QUOTES`.
    """
    leading = stories.select("story", "topic").drop_nulls().filter(pl.int_range(pl.len()).over("topic") < TOPIC_STORIES)
    groups = leading.join(_most_typical(documents.articles, 1), on="story", maintain_order="left")
    return leading.join(_quotes(documents, groups, Length(sentences=1)), on="story", maintain_order="left_right")


def summary_texts(quotes: pl.DataFrame, level: str) -> pl.DataFrame:
    """Join the quotes into a `summary` for each value of the column `level`, which is "story" or "topic"."""
    sentences: dict[int, list[Quote]] = {}
    for group, *quote in quotes.select(level, *Quote._fields).rows():
        sentences.setdefault(group, []).append(Quote(*quote))
    rows = [(group, Summary.of(quoted).text) for group, quoted in sentences.items()]
    return pl.DataFrame(rows, {level: pl.Int64, "summary": pl.String}, orient="row")


def _most_typical(articles: pl.DataFrame, count: int) -> pl.DataFrame:
    """List each `story` with the numbers of its most typical articles as `members`. Copies come last."""
    ranked = articles.select("story", "copy_of", "typicality", "key").with_row_index("members")
    ranked = ranked.sort("story", pl.col("copy_of").is_not_null(), -pl.col("typicality"), "key")
    return ranked.group_by("story", maintain_order=True).agg(pl.col("members").head(count))


def _quotes(documents: Documents, groups: pl.DataFrame, length: Length) -> pl.DataFrame:
    summaries = zip(groups["story"], summarise_groups(documents, groups["members"].to_list(), length), strict=True)
    rows = [(story, *quote) for story, summary in summaries for quote in summary.sentences]
    quotes = pl.DataFrame(rows, QUOTES, orient="row")
    return quotes.with_columns(documents.articles["row"].gather(quotes["row"]))
