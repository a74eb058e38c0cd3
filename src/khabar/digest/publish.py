"""A digest's reports as files: the folder's own, and those to forward."""

import html
import zipfile
from pathlib import Path

from khabar.corpus.write import atomic_path, check_destination
from khabar.digest import folder as files
from khabar.errors import InputError, OutputError
from khabar.report.brief import render_brief
from khabar.report.edition import Edition
from khabar.report.naming import with_aliases
from khabar.report.page import render_report
from khabar.report.scope import Scope
from khabar.report.terms import Aliases
from khabar.report.words import LANGUAGES, page_words

ALIASES, LANGUAGE = "aliases.txt", ".khabar-language"
FORMATS = (".html", ".md", ".xlsx")
_STARTER = """\
# Spellings that are one term in the report's search, in its keywords and in --match.
# Write a term on each line, with commas between its spellings, and then run: khabar report DIR
# A line that starts with # is ignored, like these examples:
#
# پی ٹی آئی, تحریک انصاف, PTI
# State Bank, SBP, اسٹیٹ بینک
"""


def write_own_report(edition: Edition, draft: Path, last_folder: Path | None, language: str | None) -> None:
    """Draw report.html in a folder's draft. The aliases and the language last asked for go where the digest goes."""
    folder = draft.parent
    if not (folder / ALIASES).exists():
        (draft / ALIASES).write_text(_text(last_folder, ALIASES) or _STARTER, "utf-8-sig")
    if language := language or _language(last_folder):
        (draft / LANGUAGE).write_text(language, "utf-8")
    aliases = Aliases.parse(_text(folder, ALIASES) or _text(draft, ALIASES))
    page = render_report(with_aliases(edition, aliases), aliases, language or _language(folder))
    (draft / files.REPORT).write_text(page, "utf-8")


def checked_language(language: str | None) -> str | None:
    return language and page_words(language.lower()).language


def is_own_report(out: Path | None, folder: Path | None) -> bool:
    return out is None or (folder is not None and out.resolve() == (folder / files.REPORT).resolve())


def write_copy(edition: Edition, folder: Path | None, out: Path | None, scope: Scope, language: str | None) -> Path:
    """Without `out`, the file is named after its scope and goes beside the full report."""
    if out is None:
        if folder is None:
            raise OutputError("This digest has no folder yet: give `report` a file to write, or `save` it first.")
        out = folder / f"{scope.file_stem}.html"
    _check(out)
    aliases, language = Aliases.parse(_text(folder, ALIASES)), language or _language(folder)
    edition = with_aliases(scope.narrow(edition, aliases), aliases)
    with atomic_path(out) as draft:
        if out.suffix.lower() == ".xlsx":
            from khabar.report.workbook import write_workbook

            write_workbook(edition, draft, language)
        elif out.suffix.lower() == ".md":
            draft.write_text(render_brief(edition, language, scope.match), "utf-8")
        else:
            draft.write_text(render_report(edition, aliases, language, scope.match), "utf-8")
    return out


def notebook_frame(edition: Edition, folder: Path | None) -> str:
    """In a frame of its own, so that neither its styles nor its scripts reach the notebook."""
    aliases = Aliases.parse(_text(folder, ALIASES))
    page = html.escape(render_report(with_aliases(edition, aliases), aliases, _language(folder)))
    sandbox = "allow-scripts allow-popups allow-popups-to-escape-sandbox"
    return (
        f'<iframe title="khabar" sandbox="{sandbox}" style="width:100%;height:720px;border:0" srcdoc="{page}"></iframe>'
    )


def _check(out: Path) -> None:
    check_destination(out, [], is_table=False)
    if out.suffix.lower() not in FORMATS:
        raise OutputError(f"{out} has no extension that a report comes in: end it with {', '.join(FORMATS)}.")
    target = out.resolve()
    if files.is_digest(target.parent) and (target.name.lower() == files.REPORT or target.suffix.lower() not in FORMATS):
        raise OutputError(f"{out} is one of a digest's own files: give --out another name.")
    if out.exists() and out.stat().st_size and not _is_report(out):
        raise OutputError(f"{out} is not a report that khabar wrote: delete it, or give --out another name.")


def _is_report(path: Path) -> bool:
    """A digest does not remember its inputs' paths, so only what it could have written itself is replaced."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as book:
            about = "docProps/core.xml"
            return about in book.namelist() and b"<cp:lastModifiedBy>khabar<" in book.read(about)
    text = path.read_text("utf-8", "replace")
    signatures = ['<meta name="generator" content="khabar">', *(page_words(code)("made_with") for code in LANGUAGES)]
    return any(signature in text for signature in signatures)


def _language(folder: Path | None) -> str | None:
    return _text(folder, LANGUAGE).strip() or None


def _text(folder: Path | None, name: str) -> str:
    if folder is None or not (path := folder / name).is_file():
        return ""
    try:
        data = path.read_bytes()
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig").replace("\r\n", "\n")
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path} cannot be read as text: save it as UTF-8, or delete it.") from error
