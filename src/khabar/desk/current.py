"""A digest at one moment."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from khabar.analysis.search import Aliases
from khabar.desk.contents import LiveContents
from khabar.desk.mentions import IndexedMentions
from khabar.desk.outline import Memory, Outline, RememberingTables
from khabar.digests.corrections.corrected import Corrected
from khabar.digests.corrections.desk import Desk
from khabar.digests.store.snapshot import Snapshot
from khabar.editions.edition import Edition
from khabar.editions.naming import with_aliases
from khabar.editions.watch_list import WatchList
from khabar.editions.watching.pages import WatchPages
from khabar.topic_model.layout import Points


@dataclass(frozen=True)
class Current:
    """A snapshot with the log of corrections and the user's aliases applied. It never changes, so it needs no lock.

    Its articles have no texts. Their `analysis` fetches those that are needed.
    """

    snapshot: Snapshot
    corrected: Corrected
    aliases: Aliases = field(default_factory=Aliases)
    memory: Memory = field(default_factory=Memory)

    @property
    def desk(self) -> Desk:
        """A desk to read from, for its `history` or `likely_merges`. Corrections go through `Held.correct`."""
        return Desk(self.corrected)

    @property
    def last_correction(self) -> int:
        log = self.corrected.state.corrections
        return (log[-1].sequence or 0) if log else 0

    def followed_by(self, corrected: Corrected) -> "Current":
        """Give the same snapshot with a longer log."""
        return replace(self, corrected=corrected)

    @cached_property
    def everything(self) -> Edition:
        """All the articles, even hidden ones."""
        tables = RememberingTables(self.corrected.state, self.corrected, self.memory)
        return with_aliases(tables.everything, self.aliases)

    @cached_property
    def shown(self) -> LiveContents:
        """What the pages list."""
        outline = Outline.of(self.everything, self.memory).only(~pl.col("is_hidden"))
        return LiveContents(outline, self.everything)

    @cached_property
    def with_hidden(self) -> LiveContents:
        """The same with what is hidden, whose pages an editor can still open by their addresses."""
        outline = Outline.of(self.everything, replace(self.memory))
        return LiveContents(outline, self.everything)

    @cached_property
    def outlets(self) -> pl.Series:
        """The outlets by their numbers, which hiding a story does not change."""
        return self.everything.articles.select("story", "source").drop_nulls()["source"].unique(maintain_order=True)

    @cached_property
    def mapped(self) -> tuple[pl.DataFrame, Points]:
        """The articles on the map, and their points. Laying them out is slow, so a correction moves none."""
        if self.memory.mapped is None:
            self.memory.mapped = self.shown.laid_out()
        own = self.memory.mapped
        articles = self.shown.usable.drop(own.drop("row").columns, strict=False).join(own, on="row")
        return articles.with_columns(position="row"), articles["x"].to_numpy() + 1j * articles["y"].to_numpy()

    def watched(self, watch_list: str) -> WatchPages:
        """Give the pages of the names in the text of a watch list."""
        if not (pages := self._watched.get(watch_list)):
            edition = self.shown.edition
            edition = edition.personalised(WatchList.parse(watch_list, self.aliases), edition.masthead)
            pages = WatchPages(IndexedMentions(edition, self.snapshot))
            self._watched.clear()
            self._watched[watch_list] = pages
        return pages

    @cached_property
    def _watched(self) -> dict[str, WatchPages]:
        return {}
