"""A digest's articles, or some of them, and all that can be said from those alone."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import polars as pl

from khabar.analysis.documents import Analyser, Documents
from khabar.editions.trends import Trends
from khabar.story_model.table import one_spelling, story_table
from khabar.story_model.timing import with_timing
from khabar.summaries.quotes import story_quotes, summary_texts, topic_quotes

_WORDS = pl.List(pl.String)


@dataclass(frozen=True)
class Edition:
    """`articles` has the corpus's own columns, and row, key, language, topic, subtopic, story, follows, copy_of and
    typicality. A quote has story, row, field, start, end and text; `row` is always the whole digest's number.

    The edition adds `is_first` and `stated_date`, and leaves `date` empty where it is stray.
    """

    WORDINGS: ClassVar = pl.List(
        pl.Struct({"language": pl.String, "name": pl.String, "keywords": _WORDS, "phrases": _WORDS})
    )

    articles: pl.DataFrame
    topic_catalogue: pl.DataFrame
    subtopic_catalogue: pl.DataFrame
    story_quotes: pl.DataFrame
    analyser: Analyser
    written: pl.DataFrame | None = None  # by topic, an editor's summary, keywords and phrases; null where none

    def __post_init__(self) -> None:
        articles = self.articles.with_columns(one_spelling(self.articles["source"]))
        object.__setattr__(self, "articles", with_timing(articles))

    def only(self, wanted: pl.Expr | pl.Series) -> "Edition":
        """A story that loses the source of a sentence is summarised again from what is left."""
        articles = self.articles.filter(wanted)
        if len(articles) == len(self.articles):
            return self
        cut = self.story_quotes.filter(~pl.col("row").is_in(articles["row"].implode()))["story"]
        part = replace(self, articles=articles).summarised_again(cut)
        articles = articles.with_columns(
            pl.when(pl.col("follows").is_in(articles["story"].implode())).then("follows"),
            pl.when(pl.col("copy_of").is_in(articles["id"].implode())).then("copy_of"),
        )
        quotes = part.story_quotes.join(articles, on="story", how="semi", maintain_order="left")
        return replace(self, articles=articles, story_quotes=quotes)

    def summarised_again(self, stories: pl.Series) -> "Edition":
        """Draw the summaries of these stories afresh from their articles."""
        is_stale = pl.col("story").is_in(stories.drop_nulls().implode())
        fresh = story_quotes(Documents(self.articles.filter(is_stale), self.analyser))
        return replace(self, story_quotes=pl.concat([self.story_quotes.filter(~is_stale), fresh]))

    @cached_property
    def trends(self) -> Trends:
        return Trends.of(self.articles)

    @cached_property
    def stories(self) -> pl.DataFrame:
        """Most widely reported first, each under the topic that most of its articles have."""
        votes = self.articles.drop_nulls("topic").group_by("story", "topic").agg(pl.len(), pl.max("typicality"))
        topics = votes.sort("len", "typicality", "topic").group_by("story").agg(pl.last("topic"))
        return _beside(
            story_table(self.articles),
            "story",
            topics,
            summary_texts(self.story_quotes, "story"),
            self.trends.verdicts("story"),
        )

    @cached_property
    def topic_quotes(self) -> pl.DataFrame:
        """A topic that leads in no story, having only the odd report of each, is summarised from those reports."""
        sizes = (
            self.articles.drop_nulls("topic")
            .group_by("story", "topic")
            .len()
            .sort("len", "story", descending=[True, False])
        )
        minor = sizes.join(self.stories, on="topic", how="anti", maintain_order="left")
        ranked = pl.concat([part.select("story", "topic") for part in (self.stories, minor)])
        return topic_quotes(Documents(self.articles, self.analyser), ranked)

    @cached_property
    def topics(self) -> pl.DataFrame:
        """The topics that have articles, largest first."""
        typical = self.topic_catalogue.select("topic", row="typical_rows").explode("row")
        typical = typical.join(self.articles, on=["topic", "row"], maintain_order="left")
        listed = _counted(self.topic_catalogue.drop("typical_rows"), self.articles["topic"])
        found = _beside(
            listed,
            "topic",
            self.stories.group_by("topic").agg(stories=pl.len().cast(pl.Int64)),
            summary_texts(self.topic_quotes, "topic"),
            self.trends.verdicts("topic"),
            typical.group_by("topic").agg(typical="id", typical_rows="row"),
        ).with_columns(pl.col("stories").fill_null(0))
        return found if self.written is None else found.update(self.written, on="topic")

    @cached_property
    def subtopics(self) -> pl.DataFrame:
        return _counted(self.subtopic_catalogue, self.articles["subtopic"])


def _counted(catalogue: pl.DataFrame, labels: pl.Series) -> pl.DataFrame:
    sizes = labels.drop_nulls().value_counts(name="articles").cast({"articles": pl.Int64})
    listed = catalogue.join(
        sizes.with_columns(share=(pl.col("articles") / pl.sum("articles")).round(4)), on=labels.name
    )
    return listed.sort("articles", labels.name, descending=[True, False])


def _beside(table: pl.DataFrame, key: str, *others: pl.DataFrame) -> pl.DataFrame:
    for other in others:
        table = table.join(other, on=key, how="left", maintain_order="left")
    return table
