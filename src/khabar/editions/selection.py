"""The articles that a page carries. However large the digest, the page stays small enough to forward."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from khabar.analysis.documents import Documents
from khabar.analysis.news import news_starts
from khabar.editions.display_language import tongue
from khabar.editions.edition import Edition
from khabar.story_model.table import HEADLINE_LETTERS

HEADLINES, HEADLINE_BYTES = 50_000, 12_000_000
TEXTS, TEXT_BYTES, TEXT_LETTERS = 6_000, 12_000_000, 60_000
TITLE_LETTERS = 300
TOP_LETTERS = 700  # captions, share bars and datelines end within these


@dataclass(frozen=True)
class Selection:
    edition: Edition

    @cached_property
    def articles(self) -> pl.DataFrame:
        """The most wanted first, each with its `place`, `headline`, `link`, and a `body` that starts at `top`.

        The body is null where there is no room for it. `tongue` and `body_tongue` are the languages to set them in.
        """
        title, text = pl.col("title").str.strip_chars(), pl.col("text")
        listed = self._most_wanted().head(HEADLINES).with_columns(title, text.str.head(TEXT_LETTERS))
        has_room = (text.str.len_bytes().cum_sum() <= TEXT_BYTES) & (pl.int_range(pl.len()) < TEXTS)
        listed = listed.with_columns(has_room=has_room).filter(
            pl.col("has_room") | (title != "") | (text.str.len_chars() <= TITLE_LETTERS)
        )
        tops = self._tops(listed.filter("has_room"))
        news = text.str.slice("top")
        listed = listed.with_columns(
            top=pl.Series(tops + [0] * (len(listed) - len(tops)), dtype=pl.Int64)
        ).with_columns(
            headline=pl.when(title != "").then(_opening(title, TITLE_LETTERS)).otherwise(_first_sentence(news)),
            body=pl.when("has_room").then(news).when(text == "").then(text),
            link=pl.when(pl.col("url").str.contains(r"^(?i:https?)://[^\s\p{Cc}]+$")).then("url"),
        )
        size = pl.sum_horizontal(pl.col("headline", "link").str.len_bytes())
        languages = self.edition.analyser.languages
        return (
            listed.filter(size.cum_sum() <= HEADLINE_BYTES)
            .with_columns(
                tongue=tongue(pl.col("headline"), pl.col("language"), languages),
                body_tongue=tongue(pl.col("body"), pl.col("language"), languages),
            )
            .drop("text")
            .with_row_index("place")
        )

    @cached_property
    def stories(self) -> pl.DataFrame:
        """The edition's stories, with the `place`, headline and tongue of their typical articles."""
        heads = self.articles.select("story", "place", "headline", "tongue", typical="id")
        heads = heads.unique(["story", "typical"], keep="first", maintain_order=True)
        stories = self.edition.stories.drop("headline").with_row_index("rank", 1)
        return stories.join(heads, on=["story", "typical"], maintain_order="left")

    @cached_property
    def quotes(self) -> pl.DataFrame:
        """The sentences of each whole summary: `start` and `end` in the body at `place`, and whether after a `gap`."""
        sources = self.articles.select("row", "place", "top", "body", "body_tongue", "headline")
        quotes = self.edition.story_quotes.filter(field="text").join(
            sources, on="row", how="left", maintain_order="left"
        )
        quotes = quotes.with_columns(pl.col("start", "end") - pl.col("top"))
        is_there = (pl.col("end") <= pl.col("body").str.len_chars()).fill_null(False)
        quotes = quotes.filter(is_there.all().over("story"), pl.col("text") != pl.col("headline"))
        last_end = pl.col("end").shift(fill_value=0)
        between = pl.col("body").str.slice(last_end, (pl.col("start") - last_end).clip(0))
        goes_on = (
            (pl.col("row") == pl.col("row").shift()) & (pl.col("start") >= last_end) & ~between.str.contains(r"\w")
        )
        gap = (pl.col("story") == pl.col("story").shift()) & ~goes_on
        return quotes.select("story", "place", "start", "end", "text", tongue="body_tongue", gap=gap.fill_null(False))

    def _most_wanted(self) -> pl.DataFrame:
        """A story counts by its best rank: overall, in its topic, among its trend, or by its date.

        Its headline and summary come at that rank, and its other reports, each outlet's first, at multiples of it.
        """
        stories, rank = self.edition.stories, pl.int_range(1, pl.len() + 1)
        latest = pl.col("last_date").rank("ordinal", descending=True)
        best = pl.min_horizontal(
            rank, rank.over("topic") * pl.col("topic").n_unique(), 2 * rank.over("trend"), 3 * latest
        )
        articles = self.edition.articles.join(stories.select("story", "typical", rank=best), on="story")
        articles = articles.sort("date", "key", "row", nulls_last=True)
        articles = articles.sort(rank.over("story", "source"), maintain_order=True)
        is_needed = (pl.col("id") == pl.col("typical")) | pl.col("row").is_in(
            self.edition.story_quotes["row"].implode()
        )
        order = pl.col("rank") * pl.when(is_needed).then(1).otherwise(1 + rank.over("story").sqrt())
        return articles.sort(order, "story", maintain_order=True)

    def _tops(self, articles: pl.DataFrame) -> list[int]:
        """Where each text's news begins, which is never after a sentence that a summary quotes."""
        heads = articles.select("language", title=pl.lit(""), text=pl.col("text").str.head(TOP_LETTERS))
        starts = news_starts(Documents(heads, self.edition.analyser))
        quoted = dict(self.edition.story_quotes.filter(field="text").group_by("row").agg(pl.min("start")).rows())
        return [min(start, quoted.get(row, start)) for row, start in zip(articles["row"], starts, strict=True)]


def _opening(text: pl.Expr, letters: int) -> pl.Expr:
    words = text.str.head(2 * letters).str.replace_all(r"\s{2,}|[^\S ]|\p{Cc}", " ").str.strip_chars()
    cut = words.str.head(letters).str.replace(r" \S*$", "") + "…"
    return pl.when(words.str.len_chars() > letters).then(cut).otherwise(words)


def _first_sentence(text: pl.Expr) -> pl.Expr:
    opening = _opening(text, HEADLINE_LETTERS)
    return opening.str.extract(r"^(.{30,}?(?:\w{4}[.!?]|[۔؟।。])) ").fill_null(opening)
