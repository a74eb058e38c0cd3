"""A digest that can be read, added to and saved."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self, Unpack

import polars as pl

from khabar import progress
from khabar.analysis.guide import read_guide
from khabar.corpus.options import ReadOptions
from khabar.corpus.output.notebook import as_pandas
from khabar.corpus.read import read_corpus
from khabar.corpus.readers.sources import input_paths
from khabar.corpus.shelf import whole_parts
from khabar.digests import folder as files
from khabar.digests import publish
from khabar.digests.adding import Changes, add_articles
from khabar.digests.build import build_state, with_sections
from khabar.digests.corrections.corrected import Corrected
from khabar.digests.corrections.desk import Desk
from khabar.digests.corrections.placing import hidden_rows
from khabar.digests.corrections.views import caught_up
from khabar.digests.edits import with_file_edits
from khabar.digests.latest import LatestAdd, read_latest_add, write_latest_add
from khabar.digests.masthead import read_masthead, with_changes, write_masthead
from khabar.digests.own_lists import read_aliases, read_watch_list
from khabar.digests.press import Press, Request
from khabar.digests.state import Correction, State
from khabar.digests.store.facts import Stamp
from khabar.digests.store.index import extend_index
from khabar.digests.store.loading import follow_texts, read_stamp, read_state
from khabar.digests.store.log import read_corrections, with_stored_corrections
from khabar.digests.tables import Tables
from khabar.digests.windows import build_in_windows, read_for_digest
from khabar.digests.writing import commit_files, draft_files
from khabar.editions.masthead import Masthead
from khabar.editions.scope import Day, Scope
from khabar.editions.watch_list import WatchList
from khabar.editions.watching.mentions import Mentions
from khabar.errors import InputError, NoRows, OutputError
from khabar.keywords import ReadKeywords, SectionKeywords, pick, spell_out_keywords
from khabar.paths import user_path
from khabar.report.words import page_words
from khabar.section_model.options import SectionOptions
from khabar.topic_model.options import TopicOptions


class AddJob(SectionKeywords, ReadKeywords):
    """The keywords of `Digest.add`."""


class Digest(Desk):
    """The topics, stories and summaries of some news, which can be read, corrected, added to and saved.

    `khabar.digest` makes one, and `khabar.load` opens one that was saved. Its tables are Polars frames.

    Attributes:
        folder: The folder that it was loaded from or last saved to, or None.
        changes: What the last `add` did, or None before the first.
    """

    def __init__(self, state: State, folder: Path | None = None, revision: str | None = None) -> None:
        super().__init__(Corrected(state))
        self.folder = folder
        self._revision = revision
        self.changes: Changes | None = None
        self._language: str | None = None  # of the report's own words, where `report` was told one
        self._latest_add = read_latest_add(folder) if folder else None
        self._masthead: Masthead | None = None  # one that `report` was given, until a folder has it
        self._saved = state  # as the folder has it: an edit to topics.csv refers to these topics
        self._drawn_corrections = len(state.corrections)  # how many of them the folder's reports show

    @classmethod
    def build(
        cls,
        source: Any,
        method: TopicOptions,
        sections: dict[str, Any],
        reading: ReadOptions,
        out: Path | None,
        overwrite: bool,
        vectors: Any = None,
    ) -> Self:
        """Do the work of `khabar.digest`, whose arguments these are."""
        if out is not None:
            files.check_apart(out, input_paths(source), "an input")
            files.check_apart(out, [user_path(method.save_model)] if method.save_model else [], "for the model")
            files.check_folder(out, overwrite)
        if method.guide is not None:
            method = replace(method, guide=read_guide(method.guide))
        needs_all_at_once = vectors is not None or method.clusterer_spec != "auto"
        corpus, shelf, keys = read_for_digest(source, reading, out, needs_all_at_once)
        if out is not None and not overwrite:
            files.check_no_loss(out, whole_parts(corpus, shelf))
        section_options = SectionOptions().updated(corpus.articles, shelf, **sections)
        if shelf:
            digest = cls(build_in_windows(corpus, shelf, keys, method, section_options, reading.timezone))
        else:
            digest = cls(build_state(corpus, keys, method, section_options, reading.timezone, vectors))
        if out is not None:
            digest.save(out, overwrite)
        return digest

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Do the work of `khabar.load`: open a digest's folder, and take up the edits in its `topics.csv`."""
        files.require_digest(folder)
        with files.locked(folder):
            stamp = read_stamp(folder / files.STATE)
            digest = cls(read_state(folder / files.STATE), folder, stamp.revision)
            digest._drawn_corrections = stamp.drawn_corrections
            if files.TOPICS in files.changed(files.checksums(folder, [files.TOPICS]), stamp):
                digest._take_edits(folder, stamp)
        return digest

    @property
    def corrected(self) -> Corrected:
        """Its results with the corrections applied. This is for khabar's own use, and may change."""
        return self.tables.corrected

    @corrected.setter
    def corrected(self, corrected: Corrected) -> None:
        self.tables = Tables(corrected.state)

    @property
    def articles(self) -> pl.DataFrame:
        """A row for each input row: id, topic, subtopic, story, affair, section, any reason for none, your columns."""
        return self.tables.articles

    @property
    def sections(self) -> pl.DataFrame:
        """A row for each section, largest first, with its IPTC code, its names in English and Urdu, and its size."""
        return self.tables.everything.sections

    @property
    def topics(self) -> pl.DataFrame:
        """A row for each topic, largest first, with its name, size, summary, trend, keywords and any edits."""
        return self.tables.topics

    @property
    def subtopics(self) -> pl.DataFrame:
        """A row for each subtopic, largest first, with its name, size, keywords, topic and theme."""
        return self.tables.everything.subtopics

    @property
    def stories(self) -> pl.DataFrame:
        """A row for each story, most widely reported first, with its headline, outlets, dates and summary."""
        return self.tables.everything.stories

    @property
    def affairs(self) -> pl.DataFrame:
        """A row for each affair, largest first, with its name, size, outlets, dates, topic and latest headline."""
        return self.tables.everything.affairs

    @property
    def press(self) -> Press:
        """All that its reports are drawn from. It is for khabar's own use, and may change."""
        return Press(self.tables, self.folder, self._masthead or read_masthead(self.folder), self._latest_add)

    def to_pandas(self) -> Any:
        """Convert `articles` for pandas.

        Returns:
            A pandas frame. It has the index of the frame or series that you gave, until articles are added or the
            digest is loaded again. From then on, its rows count from 0.
        """
        return as_pandas(self.articles, self.tables.state.corpus.index)

    def trends(self, level: str = "topic") -> pl.DataFrame:
        """Count the articles of each topic or story over time.

        A period is a day, a week, a month or a year, by how long a time the articles span.

        Args:
            level: Either "topic" or "story".

        Returns:
            A row for each topic or story in each `period`, with its `articles` and its `share` of that period's
            news. Both are null where a period has no articles at all.
        """
        if level not in ("topic", "story"):
            raise InputError(f"There are no trends for {level!r}: ask for topic or story.")
        return self.tables.everything.trends.shares(level)

    def watched(self, queries: Mapping[str, str] | None = None) -> Mentions:
        """Find what the articles say of the names in the folder's `watch.txt`. Hidden topics are left out.

        Args:
            queries: A query for each name, to follow in place of the file's.

        Returns:
            The mentions, as tables by name, day, outlet, story, article and sentence.
        """
        aliases = read_aliases(self.folder)
        watch_list = read_watch_list(aliases, self.folder) if queries is None else WatchList.of(queries, aliases)
        return Mentions(replace(self.tables.edition, watch_list=watch_list))

    @spell_out_keywords
    def add(
        self, source: Any = None, refit: bool = False, *, keep_topics: bool = False, **options: Unpack[AddJob]
    ) -> Self:
        """Take in more articles, as `khabar add` does. Nothing is written until you call `save`.

        Repeats are skipped, and a revised article replaces its earlier version. The digest's articles keep their
        ids, sections and stories. Once the news has moved on, the topics that nobody edited are renewed. `changes`
        then says what was done. Other `sections` or `section_languages` than the digest has are applied to all its
        articles, and remembered.

        Args:
            source: The articles, in any form that `khabar.digest` takes. Leave it out to refit alone.
            refit: Whether to find the topics again on all the articles. A topic that goes on keeps its id and edits.
            keep_topics: Whether to leave every article in its topic, even if the topics are due for renewal.

        Returns:
            This digest, so that calls can be chained.
        """
        state = self.tables.state
        reading = pick(ReadKeywords, options)
        zone = state.timezone or "UTC"
        if reading.get("timezone") not in (None, zone):
            raise InputError(f"This digest's days end in {zone}: leave out --timezone, or make a new digest.")
        read_options = ReadOptions(**reading).after(state.corpus.columns, state.corpus.date_order, state.timezone)
        try:
            incoming = None if source is None else read_corpus(source, read_options)
        except NoRows:  # a day without news
            incoming = None
        if incoming is not None and not read_options.date_order:  # one odd batch does not change what is remembered
            incoming = replace(incoming, date_order=state.corpus.date_order or incoming.date_order)
        grown, self.changes = add_articles(state, incoming, refit, keep_topics)
        sections = pick(SectionKeywords, options)
        section_options = state.section_options.updated(grown.corpus.articles, grown.analysis.shelf, **sections)
        if section_options != state.section_options:
            grown = with_sections(replace(grown, section_options=section_options), pl.lit(True))
        if source is not None:
            self._latest_add = LatestAdd.between(state, grown)
        self.tables = self.tables if grown is state else Tables(grown)
        return self

    def save(self, folder: str | PathLike[str] | None = None, overwrite: bool = False) -> Path:
        """Write the digest's folder: its tables, its report and `digest.sqlite`. All change together, or none does.

        Args:
            folder: Where to write. Without it, the digest's own folder is used.
            overwrite: Whether to replace another digest there, even if its articles or edits would be lost.

        Returns:
            The path of the report.
        """
        target = self.folder if folder is None else user_path(folder)
        if target is None:
            raise OutputError("This digest has no folder yet: give `save` one.")
        if not self.tables.state.is_whole:
            raise OutputError("A digest that was opened without its texts cannot be saved: open it with `khabar.load`.")
        is_own_folder = self.folder is not None and self.folder.resolve() == target.resolve()
        files.check_folder(target, overwrite=True)
        with progress.task("Writing the report"), files.locked(target), files.drafting(target) as draft:
            stamp = read_stamp(target / files.STATE) if files.is_digest(target) and not overwrite else None
            old_checksums = files.checksums(target, files.CHECKED, stamp)
            if stamp and stamp.revision == self._revision:
                corrections = with_stored_corrections(target / files.STATE, self.tables.state.corrections)
                self._take_log(caught_up(corrections, known=len(self._saved.corrections)))
                for name in files.changed(old_checksums, stamp):
                    if name != files.TOPICS or not self._take_edits(target, stamp):
                        files.keep_copy(target / name)
            elif stamp and is_own_folder:
                raise OutputError(f"The digest in {target} has changed since it was loaded: load it again.")
            elif not overwrite:
                files.check_folder(target, overwrite)
                files.check_no_loss(target, self.tables.state.corpus_parts())
                stamp = None
            if self._has_newly_hidden and is_own_folder:
                publish.redraw_briefs(self.press, target)
            draft_files(self.press, draft, self._language)
            revision = commit_files(self.tables, draft, old_checksums, stamp, self._saved)
            self._drawn_corrections = len(self.tables.state.corrections)
            self._take_log(read_corrections(target / files.STATE))
            if not is_own_folder:
                follow_texts(self.tables.state.analysis, target / files.STATE)
        extend_index(target / files.STATE)
        self.folder = target
        self._revision = revision
        self._masthead = None
        self._saved = self.tables.state
        return target / files.REPORT

    def bring_up_to_date(self, folder: Path) -> Path:
        """Save to the folder that this digest was loaded from, unless that would only note that nothing was added."""
        stamp = read_stamp(folder / files.STATE)
        has_files = all((folder / name).exists() for name in [files.REPORT, *stamp.checksums])
        shows_log = stamp.drawn_corrections == len(read_corrections(folder / files.STATE))
        is_current = self.tables.state is self._saved and has_files and shows_log
        if not is_current:
            return self.save(folder)
        if self._latest_add != read_latest_add(folder):
            write_latest_add(self._latest_add, folder)
        return folder / files.REPORT

    def report(
        self,
        out: str | PathLike[str] | None = None,
        *,
        new: bool = False,
        since: Day = None,
        until: Day = None,
        match: str | None = None,
        language: str | None = None,
        per_section: int | None = None,
        title: str | None = None,
        logo: str | PathLike[str] | None = None,
        overwrite: bool = False,
    ) -> Path:
        """Draw the report again, or write it or a part of it to a file of its own.

        Args:
            out: A file that ends in .html, .md, .xlsx, .docx, .eml, .txt or .atom. Without it, the report goes in the
                digest's folder.
            new: Whether to write a morning edition, of what came with the latest `add`, or of what came `since`.
            since: The first day to cover, as a date, "2026-03-01", "today" or "yesterday". "7d" means the last seven
                days of the news, and "24h" its last 24 hours.
            until: The last day to cover, which is included.
            match: A query that each article must fit, such as `flood* (Sindh OR Punjab) -"World Cup"`.
            language: The reader's language, "ur" or "en", for the report's own words and for the headlines that it
                prefers. Without it, the articles decide.
            per_section: The most stories to tell of each section, in a morning edition or a .docx, .eml, .txt or .atom.
            title: Your own name for the report. The digest remembers it, until you give "".
            logo: A PNG, JPEG or GIF file to head the report. The digest remembers the picture, until you give "".
            overwrite: Whether to replace a file that khabar did not write, or that was edited.

        Returns:
            The path of the file.
        """
        path = None if out is None else user_path(out)
        is_own_report = path is None or (self.folder and path.resolve() == (self.folder / files.REPORT).resolve())
        scope = Scope.of(self.tables.edition, since, until, match, self.tables.state.timezone)
        language = language and page_words(language.lower()).language
        request = Request(scope, language, new, per_section)
        if title is not None or logo is not None:
            self._masthead = with_changes(self.press.masthead, title, logo)
        if scope or new or per_section or not is_own_report:
            # What is hidden leaves the folder's other reports at once, unless that would save an `add` unasked.
            is_only_edited = self.tables.state.assignments is self._saved.assignments
            if self.folder and self._has_newly_hidden and is_only_edited and files.is_writable(self.folder):
                self.save()
            written = publish.write_copy(self.press, path, request, overwrite)
            if self.folder and self._masthead and files.is_writable(self.folder):
                write_masthead(self._masthead, self.folder)
                self._masthead = None
            return written
        self._language = language
        return self.save()

    def _repr_html_(self) -> str:
        return publish.notebook_frame(self.press)

    def __repr__(self) -> str:
        articles = len(self.tables.state.corpus)
        return f"A digest of {articles:,} articles in {len(self.topics)} topics and {len(self.stories):,} stories"

    @property
    def _has_newly_hidden(self) -> bool:
        state = self.tables.state
        if len(state.corrections) == self._drawn_corrections:
            return False
        drawn = replace(state, corrections=state.corrections[: self._drawn_corrections])
        return bool(hidden_rows(state) - hidden_rows(drawn))

    def _take_log(self, corrections: list[Correction]) -> None:
        if corrections != self.tables.state.corrections:
            self.tables = Tables(replace(self.tables.state, corrections=corrections))

    def _take_edits(self, folder: Path, stamp: Stamp) -> bool:
        """Apply the edits in topics.csv, and say whether all its rows were taken up."""
        state, is_whole = with_file_edits(self.tables.state, folder / files.TOPICS, self._saved, stamp.offered)
        self.tables = Tables(state)
        return is_whole
