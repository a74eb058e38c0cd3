"""A digest's articles, or some of them, and all that can be said from those alone."""

from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from khabar.analysis.cache import AnalysisCache
from khabar.analysis.documents import Analyser, Documents
from khabar.editions.masthead import Masthead
from khabar.editions.prominence import prominence
from khabar.editions.story_edits import StoryEdits, edited_quotes, with_marks, without_dropped
from khabar.editions.topic_summaries import topic_summaries
from khabar.editions.trends import Trends
from khabar.editions.watch_list import WatchList
from khabar.section_model.find import main_sections
from khabar.section_model.iptc import OTHER
from khabar.section_model.result import section_table
from khabar.story_model.table import affair_table, story_table
from khabar.summaries.quotes import TOPIC_STORIES, story_disputes, story_quotes, summary_texts
from khabar.text.identify import ranked_shares

BETWEEN_TERMS = "; "
_UNKNOWN_SOURCE = "–"


@dataclass(frozen=True)
class Edition:
    """A filtered view of a digest's state, with the editor's changes applied.

    Attributes:
        articles: The corpus's own columns, the assignments, `is_first`, and `row`, which is always the number in the
            whole digest. `date` is empty where it is stray, and `stated_date` has what the input said. A
            large digest's have no `text` until `analysis` is asked for it.
        section_catalogue: Each section's IPTC code and printable names.
        topic_catalogue: Each topic's name, keywords, phrases, `typical_rows` and `is_leftovers`, and as `model_names`
            what its model called it in each language.
        subtopic_catalogue: Each subtopic's name, keywords, phrases, topic and theme.
        story_quotes: The sentences of each story's summary: story, row, field, start, end and text.
        story_disputes: The sentences in which a story's outlets disagree on a number, each with its `dispute`.
        written: By topic, an editor's own summary, keywords and phrases, each null where there is none.
        analyser: What finds the articles' boilerplate and languages.
        analysis: The texts that this run has analysed, shared with the state.
        story_edits: What an editor has set for each story.
        watch_list: The names that a report follows.
        masthead: The user's own title and logo.
    """

    articles: pl.DataFrame
    section_catalogue: pl.DataFrame
    topic_catalogue: pl.DataFrame
    subtopic_catalogue: pl.DataFrame
    story_quotes: pl.DataFrame
    story_disputes: pl.DataFrame
    written: pl.DataFrame
    analyser: Analyser
    analysis: AnalysisCache
    watch_list: WatchList = field(default_factory=WatchList)
    masthead: Masthead = field(default_factory=Masthead)
    story_edits: StoryEdits = field(default_factory=dict)

    def documents(self, wanted: pl.Expr) -> Documents:
        """Give the wanted articles with their analysis. Each text is tokenised once, when it is first needed."""
        return self.analysis.documents(self.articles.filter(wanted), self.analyser)

    def personalised(self, watch_list: WatchList, masthead: Masthead) -> "Edition":
        """Add a user's watch list and masthead. Unlike `replace`, this keeps the tables, which depend on neither."""
        edition = copy(self)
        vars(edition).update(watch_list=watch_list, masthead=masthead)
        return edition

    def only(self, wanted: pl.Expr) -> "Edition":
        """Keep the wanted articles. A story that loses any is summarised again, and a lone story is no affair."""
        articles = self.articles.filter(wanted)
        if len(articles) == len(self.articles):
            return self
        cut_stories = self.articles.remove(wanted)["story"]
        affair = pl.when(pl.col("story").n_unique().over("affair") > 1).then("affair")
        follows = pl.when(pl.col("follows").is_in(articles["story"].implode())).then("follows")
        copy_of = pl.when(pl.col("copy_of").is_in(articles["id"].implode())).then("copy_of")
        return replace(self, articles=articles.with_columns(affair, follows, copy_of)).summarised_again(cut_stories)

    def summarised_again(self, stories: pl.Series) -> "Edition":
        """Draw the summaries and disputes of these stories afresh from their articles."""
        is_stale = pl.col("story").is_in(stories.drop_nulls().implode())
        stale = self.documents(is_stale)
        quotes = pl.concat(
            [self.story_quotes.filter(~is_stale), edited_quotes(story_quotes(stale), self.story_edits, stale.articles)]
        )
        disputes = pl.concat(
            [self.story_disputes.filter(~is_stale), without_dropped(story_disputes(stale), self.story_edits)]
        )
        return replace(self, story_quotes=quotes, story_disputes=disputes)

    @cached_property
    def languages(self) -> list[str]:
        """The languages of the articles that have text, commonest first."""
        return list(ranked_shares(self.articles.drop_nulls("story")["language"].drop_nulls())) or ["en"]

    @cached_property
    def trends(self) -> Trends:
        return Trends.of(self.articles)

    @cached_property
    def prominence(self) -> pl.DataFrame:
        return prominence(self.articles)

    @cached_property
    def stories(self) -> pl.DataFrame:
        """The stories, pinned and then most widely reported first."""
        summaries = summary_texts(self.story_quotes, "story")
        trends = self.trends.verdicts("story")
        table = beside(self.story_facts(), "story", summaries, trends, self._summary_sources())
        return with_marks(table.select(pl.exclude("section"), "section"), self.story_edits)

    def story_facts(self) -> pl.DataFrame:
        """Say of each story what its own articles do. One in two topics is under the commoner."""
        topics = self._story_topics.sort("len", "typicality", "topic").group_by("story").agg(pl.last("topic"))
        return beside(story_table(self.articles), "story", topics, main_sections(self.articles, "story"))

    @cached_property
    def affairs(self) -> pl.DataFrame:
        """The affairs, largest first, each under the topic and the section that most of its articles have."""
        sizes = self.articles.drop_nulls(["affair", "topic"]).group_by("affair", "topic").len()
        topics = sizes.sort("len", "topic").group_by("affair").agg(pl.last("topic"))
        table = beside(
            affair_table(self.stories, self.articles), "affair", topics, main_sections(self.articles, "affair")
        )
        return table.select(pl.exclude("latest_headline"), "latest_headline")

    @cached_property
    def sections(self) -> pl.DataFrame:
        """Every section, largest first, with its counts of articles and of stories."""
        story_counts = self.stories.group_by("section").agg(stories=pl.len().cast(pl.Int64))
        table = beside(section_table(self.section_catalogue, self.articles["section"]), "section", story_counts)
        return table.with_columns(pl.col("stories").fill_null(0))

    @cached_property
    def topics(self) -> pl.DataFrame:
        """The `topic_facts`, each with its `summary`."""
        return beside(self.topic_facts, "topic", self._topic_summaries()).update(self.written, on="topic")

    @cached_property
    def topic_facts(self) -> pl.DataFrame:
        """The topics that have articles, largest first, and then any leftovers. Each has its `main_section`."""
        sizes = _counted(self.topic_catalogue.drop("typical_rows"), self.articles["topic"])
        sizes = sizes.sort("is_leftovers", maintain_order=True)
        story_counts = self.stories.group_by("topic").agg(stories=pl.len().cast(pl.Int64))
        typical = self.topic_catalogue.select("topic", row="typical_rows").explode("row")
        typical = typical.join(self.articles.select("topic", "row", "id"), on=["topic", "row"], maintain_order="left")
        typical = typical.group_by("topic").agg(typical="id")
        table = beside(sizes, "topic", story_counts, self.trends.verdicts("topic"), typical)
        is_other = pl.col("is_leftovers") & pl.col("section").is_not_null()
        main_section = pl.when(is_other).then(pl.lit(OTHER)).otherwise("section").alias("main_section")
        table = beside(table, "topic", main_sections(self.articles, "topic")).with_columns(main_section).drop("section")
        return table.with_columns(pl.col("stories").fill_null(0)).update(self.written, on="topic")

    @cached_property
    def subtopics(self) -> pl.DataFrame:
        return _counted(self.subtopic_catalogue, self.articles["subtopic"])

    @cached_property
    def _story_topics(self) -> pl.DataFrame:
        """How many articles each story has in each topic, and the most typical one's typicality."""
        return self.articles.drop_nulls("topic").group_by("story", "topic").agg(pl.len(), pl.max("typicality"))

    def _summary_sources(self) -> pl.DataFrame:
        """List the outlet and date of each line of a story's summary. A line is a run of one article's sentences."""
        lines = self.story_quotes.filter(pl.col("row").ne_missing(pl.col("row").shift()))
        date = pl.col("stated_date").dt.to_string("%Y-%m-%d %H:%M").str.strip_suffix(" 00:00")
        source = pl.concat_str("source", date, separator=", ", ignore_nulls=True)
        lines = beside(lines, "row", self.articles.select("row", source)).filter(
            (pl.col("source") != "").any().over("story")
        )
        return lines.group_by("story").agg(summary_sources=pl.col("source").replace("", _UNKNOWN_SOURCE))

    def _topic_summaries(self) -> pl.DataFrame:
        """Summarise each topic from its biggest stories or, if it leads in none, from those that it has a part of."""
        minor = self._story_topics.join(self.stories, on="topic", how="anti")
        minor = minor.sort("len", "story", descending=[True, False])
        ranked = pl.concat([self.stories.select("story", "topic"), minor.select("story", "topic")])
        leading = ranked.filter(pl.int_range(pl.len()).over("topic") < TOPIC_STORIES)
        documents = self.documents(pl.col("story").is_in(leading["story"].implode()))
        return topic_summaries(documents, leading, self.story_edits)


def with_name(level: str, catalogue: pl.DataFrame) -> list[pl.Expr]:
    """Select the column `topic` or `subtopic`, and beside it `topic_name` or `subtopic_name`."""
    ids = pl.col(level)
    return [ids, ids.replace_strict(catalogue[level], catalogue["name"], default=None).alias(f"{level}_name")]


def with_joined_lists(table: pl.DataFrame) -> pl.DataFrame:
    """Write each list of terms as one cell, as a spreadsheet needs."""
    return table.with_columns(pl.col(pl.List(pl.String)).list.join(BETWEEN_TERMS))


def beside(table: pl.DataFrame, key: str, *others: pl.DataFrame) -> pl.DataFrame:
    """Add the columns of other tables, matched by `key`."""
    for other in others:
        table = table.join(other, on=key, how="left", maintain_order="left")
    return table


def _counted(catalogue: pl.DataFrame, labels: pl.Series) -> pl.DataFrame:
    sizes = labels.drop_nulls().value_counts(name="articles").cast({"articles": pl.Int64})
    sizes = sizes.with_columns(share=(pl.col("articles") / pl.sum("articles")).round(4))
    return catalogue.join(sizes, on=labels.name).sort("articles", labels.name, descending=[True, False])
