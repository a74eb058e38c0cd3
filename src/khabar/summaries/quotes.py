"""Summaries of stories and topics, as a table of the sentences that they quote."""

import polars as pl

from khabar.analysis.documents import Analyser, Documents
from khabar.summaries.groups import Quote, Summary, summarise_groups
from khabar.summaries.options import Length

_PLACE = {"row": pl.UInt32, "field": pl.String, "start": pl.Int64, "end": pl.Int64, "text": pl.String}
QUOTES = {"story": pl.Int64, **_PLACE}
STORY_ARTICLES = 12  # a story's most typical reports hold all that three sentences can say
TOPIC_STORIES = 3


def story_quotes(documents: Documents) -> pl.DataFrame:
    """`documents` has whole stories, with `row`, `story`, `copy_of` and `typicality`."""
    articles = documents.articles
    groups = _most_typical(articles).group_by("story", maintain_order=True).agg(pl.col("place").head(STORY_ARTICLES))
    return _quotes(articles, groups, Length(), documents.analyser)


def topic_quotes(documents: Documents, stories: pl.DataFrame) -> pl.DataFrame:
    """The gist of each of a topic's biggest stories. `stories` has `story` and `topic`, biggest first."""
    leading = stories.select("story", "topic").drop_nulls().filter(pl.int_range(pl.len()).over("topic") < TOPIC_STORIES)
    analyser = documents.analyser
    told = documents.articles.filter(pl.col("story").is_in(leading["story"].implode()))
    groups = _most_typical(told).group_by("story").agg(pl.col("place").head(1))
    quotes = _quotes(told, leading.join(groups, on="story", maintain_order="left"), Length(sentences=1), analyser)
    return leading.join(quotes, on="story", maintain_order="left_right")


def summary_texts(quotes: pl.DataFrame, level: str) -> pl.DataFrame:
    """A `summary` for each story or topic."""
    found: dict[int, list[Quote]] = {}
    for group, *quote in quotes.select(level, *_PLACE).rows():
        found.setdefault(group, []).append(Quote(*quote))
    texts = [Summary.of(own).text for own in found.values()]
    return pl.DataFrame([list(found), texts], {level: pl.Int64, "summary": pl.String}, orient="col")


def _most_typical(articles: pl.DataFrame) -> pl.DataFrame:
    listed = articles.select("story", "copy_of", "typicality", "key").with_row_index("place")
    return listed.sort("story", pl.col("copy_of").is_not_null(), -pl.col("typicality"), "key")


def _quotes(articles: pl.DataFrame, groups: pl.DataFrame, length: Length, analyser: Analyser) -> pl.DataFrame:
    summaries = summarise_groups(articles, groups["place"].to_list(), length, analyser)
    found = [
        (story, *quote)
        for story, summary in zip(groups["story"], summaries, strict=True)
        for quote in summary.sentences
    ]
    quotes = pl.DataFrame(found, QUOTES, orient="row")
    return quotes.with_columns(articles["row"].gather(quotes["row"]))
