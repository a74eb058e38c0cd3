"""Which files of a folder hold news. Those that were made from its news are not to be read with it."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from khabar.corpus.readers.files import DIGEST_STATE, DOCUMENTS, TABLES, opened, suffix_of
from khabar.corpus.readers.formats import read_file
from khabar.corpus.readers.own_outputs import first_bytes, is_report, is_report_workbook, is_result
from khabar.corpus.table import Table
from khabar.errors import KhabarError


def folder_contents(folder: Path, *planned: Path) -> tuple[list[Path], list[Path]]:
    """List the files to read, texts before tables, and those to leave. `planned` files are about to be written."""
    paths = set(planned)
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        folders[:] = [name for name in folders if not Path(parent, name, DIGEST_STATE).exists()]
        paths |= {Path(parent, name) for name in names if not name.startswith((".", "~$"))}
    wanted = sorted(path for path in paths if path.stem.lower() not in ("readme", "license"))
    documents = [path for path in wanted if suffix_of(path) in DOCUMENTS and not is_report(path)]
    if not any(path.exists() or suffix_of(path) == ".txt" for path in documents):
        documents = []  # only a report is planned, and the next run will know it
    tables = [path for path in wanted if suffix_of(path) in TABLES]
    document_ids = {path.relative_to(folder).as_posix() for path in documents}
    news = [path for path in tables if path.exists() and not _is_derived(path, document_ids)]
    # A table that is written from the texts alone lists them, so the next run will know it.
    if news or not documents:
        news = sorted({*news, *(path for path in tables if not path.exists())})
    chosen = documents + news or tables
    return chosen, sorted(paths - set(chosen))


def _is_derived(path: Path, document_ids: Collection[str]) -> bool:
    """Tell whether a table is khabar's result or report, a sitemap or a list of the folder's documents."""
    if suffix_of(path) == ".xml":
        return any(tag in first_bytes(path) for tag in (b"<urlset", b"<sitemapindex"))
    if suffix_of(path) not in (".csv", ".xlsx", ".jsonl", ".parquet"):  # khabar writes no others
        return False
    if is_report_workbook(path):
        return True
    with suppress(KhabarError, OSError), opened(path) as file:  # what is wrong with a file is said when it is read
        table = next(read_file(file), None)
        rows = next(table.batches(), None) if isinstance(table, Table) else None
        if rows is not None and not rows.is_empty():
            return is_result(rows.columns) or str(rows[0, 0]) in document_ids
    return False
