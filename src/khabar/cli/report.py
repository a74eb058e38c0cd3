from pathlib import Path
from typing import Annotated

import typer

from khabar.cli.overwrite import Overwrite


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A digest's folder.")],
    since: Annotated[
        str | None, typer.Option(metavar="DAY", help="The first day, as 2026-03-01; or 7d for the last seven.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DAY", help="The last day, which is included.")] = None,
    match: Annotated[
        list[str] | None,
        typer.Option(metavar="WORDS", help="Only articles with all these words, and with no -word. May be repeated."),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="A .html, .md or .xlsx file.")] = None,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="The page's own words: ur or en.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Draw a digest's report again, or a part of it."""
    from khabar.cli.terminal import say, show_progress
    from khabar.digests.digest import Digest
    from khabar.digests.folder import locked, require_digest, warn_of_workbook

    words = " ".join(match) if match else None
    require_digest(folder)
    with show_progress(), locked(folder):
        warn_of_workbook(folder)
        digest = Digest.load(folder)
        written = digest.report(out, since=since, until=until, match=words, language=language, overwrite=overwrite)
    if edits := digest.tables.state.edits.values():
        renamed, hidden = sum(bool(edit.name) for edit in edits), sum(edit.hide for edit in edits)
        merged = sum(edit.merge_into is not None for edit in edits)
        say(f"Topics edited: {renamed} renamed, {merged} merged, {hidden} hidden.")
    say(f"Report: {written.resolve()}")
