"""Which reader a file goes to. Its content counts for more than its extension, and what no reader takes is plain text.

To add a format, write its two functions in a file of this folder and give it a row in `READERS`. A folder is searched
only for the extensions in `files.TABLES` and `files.DOCUMENTS`.
"""

import io
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, NoReturn

import polars as pl

from khabar.corpus.fields.names import is_known, kind_of
from khabar.corpus.readers import delimited, parquet, records, web, workbook
from khabar.corpus.readers.files import ARTICLE_BYTES, PAGES, File, article_too_long, refuse_endless_text
from khabar.corpus.table import Article, Table
from khabar.errors import InputError

# Only a title's value may stand on the next line: after an empty `Link:` comes the text itself.
_FIELD = re.compile(r"\s*(?P<name>[^\n:]{2,20}):[ \t]*(?P<value>(?<=(?i:title):)\s*[^\n]{1,300}|[^\n]{0,500})\n")


def is_text_per_line(file: File) -> bool:
    return file.is_lone and not file.options.lone_text_is_one_article


def read_lines(file: File) -> Iterator[Table]:
    refuse_endless_text(file.name, file.path)
    lines = [line.strip() for line in io.StringIO(file.whole.text, newline=None) if not line.isspace()]
    yield Table.of(file.name, pl.DataFrame({"text": lines}, {"text": pl.String}), file.note("a text per line"))


def read_article(file: File) -> Iterator[Article]:
    """Yield the file as one article. Opening lines such as `Title: ...` and `Date: ...` become its fields."""
    if file.size > 2 * ARTICLE_BYTES:  # UTF-16 takes twice the room; the exact check comes later
        raise article_too_long(file.name)
    text = io.StringIO(file.whole.text, newline=None).read()
    fields: Article = {}
    while (line := _FIELD.match(text)) and is_known(line["name"]):
        kind = kind_of(line["name"])
        if kind not in ("title", "date", "source", "url") or kind in fields:
            break
        fields[kind] = line["value"].strip() or None
        text = text[line.end() :]
    yield fields | {"text": text.strip()}


class Reader(NamedTuple):
    """One format of file.

    Attributes:
        matches: Tells whether a file is in this format, once the readers above it have declined.
        read: Yields the file's tables, or the one article that it is.
    """

    matches: Callable[[File], bool]
    read: Callable[[File], Iterator[Table | Article]]


def _is_pdf_or_word(file: File) -> bool:
    return file.head().startswith((b"%PDF", b"{\\rtf")) or file.suffix in (".doc", ".docx", ".odt")


def _refuse_pdf_or_word(file: File) -> NoReturn:
    raise InputError(f"{file.name} is a PDF or Word document, which khabar does not read: save it as plain text.")


def _is_false_workbook(file: File) -> bool:
    """Know the web page that many sites give for "Export to Excel"."""
    return file.suffix == ".xls" and bool(re.match(rb"\W*<", file.head()))


def _refuse_false_workbook(file: File) -> NoReturn:
    raise InputError(f"{file.name} is a web page under a workbook's name: open it in Excel, and save it as .xlsx.")


# The first that matches reads the file. The binary formats come first, since those from JSON on decode it as text.
READERS = (
    Reader(parquet.is_parquet, parquet.read_parquet),
    Reader(_is_pdf_or_word, _refuse_pdf_or_word),
    Reader(workbook.is_workbook, workbook.read_workbook),
    Reader(_is_false_workbook, _refuse_false_workbook),
    Reader(web.is_page, web.read_page),
    Reader(web.is_feed, web.read_feed),
    Reader(records.is_json, records.read_json),
    Reader(delimited.is_delimited, delimited.read_delimited),
    Reader(is_text_per_line, read_lines),
    Reader(lambda file: True, read_article),
)


def read_file(file: File) -> Iterator[Table | Article]:
    """Yield the tables in a file, or the one article that it is."""
    return next(reader for reader in READERS if reader.matches(file)).read(file)


def read_document(file: File) -> Iterator[Article]:
    """Yield a folder's text or page as one article, however much it looks like a table."""
    return web.read_page(file) if file.suffix in PAGES else read_article(file)
