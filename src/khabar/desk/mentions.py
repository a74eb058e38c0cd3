"""The mentions of watched names, found through the store's index."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from khabar.digests.store.snapshot import Snapshot
from khabar.editions.watching.mentions import Mentions
from khabar.types import Flags


@dataclass(frozen=True)
class IndexedMentions(Mentions):
    """Mentions in an edition that has no texts. `found` keeps only the columns that are counted, to save memory."""

    snapshot: Snapshot

    @cached_property
    def mentioned(self) -> pl.DataFrame:
        """All the names, since it is their own user who reads these pages."""
        return self.names

    def quote(self, mentions: pl.DataFrame) -> pl.DataFrame:
        articles = self.edition.articles[self.edition.articles["row"].search_sorted(mentions["row"])]
        return super().quote(articles.with_columns(mentions["name"]))

    def _usable(self) -> pl.DataFrame:
        return self.edition.articles.select("row", "story", "source", "date").drop_nulls("story")

    def _fitting(self, usable: pl.DataFrame) -> list[Flags]:
        is_usable = self.edition.articles["story"].is_not_null().to_numpy()
        return [self.snapshot.search(self.edition, one.tree)[is_usable] for one in self.edition.watch_list.watched]
