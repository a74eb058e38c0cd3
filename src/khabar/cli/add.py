from pathlib import Path
from typing import Annotated

import typer

from khabar.cli.options import with_option_groups
from khabar.keywords import ReadKeywords
from khabar.parallel.hardware import Hardware


@with_option_groups
def add(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A digest's folder.")],
    inputs: Annotated[list[Path] | None, typer.Argument(metavar="INPUT", help="Files, folders or globs.")] = None,
    refit: Annotated[bool, typer.Option("--refit", help="Find the topics again, on all the articles.")] = False,
    *,
    reading: ReadKeywords,
    hardware: Hardware,
) -> None:
    """Add articles to a digest."""
    from khabar.cli.terminal import counted, say, show_progress
    from khabar.digests.digest import Digest
    from khabar.digests.folder import locked, require_digest

    require_digest(folder)
    with show_progress(), locked(folder):
        digest = Digest.load(folder).add(inputs or None, refit, **reading)
        report = digest.bring_up_to_date(folder)
    if changes := digest.changes:
        added, repeats = counted(changes.added, "article"), counted(changes.repeats, "repeat")
        stories, topics = counted(changes.new_stories, "story", "stories"), counted(changes.new_topics, "topic")
        say(f"Added {added}, updated {changes.updated:,}, skipped {repeats}. New: {stories} and {topics}.")
        if changes.needs_refit:
            say(f"So much is new that the topics may be out of date. To find them again: khabar add {folder} --refit")
    say(f"Report: {report.resolve()}")
