"""An edition as plain lists and dictionaries, which the page, its scripts and the Markdown brief all draw from."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import polars as pl

from khabar.editions.display_language import tongues
from khabar.editions.edition import Edition
from khabar.editions.naming import SIDES
from khabar.editions.outlets import FIRST_OUTLETS, outlet_table
from khabar.editions.selection import Selection
from khabar.editions.trends import Trends

TOP_STORIES, TOP_HEADLINES = 5, 11  # with summaries, and without; either fills rows of three after a wide lead
PANEL_ITEMS, SECTION_STORIES, OTHER_HEADLINES = 5, 4, 3


@dataclass(frozen=True)
class Paper:
    edition: Edition

    @cached_property
    def selection(self) -> Selection:
        return Selection(self.edition)

    @cached_property
    def usable(self) -> pl.DataFrame:
        return self.edition.articles.drop_nulls("story")

    @cached_property
    def languages(self) -> list[str]:
        """Those of this edition's articles, commonest first."""
        counts = self.usable["language"].value_counts().sort("count", "language", descending=True)
        return counts["language"].to_list() or ["en"]

    @cached_property
    def outlets(self) -> pl.DataFrame:
        return outlet_table(self.edition)

    @cached_property
    def days(self) -> tuple[date, date] | None:
        """The first and the last, without the odd stray date."""
        axis, days = self.edition.trends.axis["period"], self.usable["date"].drop_nulls().dt.date()
        strays = self.edition.trends.strays["period"].implode()
        return None if axis.is_empty() else tuple(days.filter(~days.is_in(strays)).sort()[[0, -1]])

    @cached_property
    def stories(self) -> pl.DataFrame:
        return self.selection.stories.with_columns(first_outlets=FIRST_OUTLETS)

    @cached_property
    def topics(self) -> dict[int, dict]:
        return self._described(self.edition.topics, "topic", self.edition.trends)

    @cached_property
    def subtopics(self) -> dict[int, dict]:
        """Those that divide their topic."""
        trends = Trends.of(self.usable.with_columns(topic="subtopic"))
        listed = self.edition.subtopics.filter(pl.len().over("topic") > 1, pl.col("name") != "")
        return self._described(listed, "subtopic", trends)

    @cached_property
    def top_stories(self) -> list[dict]:
        stories = self.stories.head(TOP_STORIES if len(self.selection.quotes) else TOP_HEADLINES).rows(named=True)
        return [story | {"quotes": self.selection.quotes.filter(story=story["story"]).to_dicts()} for story in stories]

    @cached_property
    def other_headlines(self) -> list[dict]:
        """How other outlets put the lead story."""
        own = self.selection.articles.filter(story=self.top_stories[0]["story"]).drop_nulls("source")
        own = own.sort(pl.col("place") != self.top_stories[0]["place"], "date", "place")
        own = own.filter(pl.col("headline").is_first_distinct()).filter(pl.col("source").is_first_distinct())
        return own[1 : 1 + OTHER_HEADLINES].rows(named=True)

    @cached_property
    def rising(self) -> list[dict]:
        """Topics and then subtopics, by how much of the news they gained. A new subtopic shows as its new stories."""
        grown = [topic for topic in self.topics.values() if topic["trend"]]
        grown += [subtopic for subtopic in self.subtopics.values() if subtopic["trend"] == "rising"]
        return sorted(grown, key=lambda group: ("subtopic" in group, group["before"] - group["now"]))[:PANEL_ITEMS]

    def trending(self, trend: str) -> list[dict]:
        room = PANEL_ITEMS if trend == "new" else max(2, PANEL_ITEMS - len(self.rising))
        return self.stories.filter(trend=trend).head(room).rows(named=True)

    def section(self, topic: int) -> list[dict]:
        """A topic's biggest stories below the top ones."""
        return self.stories[len(self.top_stories) :].filter(topic=topic).head(SECTION_STORIES).rows(named=True)

    def tongued(self, texts: list[str]) -> list[tuple[str, str]]:
        return [(text, self._tongues[text]) for text in texts]

    @cached_property
    def _tongues(self) -> dict[str, str]:
        texts = self.outlets["source"].to_list()
        for table in (self.edition.topics, self.edition.subtopics):
            for row in table.rows(named=True):
                texts += [*row["keywords"], *row["phrases"], *row["name"].split(SIDES)]
                texts += row.get("theme_name", "").split(SIDES)
        return dict(zip(texts, tongues(texts, self.languages), strict=True))

    def _described(self, table: pl.DataFrame, level: str, trends: Trends) -> dict[int, dict]:
        shares = trends.shares("topic").group_by("topic").agg(shares=pl.col("share").round(3))
        for facts in (trends.verdicts("topic"), trends.growth("topic"), shares):
            table = table.drop(set(facts.columns) - {"topic"}, strict=False)
            table = table.join(facts.rename({"topic": level}), on=level, how="left", maintain_order="left")
        kept = {
            "topic",
            "subtopic",
            "name",
            "articles",
            "share",
            "stories",
            "theme",
            "trend",
            "before",
            "now",
            "shares",
        }
        return {
            row[level]: {name: value for name, value in row.items() if name in kept}
            | {
                "names": self.tongued(row["name"].split(SIDES)),
                "themes": self.tongued(row.get("theme_name", "").split(SIDES)),
                "keywords": self.tongued(list(dict.fromkeys(row["phrases"] + row["keywords"]))),
            }
            for row in table.rows(named=True)
        }
