"""The articles that a page carries. However large the digest, the page stays small enough to forward."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from khabar.analysis.documents import Documents
from khabar.analysis.news import news_starts
from khabar.editions.display_language import display_language
from khabar.editions.edition import Edition, beside
from khabar.editions.prominence import leading_first
from khabar.story_model.table import HEADLINE_LETTERS
from khabar.topic_model.layout import Points, lay_out

HEADLINES = 50_000
TEXTS = 6_000
MAPPED = 5_000
MOST_BYTES = 12_000_000  # of the headlines with their links, and again of the texts
TEXT_LETTERS = 60_000
TITLE_LETTERS = 300
HEADER_LETTERS = 700  # captions, share bars and datelines end within these
MAPPED_LETTERS = 200  # the map compares this much of each article's news, beside its title
LINK = pl.when(pl.col("url").str.contains(r"^(?i:https?)://[^\s\p{Cc}]+$")).then("url").alias("link")
_TITLE = pl.col("title").str.strip_chars()
_IS_TEXT = pl.col("field") == "text"


@dataclass(frozen=True)
class Selection:
    edition: Edition

    @cached_property
    def articles(self) -> pl.DataFrame:
        """The articles, most wanted first, each with its `position`, `headline`, `link` and `body`.

        The body is the text from `news_start` on, or null where there is no room for it. `display_language` and
        `body_display_language` are the languages to set the headline and the body in.
        """
        text = pl.col("text").str.head(TEXT_LETTERS)
        has_room = (text.str.len_bytes().cum_sum() <= MOST_BYTES) & (pl.row_index() < TEXTS)
        listed = self.most_wanted(HEADLINES)
        listed = pl.concat([self.edition.analysis.with_texts(listed.head(TEXTS)), listed.slice(TEXTS)])
        listed = listed.with_columns(has_room=has_room)
        listed = listed.filter(pl.col("has_room") | (_TITLE != "") | (text.str.len_chars() <= TITLE_LETTERS))
        listed = with_news(self.edition, listed, text)
        listed = listed.filter(pl.sum_horizontal(pl.col("headline", "link").str.len_bytes()).cum_sum() <= MOST_BYTES)
        return listed.with_row_index("position")

    @cached_property
    def stories(self) -> pl.DataFrame:
        """The edition's stories, with their typical articles' positions, and their headlines' display languages."""
        typical = self.articles.select("story", "position", "headline", "display_language", typical="id")
        typical = typical.unique(["story", "typical"], keep="first", maintain_order=True)
        stories = self._listed_stories.drop("headline").join(typical, on=["story", "typical"], maintain_order="left")
        typed = self._listed_stories.filter("editors_headline").select("story", "headline")
        language = display_language(pl.col("headline"), pl.lit(None, pl.String), self.edition.analyser.languages)
        return stories.update(typed.with_columns(display_language=language), on="story")

    @cached_property
    def quotes(self) -> pl.DataFrame:
        """The sentences of each whole summary: `start` and `end` in the body at `position`, and any `gap` before.

        A title has no span, and is shown only beside sentences from a text, since alone it is one more headline.
        The last of a run from one article `is_cited`, if that article has a `source` or a `stated_date` to give.
        """
        quotes = self._placed(self._told.story_quotes.filter(_IS_TEXT.any().over("story")))
        is_in_body = (pl.col("end") <= pl.col("body").str.len_chars()).fill_null(False)
        is_in_page = pl.when(_IS_TEXT).then(is_in_body).otherwise(pl.col("position").is_not_null())
        quotes = quotes.filter(is_in_page.all().over("story"), ~_IS_TEXT | (pl.col("text") != pl.col("headline")))
        last_end = pl.col("end").shift(fill_value=0)
        between = pl.col("body").str.slice(last_end, (pl.col("start") - last_end).clip(0))
        is_later_in_article = (pl.col("row") == pl.col("row").shift()) & (pl.col("start") >= last_end)
        goes_on = is_later_in_article & ~between.str.contains(r"\w")
        ends_a_run = pl.col("row").ne_missing(pl.col("row").shift(-1))
        is_cited = ends_a_run & pl.any_horizontal(pl.col("source", "stated_date").is_not_null())
        gap = ((pl.col("story") == pl.col("story").shift()) & ~goes_on & ~is_cited.shift()).fill_null(False)
        shown = ("story", "position", "start", "end", "text", "display_language", "source", "stated_date")
        return quotes.select(*shown, gap=gap, is_cited=is_cited)

    @cached_property
    def disputes(self) -> pl.DataFrame:
        """The sides of each whole `dispute`: its `text`, and where that is in the body, if the page has it there."""
        sides = self._placed(self._told.story_disputes)
        sides = sides.filter(pl.col("position").is_not_null().all().over("story", "dispute"))
        span = pl.when(pl.col("start") >= 0).then(pl.col("start", "end"))
        return sides.select("story", "dispute", "position", "text", span)

    @cached_property
    def map_points(self) -> Points:
        """A point on the map for each of the first articles."""
        return points_of(self.edition, self.articles.head(MAPPED))

    @property
    def _listed_stories(self) -> pl.DataFrame:
        return self.edition.stories

    @property
    def _told(self) -> Edition:
        """The edition that has the summaries."""
        return self.edition

    def _placed(self, quotes: pl.DataFrame) -> pl.DataFrame:
        """Put beside each quote its article's place in the page, and count its span from the start of the body."""
        facts = ("position", "news_start", "body", "headline", "source", "stated_date")
        placed = beside(quotes, "row", self.articles.select("row", *facts, "display_language", "body_display_language"))
        return placed.with_columns(
            pl.when(_IS_TEXT).then(pl.col("start", "end") - pl.col("news_start")),
            display_language=pl.when(_IS_TEXT).then("body_display_language").otherwise("display_language"),
        )

    def most_wanted(self, count: int) -> pl.DataFrame:
        """Take articles by their story's best rank: overall, in its topic, among its trend, by date or prominence.

        A story's headline and summary come at that rank. Its other reports, each outlet's first, come at multiples.
        """
        rank = pl.int_range(1, pl.len() + 1)
        rank_in_topic = rank.over("topic") * pl.col("topic").n_unique()
        rank_by_date = pl.col("last_date").rank("ordinal", descending=True)
        best_rank = pl.min_horizontal(rank, rank_in_topic, 2 * rank.over("trend"), 3 * rank_by_date)
        stories = self.edition.stories.select("story", "typical", rank=best_rank)
        leading = leading_first(stories.select("story"), self.edition.prominence).with_columns(lead=rank)
        stories = beside(stories, "story", leading).with_columns(rank=pl.min_horizontal("rank", "lead")).drop("lead")
        stories = stories.filter(pl.col("rank") <= pl.col("rank").bottom_k(count).max())  # these alone fill the count
        articles = self.edition.articles.select("story", "source", "date", "key", "row", "id", place=pl.row_index())
        articles = articles.join(stories, on="story").sort("date", "key", "row", nulls_last=True)
        articles = articles.sort(rank.over("story", "source"), maintain_order=True)
        quoted_rows = pl.concat([self.edition.story_quotes["row"], self.edition.story_disputes["row"]])
        is_quoted = pl.col("row").is_in(quoted_rows.implode())
        is_needed = is_quoted | (pl.col("id") == pl.col("typical"))
        order = pl.col("rank") * pl.when(is_needed).then(1).otherwise(1 + rank.over("story").sqrt())
        return self.edition.articles[articles.sort(order, "story", maintain_order=True)["place"].head(count)]


def with_news(edition: Edition, articles: pl.DataFrame, text: pl.Expr) -> pl.DataFrame:
    """Add the columns that `Selection.articles` describes. An article that `has_room` gets its body from `text`."""
    starts = _news_starts(edition, articles.filter("has_room"))
    articles = articles.with_columns(beside(articles.select("row"), "row", starts)["news_start"].fill_null(0))
    news = text.str.slice("news_start")
    body = pl.when("has_room").then(news).when(text == "").then(text)
    articles = articles.with_columns(headline=_headlines(articles, news), body=body, link=LINK)
    languages = edition.analyser.languages
    return articles.with_columns(
        display_language=display_language(pl.col("headline"), pl.col("language"), languages),
        body_display_language=display_language(pl.col("body"), pl.col("language"), languages),
    )


def points_of(edition: Edition, mapped: pl.DataFrame) -> Points:
    """Place on the map each article that `with_news` gave, by its title and the opening of its news."""
    if len(mapped) < 2:
        return np.zeros(0, complex)
    mapped = edition.analysis.with_texts(mapped)
    openings = mapped.select("title", pl.col("text").str.slice("news_start", MAPPED_LETTERS))
    return lay_out(mapped, Documents(openings).tokens)


def with_headlines(edition: Edition, articles: pl.DataFrame) -> pl.DataFrame:
    """Give each of these articles the `headline` that a page would, and the `display_language` of that."""
    articles = edition.analysis.with_texts(articles)
    articles = beside(articles, "row", _news_starts(edition, articles.filter(_TITLE == "")))
    news = pl.col("text").str.slice(pl.col("news_start").fill_null(0))
    articles = articles.with_columns(headline=_headlines(articles, news))
    language = display_language(pl.col("headline"), pl.col("language"), edition.analyser.languages)
    return articles.with_columns(display_language=language)


def _news_starts(edition: Edition, articles: pl.DataFrame) -> pl.DataFrame:
    """Find `news_start` for each row where it may be above 0. It is never after a sentence that is quoted."""
    first_quotes = edition.story_quotes.filter(field="text").group_by("row").agg(quoted=pl.min("start"))
    articles = beside(articles.select("row", "language", "text"), "row", first_quotes)
    articles = articles.filter(pl.col("quoted").ne_missing(0))
    headers = articles.select("language", title=pl.lit(""), text=pl.col("text").str.head(HEADER_LETTERS))
    starts = news_starts(Documents(headers, edition.analyser))
    return articles.select("row", news_start=pl.min_horizontal(pl.Series(starts, dtype=pl.Int64), "quoted"))


def _headlines(articles: pl.DataFrame, news: pl.Expr) -> pl.Series:
    """Give each article its title, or else the first sentence of its `news`."""
    sources = articles.select(title=pl.when(_TITLE != "").then(_TITLE), news=pl.when(_TITLE == "").then(news))
    opening = _opening(sources["news"], HEADLINE_LETTERS)
    first_sentence = opening.str.extract(r"^(.{30,}?(?:\w{4}[.!?]|[۔؟।。])) ").fill_null(opening)
    return _opening(sources["title"], TITLE_LETTERS).fill_null(first_sentence)


def _opening(texts: pl.Series, letters: int) -> pl.Series:
    words = texts.str.head(2 * letters).str.replace_all(r"\s{2,}|[^\S ]|\p{Cc}", " ").str.strip_chars()
    too_long = words.set((words.str.len_chars() <= letters).fill_null(False), None)
    return (too_long.str.head(letters).str.replace(r" \S*$", "") + "…").fill_null(words)
