"""A report's contents for a server, each part made when a page first needs it."""

from functools import cached_property

import polars as pl

from khabar.desk.excerpt import Excerpt, Ids
from khabar.editions.contents import Contents
from khabar.editions.edition import Edition
from khabar.editions.front_page import PANEL_ITEMS, SECTION_STORIES, TOP_HEADLINES, TOP_STORIES, WIDE_SECTION_STORIES
from khabar.editions.selection import HEADER_LETTERS, MAPPED, MAPPED_LETTERS, Selection, points_of, with_news


class LiveContents(Contents):
    """Contents that count every article and story, and whose `selection` has only those of the front page.

    Nothing here is forwarded, so links and texts stay as the digest has them.
    """

    def __init__(self, outline: Edition, everything: Edition) -> None:
        self.edition = outline
        self._everything = everything

    def excerpt(self, listed: Ids = (), summarised: Ids = (), rows: Ids = (), read: Ids = ()) -> Excerpt:
        return Excerpt(self.edition, self._everything, listed, summarised, rows, read)

    def laid_out(self) -> pl.DataFrame:
        """Choose the articles for the map, and give each `row` its headline and its place at `x` and `y`."""
        chosen = Selection(self.edition).most_wanted(MAPPED).with_columns(has_room=True)
        chosen = self.edition.analysis.with_texts(chosen)
        opening = pl.col("text").str.head(HEADER_LETTERS + MAPPED_LETTERS)
        articles = with_news(self.edition, chosen.with_columns(opening), pl.col("text"))
        points = points_of(self.edition, articles)
        shown = articles.head(len(points)).select(
            "row", "headline", "link", "display_language", "body_display_language"
        )
        return shown.with_columns(x=points.real, y=points.imag)

    @cached_property
    def selection(self) -> Excerpt:
        place = pl.int_range(pl.len())
        leads_section = place.over("section") < TOP_HEADLINES + WIDE_SECTION_STORIES
        unfiled = [topic["topic"] for topic in self.topics.values() if topic["main_section"] is None]
        leads_topic = pl.col("topic").is_in(unfiled) & (place.over("topic") < TOP_HEADLINES + SECTION_STORIES)
        leading = self._ranked.filter(leads_section | leads_topic)["story"]
        moving = self.edition.stories.select("story", "trend").drop_nulls().filter(place.over("trend") < PANEL_ITEMS)
        reports = self.edition.articles.filter(pl.col("story").is_in(leading.head(1).implode()))["row"]
        return self.excerpt([*leading, *moving["story"]], leading.head(TOP_STORIES).to_list(), reports.to_list())

    @cached_property
    def affairs(self) -> pl.DataFrame:
        return self.affairs_of(self.edition.stories)

    @cached_property
    def _ranked(self) -> pl.DataFrame:
        return self._in_leading_order(self.edition.stories.select("story", "section", "topic", "pinned"))

    @cached_property
    def leading(self) -> pl.DataFrame:
        return self._ranked.select("story").join(self.stories, on="story", maintain_order="left")
