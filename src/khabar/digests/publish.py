"""A digest's reports as files: the folder's own, and those to forward."""

import html
from dataclasses import replace
from pathlib import Path
from zlib import crc32

import polars as pl

from khabar.analysis.search import Aliases
from khabar.corpus.output.write import Unwritable, atomic_path, check_destination
from khabar.digests.folder import OWN_LISTS, REPORT, copy_aside, is_digest
from khabar.digests.masthead import write_masthead
from khabar.digests.own_lists import draft_own_lists, offer_spellings, read_aliases, read_watch_list
from khabar.digests.press import LANGUAGE, Press, Request, read_language
from khabar.digests.seal import ends_as_written, is_sealed, is_signed, seal, unbroken_seal
from khabar.editions.bulletin import Picks
from khabar.editions.contents import Contents
from khabar.editions.edition import Edition
from khabar.editions.fresh import only_fresh
from khabar.editions.naming import with_aliases
from khabar.editions.reader_language import for_readers_of
from khabar.errors import InputError, NothingToShow, OutputError
from khabar.progress import log
from khabar.report.bulletins import WRITERS
from khabar.report.page import render_brief, render_report

_REPORT_FORMATS = (".html", ".md", ".xlsx")
FORMATS = tuple(dict.fromkeys([*_REPORT_FORMATS, *WRITERS]))


def write_own_report(press: Press, draft: Path, language: str | None) -> None:
    """Draw report.html in a folder's draft. The user's lists, language and masthead go where the digest goes."""
    folder = draft.parent
    draft_own_lists(draft, press.folder)
    write_masthead(press.masthead, draft)
    if language := language or read_language(press.folder):
        (draft / LANGUAGE).write_text(language, "utf-8")
    aliases = read_aliases(folder, draft)
    edition = press.tables.edition.personalised(read_watch_list(aliases, folder, draft), press.masthead)
    offer_spellings(edition)
    (draft / REPORT).write_bytes(_page(edition, aliases, language or read_language(folder)))


def write_copy(press: Press, out: Path | None, request: Request, overwrite: bool, picks: Picks | None = None) -> Path:
    """Write a report to forward. Without `out`, it is named after its request and goes beside the full report."""
    if out is None:
        if press.folder is None:
            raise OutputError("This digest has no folder yet: give `report` a file to write, or `save` it first.")
        out = press.folder / f"{request.file_stem}.html"
    check_destination(out, [], is_table=False)
    if out.suffix.lower() not in FORMATS:
        raise OutputError(f"{out} has no extension that a report comes in: end it with {', '.join(FORMATS)}.")
    target = out.resolve()
    is_own_name = target.name.lower() in (REPORT, *OWN_LISTS) or target.suffix.lower() not in FORMATS
    if is_own_name and is_digest(target.parent):
        raise OutputError(f"{out} is one of a digest's own files: give --out another name.")
    if request.per_section and not _is_bulletin(request, out):
        raise InputError(f"--per-section does not apply to {out.name}: leave it out, or give --new or another format.")
    request = replace(request, language=request.language or read_language(press.folder))
    _draw(press, out, request, overwrite, picks)
    return out


def redraw_briefs(press: Press, folder: Path) -> None:
    """Take what was just hidden out of the briefs in a digest's folder, and name those that cannot be drawn again."""
    for path in _briefs_in(folder):
        options = unbroken_seal(path.read_bytes())
        if options is None:
            if is_signed(path):
                log.warning(f"{path} may have been edited by hand, so it stays, and may show what is hidden.")
            continue
        request = Request.from_options(options)
        if path.suffix.lower() == ".txt" or (request.is_new and options.get("add") != _mark_of_add(press)):
            log.warning(f"{path} cannot be drawn again as it was, so it stays, and may show what is hidden.")
            continue
        try:
            _draw(press, path, request, overwrite=True)
        except NothingToShow:
            path.unlink()
            log.warning(f"{path} had nothing but hidden news, and is deleted.")
            continue
        log.info(f"{path} is drawn again without what is hidden.")


def _briefs_in(folder: Path) -> list[Path]:
    """List the files that may be briefs, in folders within too, unless those are digests of their own."""
    paths = [path for path in folder.iterdir() if not path.name.startswith((".", "~$")) and not path.is_symlink()]
    briefs = [path for path in paths if path.is_file() and path.suffix.lower() in FORMATS]
    inner = [brief for path in paths if path.is_dir() and not is_digest(path) for brief in _briefs_in(path)]
    return [path for path in briefs if not (path.name in (REPORT, *OWN_LISTS) and is_digest(folder))] + inner


def _draw(press: Press, out: Path, request: Request, overwrite: bool, picks: Picks | None = None) -> None:
    # The seal holds no picks, so an edition that has some goes without the mark that lets it be drawn again.
    options = request.options | ({"add": _mark_of_add(press)} if request.is_new and not picks else {})
    with atomic_path(out) as draft:
        if _is_bulletin(request, out):
            draft.write_bytes(WRITERS[out.suffix.lower()](press.bulletin(request, picks)))
        else:
            _draw_report(press, draft, request, picks)
        seal(draft, options)
        if not overwrite and out.exists() and out.stat().st_size:
            _make_way(out)


def _draw_report(press: Press, draft: Path, request: Request, picks: Picks | None) -> None:
    edition = press.narrowed(request)
    if picks and picks.hidden:
        edition = edition.only(~pl.col("story").is_in(list(picks.hidden)))
    language = request.language
    match = request.scope.match
    if request.is_new:
        edition = only_fresh(edition, press.fresh(request.scope))
    if draft.suffix.lower() == ".xlsx":
        from khabar.report.workbook import write_workbook

        write_workbook(_as_shown(edition, press.aliases, language), draft, language)
    elif draft.suffix.lower() == ".md":
        draft.write_text(render_brief(Contents(_as_shown(edition, press.aliases, language)), language, match), "utf-8")
    else:
        draft.write_bytes(_page(edition, press.aliases, language, match))


def _is_bulletin(request: Request, out: Path) -> bool:
    return out.suffix.lower() in WRITERS and (request.is_new or out.suffix.lower() not in _REPORT_FORMATS)


def _mark_of_add(press: Press) -> str:
    """Name the latest `add`, so that an earlier morning's edition is known for what it is."""
    return f"{crc32(repr(press.latest_add).encode()):08x}"


def notebook_frame(press: Press) -> str:
    """Put the report in a frame of its own, so that neither its styles nor its scripts reach the notebook."""
    page = html.escape(_page(press.edition, press.aliases, read_language(press.folder)).decode())
    sandbox = "allow-scripts allow-popups allow-popups-to-escape-sandbox"
    style = "width:100%;height:720px;border:0"
    return f'<iframe title="khabar" sandbox="{sandbox}" style="{style}" srcdoc="{page}"></iframe>'


def _make_way(out: Path) -> None:
    """Refuse to replace any file but a brief that khabar wrote and nobody has edited."""
    way_out = "give --out another name, or --overwrite to replace it."
    try:
        content = out.read_bytes()
        if unbroken_seal(content) is not None:
            return
        if not is_signed(out):
            raise OutputError(f"{out} is not a report that khabar wrote: {way_out}")
        if is_sealed(content) or not ends_as_written(out):
            raise OutputError(f"{out} was edited by hand: {way_out}")
        if out.suffix.lower() != ".xlsx":
            copy = copy_aside(out, "earlier")
            log.warning(f"{out.name} has no checksum to show whether it was edited, so it is kept as {copy.name}.")
    except OSError as error:
        raise Unwritable(out, error) from error


def _page(edition: Edition, aliases: Aliases, language: str | None, match: str | None = None) -> bytes:
    return render_report(Contents(_as_shown(edition, aliases, language)), aliases, language, match)


def _as_shown(edition: Edition, aliases: Aliases, language: str | None) -> Edition:
    return for_readers_of(with_aliases(edition, aliases), language)
