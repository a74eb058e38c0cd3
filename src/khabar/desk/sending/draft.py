"""A morning edition of a served digest."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import polars as pl

from khabar.desk.current import Current
from khabar.digests.latest import read_latest_add
from khabar.digests.masthead import read_masthead
from khabar.digests.press import Press, Request
from khabar.digests.state import State
from khabar.digests.tables import Tables
from khabar.editions.bulletin import Picks
from khabar.editions.edition import Edition
from khabar.editions.naming import without_unused_terms
from khabar.editions.scope import Scope
from khabar.editions.story_edits import pinned_stories


@dataclass(frozen=True)
class Draft:
    """What an editor has asked of an edition.

    Attributes:
        since: As `--since` takes it. Without it, the edition has what the latest `add` brought.
        language: The reader's language. Without it, the digest's own is used.
        ticked: The stories to tell. Without them, khabar chooses.
        lists_rest: Whether the stories that are not ticked are still counted and listed.
    """

    current: Current
    folder: Path
    since: str | None
    language: str | None
    ticked: list[int] | None
    lists_rest: bool

    @cached_property
    def request(self) -> Request:
        scope = Scope.of(self._bare.edition, self.since, None, None, self._state.timezone)
        return Request(scope, self.language, is_new=True)

    @cached_property
    def picks(self) -> Picks:
        if self.ticked is None:
            return Picks()
        ticked = {self._state.decisions.shown_as(story) for story in self.ticked}  # one may have been merged
        return Picks(ticked, hidden=() if self.lists_rest else self._fresh_stories - ticked - self._pinned)

    @cached_property
    def press(self) -> Press:
        edition = self._bare.edition
        stories = self._fresh_stories | self._pinned | set(self.picks.ticked or ())
        sections = edition.articles.filter(pl.col("story").is_in(list(stories)))["section"]
        # Where there are no sections, topics head the stories, and a topic's name may come from what is hidden.
        if len(edition.articles) < len(self.current.everything.articles) and sections.has_nulls():
            edition = without_unused_terms(edition)
        return replace(self._bare, tables=_Showing(self._state, edition))

    @property
    def _state(self) -> State:
        return self.current.corrected.state

    @cached_property
    def _bare(self) -> Press:
        """A press whose names may come from what is hidden, which is enough to tell what is new."""
        tables = _Showing(self._state, self.current.everything.only(~pl.col("is_hidden")))
        return Press(tables, self.folder, read_masthead(self.folder), read_latest_add(self.folder))

    @cached_property
    def _is_fresh(self) -> pl.Expr:
        return pl.col("row").is_in(self._bare.fresh(self.request.scope).rows.implode())

    @cached_property
    def _fresh_stories(self) -> set[int]:
        return set(self._bare.edition.articles.filter(self._is_fresh)["story"].drop_nulls())

    @property
    def _pinned(self) -> set[int]:
        return set(pinned_stories(self._state.decisions.stories))


@dataclass(frozen=True)
class _Showing(Tables):
    """Tables whose edition is given."""

    shown: Edition

    @cached_property
    def edition(self) -> Edition:
        return self.shown
