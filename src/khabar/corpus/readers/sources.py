"""Everything that can be passed as input, as a run of tables.

In a folder, the files that were made from its news are not read with it.
"""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from khabar.corpus.options import ReadOptions
from khabar.corpus.readers.files import DIGEST_STATE, DOCUMENTS, TABLES, is_pattern, matches, opened, suffix_of
from khabar.corpus.readers.formats import read_document, read_file
from khabar.corpus.readers.own_outputs import first_bytes, is_report, is_report_workbook, is_result
from khabar.corpus.readers.records import frame_from_pandas, frame_of, values_of
from khabar.corpus.table import BATCH_ROWS, Article, Table
from khabar.errors import InputError, KhabarError
from khabar.progress import log

_FILE_NAME = re.compile(rf"(?i)(\S+ ){{0,2}}\S+({'|'.join(map(re.escape, TABLES | DOCUMENTS))})(\.gz)?")


def tables_of(source: Any, options: ReadOptions) -> Iterator[Table]:
    """Yield the tables of any input. Each can be read only until the next one is asked for.

    Args:
        source: A path (file, folder, glob or `-`), a list of paths, a sequence of texts, or a pandas or Polars frame.
        options: How files are to be read.
    """
    if isinstance(source, str | os.PathLike):
        yield from _file_tables([Path(source)], options)
    elif isinstance(source, pl.DataFrame):
        yield Table.of("the frame", source)
    elif isinstance(source, pl.LazyFrame):
        yield Table("the frame", lambda: source.collect_batches(chunk_size=BATCH_ROWS))
    elif hasattr(source, "iloc") and hasattr(source, "columns"):
        yield Table.of("the frame", frame_from_pandas(source))
    elif isinstance(source, Mapping | bytes) or not isinstance(source, Iterable) or getattr(source, "ndim", 1) != 1:
        raise InputError(f"Cannot read articles from this {type(source).__name__}: pass a path, texts or a data frame.")
    else:
        items = values_of(source) if hasattr(source, "iloc") else list(source)
        if items and all(isinstance(item, os.PathLike) for item in items):
            yield from _file_tables([Path(item) for item in items], options)
        elif any(isinstance(item, os.PathLike | list | tuple) for item in items):
            raise InputError("The list holds more than texts: pass only texts, only paths, or a data frame.")
        else:
            warn_of_file_names(items)
            yield Table.of("the list", frame_of([_plain(item) for item in items]))


def _plain(item: Any) -> Any:
    """Turn NumPy's strings into Python's, and NaN into None."""
    if isinstance(item, str):
        return str(item)
    return None if isinstance(item, float) and item != item else item


def input_paths(source: Any) -> list[Path]:
    """List the files, folders and globs that a source names. A string inside a list is a text, and names none."""
    if isinstance(source, str | os.PathLike):
        return [Path(source)]
    items = source if isinstance(source, list | tuple) else []
    return [Path(item) for item in items if isinstance(item, os.PathLike)]


def warn_of_file_names(texts: Sequence[Any]) -> None:
    """Say so if every text reads like the name of a file. The disk is not asked, lest the answer tell what is on it."""
    if texts and all(isinstance(text, str) and _FILE_NAME.fullmatch(text) for text in texts):
        log.warning(f"{texts[0]!r} is taken as a text. To read a file, pass a pathlib.Path.")


def _file_tables(inputs: Sequence[Path], options: ReadOptions) -> Iterator[Table]:
    """Yield each file's tables. Files that are one article each are gathered into a table.

    Ids are relative to the one folder that was given, or else to the folder that holds all the inputs.
    """
    paths = list(dict.fromkeys(path for typed in inputs for path in _existing(typed)))
    is_lone = len(paths) == 1 and not is_pattern(inputs[0])
    root = os.path.commonpath([(path if path.is_dir() else path.parent).absolute() for path in paths])
    articles: list[Article] = []

    def gathered() -> Iterator[Table]:
        if articles:
            name = str(inputs[0]) if len(inputs) == 1 else f"{len(articles)} files"
            note = "one text" if is_lone and not paths[0].is_dir() else "an article per file"
            yield Table.of("standard input" if name == "-" else name, frame_of(articles), note)
            articles.clear()

    for given in paths:
        files = _inside(given) if given.is_dir() else [given]
        has_texts = given.is_dir() and suffix_of(files[0]) in DOCUMENTS
        for path in files:
            try:
                with opened(path, options, is_lone) as file:
                    is_document = path != given and file.suffix in DOCUMENTS
                    for item in read_document(file) if is_document else read_file(file):
                        if isinstance(item, Table):
                            yield from gathered()
                            yield replace(item, is_optional=has_texts)
                        else:
                            name = path.absolute().relative_to(root).as_posix()
                            articles.append({"id": None if name == "-" else name, **item})
            except OSError as error:
                cause = error.strerror or error
                raise InputError(f"{path} cannot be read ({cause}): check the file and its rights.") from error
    yield from gathered()


def _existing(typed: Path) -> list[Path]:
    paths = matches(typed)
    if is_pattern(typed) and "**" in str(typed):
        paths = [path for path in paths if not path.is_dir()]
    if paths and (str(typed) == "-" or os.path.exists(paths[0])):  # noqa: PTH110 - never raises
        return paths
    if str(typed).startswith(("http:", "https:")):
        raise InputError(f"{typed} is a web address: fetch it with `khabar collect`, and give the file that it writes.")
    shown = " ".join(str(typed).split())[:200]
    raise InputError(f"{shown}: no such file or folder. Check the path; from Python, pass texts in a list.")


def _inside(folder: Path) -> list[Path]:
    chosen, left_out = folder_contents(folder)
    if not chosen:
        raise InputError(f"{folder} holds no .txt or .html file and no table: give the folder that has the articles.")
    if left_out:
        log.info(f"{folder}: left out {len(left_out)} files of other kinds or of results, such as {left_out[0].name}.")
    return chosen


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
