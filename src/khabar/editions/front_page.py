"""What stands on a report's front page, and so in its Markdown brief."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from khabar.editions.contents import Contents
from khabar.section_model.iptc import OTHER

TOP_STORIES = 5  # this number and the next both fill rows of three after a wide lead
TOP_HEADLINES = 11  # in their place, where there are no summaries
PANEL_ITEMS = 5
RUNNING_AFFAIRS = 6
SECTION_STORIES = 4
WIDE_SECTION_STORIES = 8
WIDE_SHARE = 0.1  # a section with this much of the news runs across the page, if it has the stories to fill it
SECTION_AFFAIRS = 2
OTHER_HEADLINES = 3


@dataclass(frozen=True)
class FrontPage:
    """The few stories, affairs and topics that are chosen from a report's contents, each as a dictionary."""

    contents: Contents

    @cached_property
    def top_stories(self) -> list[dict]:
        """The leading stories, each with its summary's `quotes`, its `affair` as a row or None, and `is_disputed`."""
        selection = self.contents.selection
        stories = self.contents.leading.head(TOP_STORIES if len(selection.quotes) else TOP_HEADLINES).rows(named=True)
        affairs = self.contents.affairs.rows_by_key("affair", named=True, include_key=True, unique=True)
        for story in stories:
            story["quotes"] = selection.quotes.filter(story=story["story"]).to_dicts()
            story["affair"] = affairs.get(story["affair"])
            story["is_disputed"] = story["story"] in selection.disputes["story"]
        return stories

    @cached_property
    def other_headlines(self) -> list[dict]:
        """How other outlets put the lead story."""
        lead = self.top_stories[0]
        reports = self.contents.selection.articles.filter(story=lead["story"]).drop_nulls("source")
        reports = reports.sort(pl.col("position") != lead["position"], "date", "position")
        reports = reports.filter(pl.col("headline").is_first_distinct()).filter(pl.col("source").is_first_distinct())
        return reports.slice(0 if lead["editors_headline"] else 1, OTHER_HEADLINES).rows(named=True)

    @cached_property
    def running_affairs(self) -> list[dict]:
        """The first of the affairs that have no section to stand in."""
        return self._ranked_affairs.filter(pl.col("section").is_null()).head(RUNNING_AFFAIRS).rows(named=True)

    @cached_property
    def rising_topics(self) -> list[dict]:
        """Topics and then subtopics, by how much of the news they gained. A new subtopic shows as its new stories."""
        grown = [topic for topic in self.contents.topics.values() if topic["trend"]]
        grown += [subtopic for subtopic in self.contents.subtopics.values() if subtopic["trend"] == "rising"]
        return sorted(grown, key=lambda group: ("subtopic" in group, group["before"] - group["now"]))[:PANEL_ITEMS]

    @cached_property
    def rising_stories(self) -> list[dict]:
        room = max(2, PANEL_ITEMS - len(self.rising_topics))
        return self.contents.stories.filter(trend="rising").head(room).rows(named=True)

    @cached_property
    def new_stories(self) -> list[dict]:
        return self.contents.stories.filter(trend="new").head(PANEL_ITEMS).rows(named=True)

    @cached_property
    def section_blocks(self) -> list[dict]:
        """The `sections`, each with its `topics`, its first `affairs`, its `next_stories` and whether it `is_wide`."""
        blocks = []
        for key, section in self.contents.sections.items():
            stories = self._below_top.filter(section=key)
            is_wide = section["share"] >= WIDE_SHARE and len(stories) >= WIDE_SECTION_STORIES
            block = {
                "is_wide": is_wide,
                "next_stories": stories.head(WIDE_SECTION_STORIES if is_wide else SECTION_STORIES).rows(named=True),
                "affairs": self._ranked_affairs.filter(section=key).head(SECTION_AFFAIRS).rows(named=True),
                "topics": [topic for topic in self.contents.topics.values() if topic["main_section"] == key],
            }
            blocks.append(section | block)
        return sorted(blocks, key=lambda block: (block["section"] == OTHER, not block["is_wide"]))

    @cached_property
    def topic_blocks(self) -> list[dict]:
        """The topics that have no section to stand in, each with its `next_stories`."""
        blocks = []
        for topic in self.contents.topics.values():
            if topic["main_section"] is None:
                stories = self._below_top.filter(topic=topic["topic"]).head(SECTION_STORIES)
                blocks.append(topic | {"next_stories": stories.rows(named=True)})
        return blocks

    @cached_property
    def _below_top(self) -> pl.DataFrame:
        return self.contents.leading.slice(len(self.top_stories))

    @cached_property
    def _ranked_affairs(self) -> pl.DataFrame:
        """The affairs, largest first, of which those with news in the recent periods come before the rest."""
        is_running = pl.col("last_date").dt.date() >= pl.lit(self.contents.trends.recent, pl.Date)
        return self.contents.affairs.sort(is_running.fill_null(False), descending=True, maintain_order=True)
