"""Which reader a file goes to. Its content counts for more than its extension."""

import re
from collections.abc import Iterator
from dataclasses import replace

from khabar.corpus.decoding import UTF8
from khabar.corpus.files import DOCUMENTS, FEEDS, JSON, PAGES, File
from khabar.corpus.options import ReadOptions
from khabar.corpus.readers.delimited import opening_text, read_delimited
from khabar.corpus.readers.dialect import find_layout
from khabar.corpus.readers.documents import Article, read_document, read_feed, read_lines, read_page
from khabar.corpus.readers.parquet import parquet_batches
from khabar.corpus.readers.records import read_json
from khabar.corpus.table import Table
from khabar.errors import InputError

_DELIMITED = (".csv", ".tsv")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*"[^\n]*"\s*[,\]]')


def read_file(file: File, options: ReadOptions, *, lone: bool) -> Iterator[Table | Article]:
    """The tables in a file, or the one article that it is. `lone` says that it is the only input."""
    head = file.head(1000)
    if head.startswith(b"PAR1") or file.suffix == ".parquet":
        yield Table(file.name, lambda: parquet_batches(file))
    elif head.startswith((b"%PDF", b"{\\rtf")) or file.suffix in (".doc", ".docx", ".odt"):
        raise InputError(f"{file.name} is a PDF or Word document, which khabar does not read: save it as plain text.")
    elif head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from khabar.corpus.readers.workbook import read_workbook

        yield from read_workbook(file, options)
    elif file.suffix == ".xls" and re.match(rb"\W*<", head):  # what many sites' "Export to Excel" gives
        raise InputError(f"{file.name} is a web page under a workbook's name: open it in Excel, and save it as .xlsx.")
    elif file.suffix in PAGES or re.match(rb"(?i)\W*<(!doctype html|html)", head):
        yield read_page(file, options)
    elif file.suffix in FEEDS or re.match(rb"\W*<(\?xml|rss|feed)\b", head):
        yield read_feed(file, options)
    else:
        yield _read_text(file, options, lone)


def _read_text(file: File, options: ReadOptions, lone: bool) -> Table | Article:
    opening, encoding = opening_text(file, options)
    if file.suffix in JSON or (file.suffix not in _DELIMITED and _JSON.match(opening)):
        table = read_json(file, options, opening, encoding)
    elif file.suffix in _DELIMITED or _is_table(opening, file, options):
        table = read_delimited(file, options, opening, encoding)
    elif lone and not options.lone_text_is_one_article:
        table = read_lines(file, options)
    else:
        return read_document(file, options)
    notes = [table.note, "" if encoding == UTF8 else f"encoding {encoding.replace('_', '-')}"]
    return replace(table, note=", ".join(filter(None, notes)))


def _is_table(text: str, file: File, options: ReadOptions) -> bool:
    layout = find_layout(text, options.named_columns().values())
    if layout.width == 1:
        return layout.header.named and (file.suffix not in DOCUMENTS or not options.lone_text_is_one_article)
    # Prose can pass for a table without a header: by a comma in each line, or by a tab before each paragraph.
    enough_columns = layout.width > 2 or (layout.separator == "\t" and not text.lstrip("\r\n").startswith("\t"))
    return layout.header.named or (layout.regular and enough_columns)
