"""The tables that a report shows of an edition. Its pages draw these, and `front_page` chooses from them."""

from functools import cached_property

import polars as pl

from khabar.editions.display_language import display_language, display_languages
from khabar.editions.edition import Edition, beside
from khabar.editions.forwarding import fit_to_forward
from khabar.editions.prominence import leading_first
from khabar.editions.selection import Selection
from khabar.editions.trends import Trends
from khabar.editions.tuning import TUNING
from khabar.section_model.find import main_sections
from khabar.section_model.iptc import LANGUAGES
from khabar.story_model.table import affair_table
from khabar.text.languages.naming import BETWEEN_LANGUAGES

MOST_TIED = 3

_OUTLETS = pl.col("outlets").list.len()
_TIED = pl.col("first_outlets").list.len()
# Being first means something only if another outlet came later, and few reports share the very same time.
_FIRST_OUTLETS = pl.when(_TIED.is_between(1, MOST_TIED) & (_TIED < _OUTLETS)).then("first_outlets")
_SHOWN = (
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
    "peak",
    "main_section",
)
_SHOWN_OF_SECTION = ("section", "number", "share", "stories", "shares", "peak")


class Contents:
    """The tables of a report.

    Attributes:
        edition: The edition, with nothing left in it that must not be forwarded.
    """

    def __init__(self, edition: Edition) -> None:
        self.edition = fit_to_forward(edition)

    @cached_property
    def selection(self) -> Selection:
        """The articles that a page has room for."""
        return Selection(self.edition)

    @cached_property
    def usable(self) -> pl.DataFrame:
        """The edition's articles that have text."""
        return self.edition.articles.drop_nulls("story")

    @property
    def languages(self) -> list[str]:
        """The languages of those articles, commonest first."""
        return self.edition.languages

    @property
    def trends(self) -> Trends:
        return self.edition.trends

    @cached_property
    def stories(self) -> pl.DataFrame:
        return with_telling_firsts(self.selection.stories)

    @cached_property
    def outlets(self) -> pl.DataFrame:
        """A row per outlet, largest first, over all the edition's articles.

        It has the outlet's `articles`, their `counts` in each of its `topics`, its `shared` stories, those that it
        alone had `first`, and its `exclusives`.
        """
        stories = self.edition.stories
        by_topic = self.usable.drop_nulls("source").group_by("source", "topic").len().sort("topic")
        table = by_topic.group_by("source").agg(articles=pl.sum("len"), topics="topic", counts="len")
        credits = {
            "shared": stories.filter(_OUTLETS > 1)["outlets"],
            "first": stories.filter(_FIRST_OUTLETS.list.len() == 1)["first_outlets"],
            "exclusives": stories.filter(_OUTLETS == 1)["outlets"],
        }
        counts = [outlets.explode().alias("source").value_counts(name=name) for name, outlets in credits.items()]
        table = beside(table, "source", *counts).with_columns(pl.col(*credits).fill_null(0))
        return table.sort("articles", "source", descending=[True, False])

    @cached_property
    def leaders(self) -> pl.DataFrame:
        """A row per `topic`, with the `source` that has most of its `articles`. Of equals, it is the larger outlet."""
        counts = self.outlets.select("source", topic="topics", articles="counts").explode("topic", "articles")
        ranked = counts.drop_nulls("topic").sort("articles", descending=True, maintain_order=True)
        return ranked.unique("topic", keep="first", maintain_order=True)

    @cached_property
    def topics(self) -> dict[int, dict]:
        return self._described(self.edition.topic_facts.drop("trend"), "topic", self.trends)

    @cached_property
    def subtopics(self) -> dict[int, dict]:
        """The subtopics that divide their topic."""
        trends = Trends.of(self.usable.with_columns(topic="subtopic"))
        listed = self.edition.subtopics.filter(pl.len().over("topic") > 1, pl.col("name") != "")
        sizes = self.usable.group_by("subtopic").agg(stories=pl.n_unique("story"))
        return self._described(beside(listed, "subtopic", sizes), "subtopic", trends)

    @cached_property
    def affairs(self) -> pl.DataFrame:
        """The affairs that the page has a story of, with the display languages of their names and latest headlines."""
        stories = self.edition.stories.update(self.stories.select("story", "headline"), on="story")
        return self.affairs_of(stories).join(self.stories, on="affair", how="semi", maintain_order="left")

    def affairs_of(self, stories: pl.DataFrame) -> pl.DataFrame:
        """Describe the affairs that these are all the stories of."""
        is_within = pl.col("affair").is_in(stories["affair"].drop_nulls().unique().implode())
        articles = self.edition.articles.select("row", "affair", "affair_name", "section").filter(is_within)
        table = beside(affair_table(stories, articles), "affair", main_sections(articles, "affair"))
        unknown = pl.lit(None, pl.String)
        typed = stories.filter("editors_headline")["headline"].implode()
        return table.with_columns(
            editors_headline=pl.col("name").is_in(typed) | pl.col("latest_headline").is_in(typed),
            display_language=display_language(pl.col("name"), unknown, self.languages),
            latest_display_language=display_language(pl.col("latest_headline"), unknown, self.languages),
        )

    @cached_property
    def editors_summaries(self) -> dict[int, tuple[str, str]]:
        """By topic, the summary that an editor wrote by hand, with its display language."""
        written = self.edition.written.drop_nulls("summary").filter(pl.col("topic").is_in(list(self.topics)))
        return self._typed(written, "topic", "summary")

    @cached_property
    def typed_headlines(self) -> dict[int, tuple[str, str]]:
        """By story, the headline that an editor typed, with its display language."""
        return self._typed(self.edition.stories.filter("editors_headline"), "story", "headline")

    @cached_property
    def typed_summaries(self) -> dict[int, tuple[str, str]]:
        """By story, the sentences that an editor added to its summary, with their display language."""
        return self._typed(self.edition.stories.drop_nulls("editors_summary"), "story", "editors_summary")

    @cached_property
    def sections(self) -> dict[str, dict]:
        """By key, each section that has anything to show, largest first, with a `number` for its colour."""
        groups = (self.edition.stories["section"], self.edition.topic_facts["main_section"], self.affairs["section"])
        table = self.edition.sections.filter(pl.col("section").is_in(pl.concat(groups).implode()))
        table = table.with_row_index("number")
        numbered = beside(self.usable, "section", table.select("section", "number")).with_columns(topic="number")
        shares = _shares_over_time(Trends.of(numbered)).rename({"topic": "number"})
        sections = {}
        for row in beside(table, "number", shares).rows(named=True):
            names = self.with_languages([row[f"name_{language}"] for language in LANGUAGES])
            sections[row["section"]] = {column: row[column] for column in _SHOWN_OF_SECTION} | {"names": names}
        return sections

    def with_languages(self, names: list[str]) -> list[tuple[str, str]]:
        """Pair names of outlets, sections or topics, or keywords, with their display languages."""
        return [(name, self._display_languages[name]) for name in names]

    @cached_property
    def leading(self) -> pl.DataFrame:
        """The `stories`, pinned and then most prominent first."""
        return self._in_leading_order(self.stories)

    def _in_leading_order(self, stories: pl.DataFrame) -> pl.DataFrame:
        others = leading_first(stories.filter(~pl.col("pinned")), self.edition.prominence)
        return pl.concat([stories.filter("pinned"), others])

    @cached_property
    def _display_languages(self) -> dict[str, str]:
        names = self.usable["source"].drop_nulls().unique().to_list()
        names += [name for language in LANGUAGES for name in self.edition.section_catalogue[f"name_{language}"]]
        for row in self.edition.topic_facts.rows(named=True) + self.edition.subtopics.rows(named=True):
            names += [name for listed in _names_in(row).values() for name in listed]
        return dict(zip(names, display_languages(names, self.languages), strict=True))

    def _typed(self, table: pl.DataFrame, level: str, column: str) -> dict[int, tuple[str, str]]:
        texts = table[column].to_list()
        pairs = zip(texts, display_languages(texts, self.languages), strict=True)
        return dict(zip(table[level], pairs, strict=True))

    def _described(self, table: pl.DataFrame, level: str, trends: Trends) -> dict[int, dict]:
        """Describe each topic or subtopic, by id. `trends` has their ids in its column `topic`."""
        shares = _shares_over_time(trends)
        facts = [part.rename({"topic": level}) for part in (trends.verdicts("topic"), trends.growth("topic"), shares)]
        groups = {}
        for row in beside(table, level, *facts).rows(named=True):
            names = {kind: self.with_languages(listed) for kind, listed in _names_in(row).items()}
            groups[row[level]] = {column: cell for column, cell in row.items() if column in _SHOWN} | names
        return groups


def with_telling_firsts(stories: pl.DataFrame) -> pl.DataFrame:
    """Keep `first_outlets` only where that is worth saying."""
    return stories.with_columns(first_outlets=_FIRST_OUTLETS)


def _shares_over_time(trends: Trends) -> pl.DataFrame:
    """List each topic's `shares`, with gaps for thin periods, and its `peak` if enough articles vouch for that."""
    share = pl.when(~pl.col("period").is_in(trends.thin_periods.implode())).then(pl.col("share").round(3))
    table = beside(trends.shares("topic").with_columns(share), "period", trends.axis)
    highest = pl.struct("share", "total", step=pl.int_range(pl.len())).sort_by(pl.col("share").fill_null(0), "total")
    table = table.group_by("topic").agg(shares="share", peak=highest.last())
    is_solid = pl.col("peak").struct["total"] >= TUNING.solid_articles
    has_bars = pl.col("shares").list.max() > 0
    return table.with_columns(pl.when(has_bars).then("shares"), pl.when(has_bars & is_solid).then("peak"))


def _names_in(row: dict) -> dict[str, list[str]]:
    return {
        "names": row["name"].split(BETWEEN_LANGUAGES),
        "themes": row.get("theme_name", "").split(BETWEEN_LANGUAGES),
        "keywords": list(dict.fromkeys(row["phrases"] + row["keywords"])),
    }
