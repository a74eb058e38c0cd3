"""The files of a folder that are made from its news, and so are not to be read with it."""

import re
import zipfile
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from khabar.corpus.files import opened, suffix_of
from khabar.corpus.options import ReadOptions
from khabar.corpus.outputs import is_result
from khabar.corpus.readers.formats import read_file
from khabar.corpus.table import Table
from khabar.errors import KhabarError

_WRITTEN = (".csv", ".xlsx", ".jsonl", ".parquet")
_REPORT = re.compile(r'<meta name="generator" content="khabar">|\A# (News Digest|خبرنامہ)\s+(.+\s+)?.*\d.* · .*\d')


def is_report(path: Path) -> bool:
    """Tell whether a page or a Markdown file is a report that khabar drew."""
    return suffix_of(path) != ".txt" and bool(_REPORT.search(_opening(path).decode(errors="ignore")))


def _opening(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as stream:
        return stream.read(2000)
    return b""


def is_derived(path: Path, documents: Collection[str]) -> bool:
    """Tell whether a table is khabar's result or report, a site's map or a list of the folder's `documents`."""
    if suffix_of(path) == ".xml":
        return any(tag in _opening(path) for tag in (b"<urlset", b"<sitemapindex"))
    if suffix_of(path) not in _WRITTEN:
        return False
    with (
        suppress(zipfile.BadZipFile, KeyError, OSError),
        zipfile.ZipFile(path) as book,
        book.open("docProps/core.xml") as properties,
    ):
        if b"<dc:creator>khabar<" in properties.read(2000):
            return True  # a report as a workbook
    # What is wrong with a file is said when it is read.
    with suppress(KhabarError, OSError), opened(path) as file:
        table = next(read_file(file, ReadOptions(), lone=False), None)
        rows = next(table.batches(), None) if isinstance(table, Table) else None
        if rows is not None and not rows.is_empty():
            return is_result(rows.columns) or str(rows[0, 0]) in documents
    return False
