"""The few articles and stories that one answer carries, with their texts fetched from the store."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from khabar.editions.edition import Edition
from khabar.editions.selection import Selection, with_news

Ids = Collection[int]


@dataclass(frozen=True)
class Excerpt(Selection):
    """A selection in which an article's `position` is its row, so that a page can join one excerpt to another.

    Attributes:
        edition: The outline of what is shown.
        everything: The edition with its summaries, and with what is hidden.
        listed: The stories to carry, each with its typical article.
        summarised: Those of them whose summaries and disputes are wanted too.
        rows: Further articles to carry.
        read: Further articles to carry with their texts.
    """

    everything: Edition
    listed: Ids = ()
    summarised: Ids = ()
    rows: Ids = ()
    read: Ids = ()

    @cached_property
    def articles(self) -> pl.DataFrame:
        told = self._told
        typical = self.edition.articles.select("row", "story", typical="id").filter(_is_in("story", self.listed))
        typical = typical.join(self._listed_stories, on=["story", "typical"], how="semi")
        read = [*self.read, *told.story_quotes["row"], *told.story_disputes["row"]]
        listed = self.edition.articles.filter(_is_in("row", [*read, *self.rows, *typical["row"]]))
        has_room = _is_in("row", read) | (pl.col("title") == "")  # a missing title is cut from the news
        listed = listed.with_columns(has_room=has_room, position="row")
        with_texts = self.edition.analysis.with_texts(listed.filter("has_room"))
        quotes = self.everything.story_quotes.filter(_is_in("row", with_texts["row"]))
        told = replace(told, story_quotes=pl.concat([quotes, told.story_quotes]))
        return with_news(told, pl.concat([with_texts, listed.remove("has_room")]).sort("row"), pl.col("text"))

    @property
    def _listed_stories(self) -> pl.DataFrame:
        return self.edition.stories.filter(_is_in("story", self.listed))

    @cached_property
    def _told(self) -> Edition:
        """The summarised stories. One that is hidden in part is summarised again, as a report's is."""
        is_wanted = _is_in("story", self.summarised)
        whole = self.everything
        told = replace(
            whole,
            articles=whole.articles.filter(is_wanted),
            story_quotes=whole.story_quotes.filter(is_wanted),
            story_disputes=whole.story_disputes.filter(is_wanted),
        )
        return told if len(self.edition.articles) == len(whole.articles) else told.only(~pl.col("is_hidden"))


def _is_in(column: str, ids: Ids) -> pl.Expr:
    return pl.col(column).cast(pl.Int64).is_in(pl.Series(ids, dtype=pl.Int64).implode())
