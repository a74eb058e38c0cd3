"""A digest that can be read, added to and saved."""

import secrets
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import polars as pl

from khabar import progress
from khabar.corpus.files import DIGEST_TABLES
from khabar.corpus.options import ReadOptions
from khabar.corpus.output.write import write_table
from khabar.corpus.read import read_corpus
from khabar.corpus.sources import input_paths
from khabar.digests import folder as files
from khabar.digests import publish
from khabar.digests.add import Changes, add_articles
from khabar.digests.build import build_state
from khabar.digests.database import Stamp, read_stamp, read_state, write_state
from khabar.digests.edits import editable_topics, flat, offered_cells, read_edits
from khabar.digests.state import State
from khabar.digests.tables import Tables
from khabar.editions.scope import Day, Scope
from khabar.errors import InputError, NoRows, OutputError
from khabar.paths import user_path
from khabar.topic_model.options import TopicOptions


class Digest:
    """Topics, stories and summaries. The tables are Polars frames; `changes` says what the last `add` did."""

    def __init__(self, state: State, folder: Path | None = None, revision: str | None = None) -> None:
        self.tables, self.folder, self._revision = Tables(state), folder, revision
        self.changes: Changes | None = None
        self._language: str | None = None  # of the report's own words, where `report` was told one
        self._saved = state  # as the folder has it: an edit to topics.csv refers to these topics

    @classmethod
    def build(cls, source: Any, method: TopicOptions, reading: ReadOptions, out: Path | None, overwrite: bool) -> Self:
        if out is not None:
            files.check_apart(out, input_paths(source), "an input")
            files.check_apart(out, [user_path(method.save_model)] if method.save_model else [], "for the model")
            files.check_folder(out, overwrite)
        corpus = read_corpus(source, reading)
        if out is not None and not overwrite:
            files.check_no_loss(out, corpus)
        digest = cls(build_state(corpus, method, reading.timezone))
        if out is not None:
            digest.save(out, overwrite)
        return digest

    @classmethod
    def load(cls, folder: Path) -> Self:
        files.require_digest(folder)
        with files.locked(folder):
            stamp = read_stamp(folder / files.STATE)
            digest = cls(read_state(folder / files.STATE), folder, stamp.revision)
            if files.TOPICS in files.changed(files.checksums(folder, [files.TOPICS]), stamp):
                digest._take_edits(folder, stamp)
        return digest

    @property
    def articles(self) -> pl.DataFrame:
        return self.tables.articles

    @property
    def topics(self) -> pl.DataFrame:
        return self.tables.topics

    @property
    def subtopics(self) -> pl.DataFrame:
        return self.tables.everything.subtopics

    @property
    def stories(self) -> pl.DataFrame:
        return self.tables.everything.stories

    def trends(self, level: str = "topic") -> pl.DataFrame:
        """Each topic's or story's articles and share in each period; null where a period has no articles at all."""
        if level not in ("topic", "story"):
            raise InputError(f"There are no trends for {level!r}: ask for topic or story.")
        return self.tables.everything.trends.shares(level)

    def add(self, source: Any = None, refit: bool = False, **options: Any) -> Self:
        """Take in more articles, as `khabar add` does, and return this digest. `save` then writes it."""
        state = self.tables.state
        if options.get("timezone") not in (None, zone := state.timezone or "UTC"):
            raise InputError(f"This digest's days end in {zone}: leave out --timezone, or make a new digest.")
        reading = ReadOptions.of(options).after(state.corpus.columns, state.corpus.date_order, state.timezone)
        try:
            incoming = None if source is None else read_corpus(source, reading)
        except NoRows:  # a day without news
            incoming = None
        if incoming is not None and not reading.date_order:  # one odd batch does not change what is remembered
            incoming = replace(incoming, date_order=state.corpus.date_order or incoming.date_order)
        grown, self.changes = add_articles(state, incoming, refit)
        self.tables = self.tables if grown is state else Tables(grown)
        return self

    def save(self, folder: str | PathLike[str] | None = None, overwrite: bool = False) -> Path:
        """Write the state, tables and report, to the digest's own folder unless told. Returns the report's path."""
        if (target := self.folder if folder is None else user_path(folder)) is None:
            raise OutputError("This digest has no folder yet: give `save` one.")
        files.check_folder(target, overwrite=True)
        with progress.task("Writing the report"), files.locked(target), files.replacing_files(target) as draft:
            stamp = read_stamp(target / files.STATE) if files.is_digest(target) and not overwrite else None
            found = files.checksums(target, [*DIGEST_TABLES, files.REPORT])
            if stamp and stamp.revision == self._revision:
                self._keep_users_work(target, files.changed(found, stamp), stamp)
            elif stamp and self.folder and self.folder.resolve() == target.resolve():
                raise OutputError(f"The digest in {target} has changed since it was loaded: load it again.")
            elif not overwrite:
                files.check_folder(target, overwrite)
                files.check_no_loss(target, self.tables.state.corpus)
                stamp = None
            if self._has_newly_hidden and self.folder and self.folder.resolve() == target.resolve():
                publish.redraw_briefs(self.tables.edition, target)
            revision = self._write(draft, found, stamp)
        self.folder, self._revision, self._saved = target, revision, self.tables.state
        return target / files.REPORT

    def bring_up_to_date(self, folder: Path) -> Path:
        """Save to the folder that this digest was loaded from, unless that would change nothing."""
        names = [files.REPORT, *read_stamp(folder / files.STATE).checksums]
        is_current = self.tables.state is self._saved and all((folder / name).exists() for name in names)
        return folder / files.REPORT if is_current else self.save(folder)

    def report(
        self,
        out: str | PathLike[str] | None = None,
        *,
        since: Day = None,
        until: Day = None,
        match: str | None = None,
        language: str | None = None,
        overwrite: bool = False,
    ) -> Path:
        """Draw the report again, or write it or a part of it as .html, .md or .xlsx. Returns the file's path."""
        path, scope = None if out is None else user_path(out), Scope.of(self.tables.edition, since, until, match)
        language = publish.checked_language(language)
        if scope or not publish.is_own_report(path, self.folder):
            # What is hidden leaves the folder's other reports at once, unless that would save an `add` unasked.
            is_only_edited = self.tables.state.placed is self._saved.placed
            if self.folder and self._has_newly_hidden and is_only_edited and files.is_writable(self.folder):
                self.save()
            return publish.write_copy(self.tables.edition, self.folder, path, scope, language, overwrite)
        self._language = language
        return self.save()

    def _repr_html_(self) -> str:
        return publish.notebook_frame(self.tables.edition, self.folder)

    def __repr__(self) -> str:
        sizes = f"{len(self.articles):,} articles in {len(self.topics)} topics and {len(self.stories):,} stories"
        return f"A digest of {sizes}"

    @property
    def _has_newly_hidden(self) -> bool:
        return bool(set(self.tables.state.hidden) - set(self._saved.hidden))

    def _keep_users_work(self, folder: Path, changed: list[str], stamp: Stamp) -> None:
        """Take up the edits to topics.csv, and keep a copy of each file whose edits cannot be taken up."""
        for name in changed:
            if name != files.TOPICS or not self._take_edits(folder, stamp):
                files.keep_copy(folder / name)

    def _take_edits(self, folder: Path, stamp: Stamp) -> bool:
        """Apply the edits in topics.csv, and say whether all its rows were taken up."""
        state = self.tables.state
        edits, is_whole = read_edits(folder / files.TOPICS, Tables(self._saved), stamp.offered)
        if lost := {*edits, *(edit.merge_into for edit in edits.values())} - {None, *state.topic_ids}:
            raise OutputError(f"Topic {lost.pop()} was edited during the refit, which dropped it: refit again.")
        self.tables = Tables(replace(state, edits=edits))
        return is_whole

    def _write(self, draft: Path, found: dict[str, str], last: Stamp | None) -> str:
        """Write every file. `last` is the stamp of the folder's digest, if this one goes on from it."""
        state = self.tables.state
        tables = {
            "articles.csv": self.articles,
            files.TOPICS: editable_topics(self.tables),
            "subtopics.csv": flat(self.subtopics),
            "stories.csv": flat(self.stories),
        }
        for name, table in tables.items():
            write_table(table, draft / name)
        publish.write_own_report(self.tables.edition, draft, self.folder, self._language)
        stamp = Stamp(
            revision=secrets.token_hex(8),
            checksums=files.checksums(draft, [*tables, files.REPORT]),
            has_users_work=state.has_grown or bool(state.edits),
            found=found,
            is_fresh_start=last is None,
            offered=offered_cells(self.tables, last.offered if last else {}),
        )
        write_state(state, stamp, draft / files.STATE)
        return stamp.revision
