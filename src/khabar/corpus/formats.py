"""Which reader a file goes to. Its content counts for more than its extension."""

import re
from collections.abc import Iterator

import polars as pl

from khabar.corpus.delimited import opening_text, read_delimited
from khabar.corpus.dialect import find_layout
from khabar.corpus.documents import Article, read_document, read_feed, read_lines, read_page
from khabar.corpus.files import DOCUMENTS, FEEDS, PAGES, File
from khabar.corpus.options import ReadOptions
from khabar.corpus.records import read_json
from khabar.corpus.table import BATCH_ROWS, Table
from khabar.errors import InputError


def read_file(file: File, options: ReadOptions, *, lone: bool) -> Iterator[Table | Article]:
    """The tables in a file, or the one article that it is. `lone` says that it is the only input."""
    head = file.head(1000)
    if head.startswith(b"PAR1") or file.suffix == ".parquet":
        yield Table(file.name, lambda: _parquet_batches(file))
    elif head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from khabar.corpus.workbook import read_workbook

        yield from read_workbook(file, options)
    elif head.startswith((b"%PDF", b"{\\rtf")):
        raise InputError(f"{file.name} is a PDF or RTF document, which khabar does not read: save it as plain text.")
    elif file.suffix in PAGES or re.match(rb"(?i)\W*<(!doctype html|html)", head):
        yield read_page(file)
    elif file.suffix in FEEDS or re.match(rb"\W*<(\?xml|rss|feed)\b", head):
        yield read_feed(file)
    else:
        yield _read_text(file, options, lone)


def _read_text(file: File, options: ReadOptions, lone: bool) -> Table | Article:
    opening, encoding = opening_text(file, options)
    if file.suffix in (".json", ".jsonl", ".ndjson") or re.match(
        r'\s*(\[\s*)?\{\s*"|\s*\[\s*"[^\n]*"\s*[,\]]', opening
    ):
        return read_json(file, options, opening, encoding)
    if file.suffix in (".csv", ".tsv") or _is_table(opening, file, options):
        return read_delimited(file, options, opening, encoding)
    if lone and not options.lone_text_is_one_article:
        return read_lines(file, options)
    return read_document(file, options)


def _is_table(text: str, file: File, options: ReadOptions) -> bool:
    layout = find_layout(text, options.named_columns().values())
    if layout.width == 1:
        return layout.header.named and (file.suffix not in DOCUMENTS or not options.lone_text_is_one_article)
    # Paragraphs that are indented with a tab look like a table with an empty first column.
    return layout.header.named or (layout.regular and not text.lstrip("\r\n").startswith("\t"))


def _parquet_batches(file: File) -> Iterator[pl.DataFrame]:
    try:
        yield from pl.scan_parquet(file.path, glob=False).collect_batches(chunk_size=BATCH_ROWS)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise InputError(f"{file.name} is cut short or not a Parquet file: get it again.") from error
