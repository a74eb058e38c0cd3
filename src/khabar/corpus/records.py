"""JSON, JSON Lines and Python's own containers."""

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import polars as pl

from khabar.corpus.decoding import UTF8
from khabar.corpus.files import File, decode
from khabar.corpus.limits import LINE_BYTES, article_too_long, refuse_endless_text
from khabar.corpus.names import meaning
from khabar.corpus.options import ReadOptions
from khabar.corpus.table import BATCH_ROWS, BROKEN, Table, column_names, column_of
from khabar.errors import InputError

_PARSER = json.JSONDecoder(strict=False, parse_constant=lambda name: None if name == "NaN" else float(name))


def frame_of(items: Sequence[Any]) -> pl.DataFrame:
    """A row per item: a mapping gives its fields, and anything else is a text."""
    rows = [item if isinstance(item, dict) else {"text": item} for item in items]
    keys = dict.fromkeys(key for row in rows for key in row) or {"text": None}
    return pl.DataFrame([column_of(str(key), [row.get(key) for row in rows]) for key in keys])


def frame_from_pandas(frame: Any) -> pl.DataFrame:
    """Through Python values, because Polars' own conversion needs pyarrow. A named index is a column."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    names = column_names([str(name) for name in frame.columns])
    return pl.DataFrame([column_of(name, values_of(frame.iloc[:, index])) for index, name in enumerate(names)])


def values_of(series: Any) -> list[Any]:
    """A pandas column's values, with None for each of its kinds of gap."""
    return [None if missing else value for value, missing in zip(series.tolist(), series.isna(), strict=True)]


def read_json(file: File, options: ReadOptions, opening: str, encoding: str) -> Table:
    """The content says whether it is one document or one per line, since the two extensions are often swapped."""
    lines = [line for line in islice(io.StringIO(opening, newline=None), 50) if line.strip()]
    records = sum(line[0] in '{"' and BROKEN not in _record(line) for line in lines)
    if len(lines) > 1 and records and lines[0].strip() not in ("[", "{") and not lines[0].startswith("["):
        return Table(file.name, lambda: _line_batches(file, options, encoding))
    refuse_endless_text(file.name, file.path, ends=b'"')
    text = decode(file, options.encoding)[0]
    try:
        documents = list(_documents(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file.name} is cut short or not valid JSON ({error}): mend it or get it again.") from None
    return Table.of(file.name, frame_of([item for document in documents for item in _items(document)]))


def _documents(text: str) -> Iterator[Any]:
    position = 0
    while (position := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        document, position = _PARSER.raw_decode(text, position)
        yield document


def _items(document: Any) -> list[Any]:
    """The articles of a document: a list, a list inside an API's envelope, one article, or one of pandas' shapes."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    if {"columns", "data"} <= document.keys():
        return [dict(zip(document["columns"], row, strict=False)) for row in document["data"]]
    if any(meaning(key)[0] == "text" and isinstance(value, str) for key, value in document.items()):
        return [document]
    columns = [list(value.values()) if isinstance(value, dict) else value for value in values]
    if _are_columns(document, columns):
        return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]
    if values and all(isinstance(value, dict) and _is_article(value) for value in values):
        return [{"id": key, **value} for key, value in document.items()]
    inner = [_items(value) for value in values if isinstance(value, dict | list)]
    articles = [item for items in inner for item in items if isinstance(item, dict) and _is_article(item)]
    if articles:
        return articles
    return [document] if _is_article(document) or not inner else max(inner, key=len)


def _are_columns(names: Iterable[str], columns: Sequence[Any]) -> bool:
    if not all(isinstance(column, list) and 0 < len(column) == len(columns[0]) for column in columns):
        return False
    return _is_article({name: column[0] for name, column in zip(names, columns, strict=True)})


def _is_article(item: dict[str, Any]) -> bool:
    return any(meaning(key)[0] in ("text", "title") and isinstance(value, str) for key, value in item.items())


def _line_batches(file: File, options: ReadOptions, encoding: str) -> Iterator[pl.DataFrame]:
    rows = _line_records(_lines(file, options, encoding), file.name)
    while some := list(islice(rows, BATCH_ROWS)):
        yield frame_of(some)


def _lines(file: File, options: ReadOptions, encoding: str) -> Iterator[str]:
    """Stream the file for as long as it is UTF-8, and take the rest from the decoder."""
    done = 0
    if encoding == UTF8:
        with suppress(UnicodeDecodeError), file.path.open(encoding="utf-8-sig") as stream:
            while line := stream.readline(LINE_BYTES):
                yield line
                done += 1
            return
    yield from islice(io.StringIO(decode(file, options.encoding)[0], newline=None), done, None)


def _line_records(lines: Iterable[str], name: str) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(lines, 1):
        if len(line) >= LINE_BYTES:
            raise article_too_long(f"{name}, line {number},")
        if line.strip():
            record = _record(line)
            if BROKEN in record and not line.endswith("\n"):
                raise InputError(f"{name} is cut short on line {number}: get it again, or remove that line.")
            yield record


def _record(line: str) -> dict[str, Any]:
    try:
        value = _PARSER.decode(line.lstrip("\ufeff").rstrip().removesuffix(","))
    except (ValueError, RecursionError):
        return {BROKEN: True, "unread_line": line.rstrip("\n")}
    return value if isinstance(value, dict) else {"text": value}
