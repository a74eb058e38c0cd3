"""What an edition's articles say of the watched names."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from khabar.analysis.search.tree import naming_terms
from khabar.corpus.output.notebook import html_table
from khabar.editions.edition import Edition, beside
from khabar.editions.forwarding import WEB_LINK
from khabar.editions.matching import fitting
from khabar.editions.watching.sentences import naming_sentences, sentences_of
from khabar.progress import log
from khabar.types import Flags

_SPELLING = pl.Schema({"name": pl.String(), "term": pl.Int64(), "spelling": pl.String()})
_COUNT = pl.len().cast(pl.Int64)


@dataclass(frozen=True)
class Mentions:
    """What the articles say of some watched names, as Polars frames. `Digest.watched` makes one.

    A mention is an article that fits a name's query, however often it names it.
    """

    edition: Edition

    def _repr_html_(self) -> str:
        return html_table(f"{len(self.names)} watched names", self.names)

    @cached_property
    def found(self) -> pl.DataFrame:
        """A row for each `name` and each article that mentions it, with all that khabar knows of the article."""
        usable = self._usable()
        watched = self.edition.watch_list.watched
        flags = self._fitting(usable)
        parts = [usable.clear().with_columns(name=pl.lit(""))]
        for one, fits in zip(watched, flags, strict=True):
            latest_first = usable.filter(fits).sort("date", "row", descending=True, nulls_last=True)
            parts.append(latest_first.with_columns(name=pl.lit(one.name)))
        return pl.concat(parts)

    @cached_property
    def names(self) -> pl.DataFrame:
        """A row for each watched name, in the user's order, with its counts.

        Its `share` is of all the articles, and its `share_of_voice` is of the mentions of all the watched names.
        """
        listed = [(one.name, one.query) for one in self.edition.watch_list.watched]
        counts = self.found.group_by("name").agg(
            articles=_COUNT,
            stories=pl.n_unique("story").cast(pl.Int64),
            outlets=pl.col("source").drop_nulls().n_unique().cast(pl.Int64),
            first_date=pl.min("date"),
            last_date=pl.max("date"),
        )
        table = beside(pl.DataFrame(listed, {"name": pl.String, "query": pl.String}, orient="row"), "name", counts)
        return table.with_columns(pl.col("articles", "stories", "outlets").fill_null(0)).with_columns(
            share=(pl.col("articles") / self.edition.articles["story"].count()).round(4),
            share_of_voice=(pl.col("articles") / pl.sum("articles").clip(1)).round(4),
        )

    @cached_property
    def mentioned(self) -> pl.DataFrame:
        """The `names` that a report shows. The rest would only tell its reader whom the user follows."""
        if unmentioned := self.names.filter(articles=0)["name"].to_list():
            log.info(f"No article here mentions these watched names, so they are left out: {'; '.join(unmentioned)}")
        return self.names.filter(pl.col("articles") > 0)

    @cached_property
    def days(self) -> pl.DataFrame:
        """A row for each `name` on each `day` with news, with its `articles`, that day's `total` and their `share`."""
        day = pl.col("date").dt.date().alias("day")
        totals = self.edition.articles.drop_nulls(["story", "date"]).group_by(day).agg(total=_COUNT).sort("day")
        counts = self.found.group_by("name", day).agg(articles=_COUNT)
        grid = self.names.select("name").join(totals, how="cross", maintain_order="left_right")
        table = grid.join(counts, on=["name", "day"], how="left", maintain_order="left")
        return _with_share(table.select("name", "day", pl.col("articles").fill_null(0), "total"))

    @cached_property
    def outlets(self) -> pl.DataFrame:
        """A row for each `name` and `source`, with its `articles`, that outlet's `total` and their `share`."""
        totals = self.edition.articles.drop_nulls("story").group_by("source").agg(total=_COUNT)
        counts = self.found.drop_nulls("source").group_by("name", "source").agg(articles=_COUNT)
        return _with_share(
            beside(self._by_name(counts.sort("articles", "source", descending=[True, False])), "source", totals)
        )

    @cached_property
    def stories(self) -> pl.DataFrame:
        """A row for each `name` and `story`, with its `headline` and the `articles` that mention it, most first."""
        counts = self.found.group_by("name", "story").agg(articles=_COUNT, last_date=pl.max("date"))
        ranked = self._by_name(counts.sort("articles", "last_date", "story", descending=True, nulls_last=True))
        headlines = self.edition.stories.select("story", "headline")
        return beside(ranked, "story", headlines).select("name", "story", "headline", "articles", "last_date")

    @cached_property
    def articles(self) -> pl.DataFrame:
        """A row for each `name` and each article that mentions it, latest first."""
        return self.found.select("name", "id", "title", "date", "source", "story", "section", "url")

    @cached_property
    def sentences(self) -> pl.DataFrame:
        """A row for each `name` and each `sentence` that names it, latest first, with its article's `id` and `link`."""
        quoted = self.quote(self.found).rename({"stated_date": "date"})
        return quoted.select("name", "sentence", "id", "title", "date", "source", "story", "link")

    def quote(self, mentions: pl.DataFrame) -> pl.DataFrame:
        """Quote some rows of `found`, in their order.

        Returns:
            A row for each `name` and each `sentence` that names it, with its `field`, `start` and `end`, the name's
            `spellings` in it, and its article's `row`, `id`, `story`, `title`, `source`, `stated_date`, `language`
            and web `link`. A query that names no word, such as `source:Dawn`, has no sentences.
        """
        quoted = mentions.unique("row", maintain_order=True)
        sentences = pl.concat(map(sentences_of, self.edition.analysis.in_parts(quoted)))
        named = naming_sentences(sentences, mentions, self._spellings)
        link = pl.when(pl.col("url").str.contains(WEB_LINK)).then("url")
        facts = quoted.select("row", "id", "story", "title", "source", "stated_date", "language", link=link)
        return beside(named, "row", facts)

    @cached_property
    def _spellings(self) -> pl.DataFrame:
        rows = []
        for one in self.edition.watch_list.watched:
            for number, spellings in enumerate(naming_terms(one.tree)):
                rows += [(one.name, number, spelling) for spelling in spellings]
        return pl.DataFrame(rows, _SPELLING, orient="row")

    def _usable(self) -> pl.DataFrame:
        return self.edition.articles.drop_nulls("story")

    def _fitting(self, usable: pl.DataFrame) -> list[Flags]:
        return fitting(self.edition, usable, [one.tree for one in self.edition.watch_list.watched])

    def _by_name(self, table: pl.DataFrame) -> pl.DataFrame:
        return self.names.select("name").join(table, on="name", maintain_order="left_right")


def _with_share(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(share=(pl.col("articles") / pl.col("total")).round(4))
