"""The commands that work on a digest's folder: `khabar digest`, `add` and `report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import khabar
from khabar.cli.options import DigestFolder, Inputs, Overwrite, TopicCount
from khabar.cli.stories import print_stories
from khabar.cli.terminal import counted, say, show_progress
from khabar.cli.topics import print_topics
from khabar.keywords import HardwareKeywords, ReadKeywords, SectionKeywords, TopicKeywords
from khabar.parallel.hardware import running_on


def digest(
    inputs: Inputs,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the report and its tables.")],
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace a digest, though articles or edits are lost.")
    ] = False,
    topics: TopicCount = None,
    *,
    method: TopicKeywords,
    sections: SectionKeywords,
    reading: ReadKeywords,
    hardware: HardwareKeywords,
) -> None:
    """Make a report and tables from news: the main job."""
    from khabar.digests.folder import REPORT

    with show_progress():
        result = khabar.digest(inputs, out, topics, overwrite=overwrite, **method, **sections, **reading, **hardware)
    print_topics(result.topics)
    if without_topic := result.tables.everything.articles.drop_nulls("story")["topic"].null_count():
        say(f"and {counted(without_topic, 'article')} in no topic")
    print_stories(result.stories, result.affairs, 5)
    say(f"Report: {(out / REPORT).resolve()}")


def add(
    folder: DigestFolder,
    inputs: Annotated[list[Path] | None, Argument(metavar="INPUT", help="Files, folders or globs.")] = None,
    refit: Annotated[bool, Option("--refit", help="Find the topics again, on all the articles.")] = False,
    keep_topics: Annotated[bool, Option("--keep-topics", help="Do not renew topics that are out of date.")] = False,
    *,
    sections: SectionKeywords,
    reading: ReadKeywords,
    hardware: HardwareKeywords,
) -> None:
    """Add articles to a digest."""
    from khabar.digests.folder import locked, require_digest

    require_digest(folder)
    with running_on(**hardware), show_progress(), locked(folder):
        digest = khabar.load(folder).add(inputs or None, refit, keep_topics=keep_topics, **sections, **reading)
        report = digest.bring_up_to_date(folder)
    if changes := digest.changes:
        added = counted(changes.added, "article")
        repeats = counted(changes.repeats, "repeat")
        stories = counted(changes.new_stories, "story", "stories")
        topics = counted(changes.new_topics, "topic")
        say(f"Added {added}, updated {changes.updated:,}, skipped {repeats}. New: {stories} and {topics}.")
        if changes.renewed:
            say(f"Renewed the topics that nobody edited, since {changes.reason}.")
        elif changes.reason:
            say(f"The topics are out of date, since {changes.reason}. To find them again: khabar add {folder} --refit")
    say(f"Report: {report.resolve()}")


def report(
    folder: DigestFolder,
    new: Annotated[bool, Option("--new", help="A morning edition, of what came with the latest add.")] = False,
    since: Annotated[
        str | None, Option(metavar="DAY", help="The first day, as 2026-03-01, today or yesterday; or 7d or 24h.")
    ] = None,
    until: Annotated[str | None, Option(metavar="DAY", help="The last day, which is included.")] = None,
    match: Annotated[
        list[str] | None,
        Option(
            metavar="QUERY",
            help="Only articles that fit, as: flood* (Sindh OR Punjab) -title:cricket. May be repeated.",
        ),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A .html, .md, .xlsx, .docx, .eml, .txt or .atom file.")
    ] = None,
    language: Annotated[str | None, Option(metavar="CODE", help="The reader's language: ur or en.")] = None,
    per_section: Annotated[int | None, Option(metavar="N", help="The most stories an edition tells a section.")] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="Your name for the report, which is remembered.")] = None,
    logo: Annotated[str | None, Option(metavar="FILE", help="A PNG, JPEG or GIF logo, which is remembered.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Draw a digest's report again, a part of it, or a morning edition."""
    from khabar.analysis.search import all_of
    from khabar.digests.folder import locked, require_digest, warn_of_workbook

    words = all_of(match) if match else None
    require_digest(folder)
    with show_progress(), locked(folder):
        warn_of_workbook(folder)
        digest = khabar.load(folder)
        written = digest.report(
            out,
            new=new,
            since=since,
            until=until,
            match=words,
            language=language,
            per_section=per_section,
            title=title,
            logo=logo,
            overwrite=overwrite,
        )
    if edits := digest.tables.state.decisions.topics.values():
        renamed = sum(bool(edit.name) for edit in edits)
        hidden = sum(edit.hide for edit in edits)
        merged = sum(edit.merge_into is not None for edit in edits)
        say(f"Topics edited: {renamed} renamed, {merged} merged, {hidden} hidden.")
    say(f"Report: {written.resolve()}")
