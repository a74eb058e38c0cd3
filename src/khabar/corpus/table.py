"""The shape that every format is brought to before its columns are given roles."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import polars as pl

BATCH_ROWS = 20_000
BROKEN = "\0broken"  # a column of flags that a format may add; no user's column has this name
REASON = "\0reason"  # likewise, a column that says why a file gave no article
NOTE = "\0note"  # a field of an article that says how its file was understood
Article = dict[str, Any]  # one article's fields, by name
_TEXT_FIELDS = ("rendered", "main", "text", "content", "body", "value", "title", "name")


@dataclass(frozen=True)
class Table:
    """One input's rows.

    Attributes:
        name: What messages call the input.
        batches: Gives the rows a batch at a time, and starts again at each call.
        note: How the input was understood, such as "no header".
        is_sheet: Whether a spreadsheet may have converted its dates.
        is_optional: Whether it lies among a folder's texts, where a table need not hold articles.
        is_file: Whether it was read from files. A program's own texts are taken as they are, and not mended.
        is_saved_frame: Whether the file is a program's data frame, saved exactly.
    """

    name: str
    batches: Callable[[], Iterator[pl.DataFrame]]
    note: str = ""
    is_sheet: bool = False
    is_optional: bool = False
    is_file: bool = False
    is_saved_frame: bool = False

    @classmethod
    def of(cls, name: str, frame: pl.DataFrame, note: str = "") -> "Table":
        return cls(name, lambda: frame.iter_slices(BATCH_ROWS), note)


def free_name(name: str, taken: Iterable[str]) -> str:
    """Number a name if it is taken. Spreadsheets and databases do not tell names apart by case."""
    used = {other.casefold() for other in taken}
    candidates = (name if number == 1 else f"{name}_{number}" for number in range(1, len(used) + 2))
    return next(candidate for candidate in candidates if candidate.casefold() not in used)


def column_names(header: Sequence[str | None]) -> list[str]:
    """Make a header's cells into names that are neither blank nor repeated."""
    names: list[str] = []
    for position, cell in enumerate(header, 1):
        name = cell if cell and cell.strip() else f"column_{position}"
        names.append(free_name(name, names) if name in names else name)
    return names


def column_of(name: str, values: Sequence[Any]) -> pl.Series:
    """Make a column of Python values in their own type, or as text where one type would change some of them."""
    if {type(value) for value in values} - {type(None)} <= {str}:
        with suppress(UnicodeEncodeError):
            return pl.Series(name, values, pl.String)
    else:
        with suppress(Exception, pl.exceptions.PanicException):
            column = pl.Series(name, values, strict=False)
            if column.dtype != pl.Object and _without_nulls(column.to_list()) == _without_nulls(list(values)):
                return column
    return pl.Series(name, [_written_out(value) for value in values], pl.String)


def as_text(column: pl.Series) -> pl.Series:
    """Turn any column into strings: whole numbers without `.0`, and nested values as JSON."""
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration):
        return pl.Series(column.name, [_written_out(value) for value in column.to_list()], pl.String)
    return column.cast(pl.String)


def text_in(value: Any) -> str | None:
    """Find the text in a nested value, such as a list of paragraphs or `{"rendered": ...}`."""
    if isinstance(value, dict):
        named = (text_in(value.get(field)) for field in _TEXT_FIELDS)
        return next(filter(None, named), None) or text_in(list(value.values()))
    if isinstance(value, list):
        return "\n".join(filter(None, map(text_in, value))) or None
    return value if isinstance(value, str) else None


def stack(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Put frames end to end, with all their columns. A column whose types disagree becomes text."""
    dtypes_by_name: dict[str, set[pl.DataType]] = {}
    for frame in frames:
        for column in frame:
            if column.null_count() < len(column):
                dtypes_by_name.setdefault(column.name, set()).add(column.dtype)

    def agreed(column: pl.Series) -> pl.Series:
        dtypes = dtypes_by_name.get(column.name, {column.dtype})
        if column.null_count() == len(column) and column.name in dtypes_by_name:
            return pl.Series(column.name, [None] * len(column))
        return column if len(dtypes) == 1 or dtypes == {pl.Int64(), pl.Float64()} else as_text(column)

    return pl.concat([pl.DataFrame([agreed(column) for column in frame]) for frame in frames], how="diagonal_relaxed")


def copied(rows: pl.DataFrame) -> pl.DataFrame:
    """Copy some rows. If they were only selected, their strings would pin their whole chunk in memory."""
    may_pin = pl.selectors.string() | pl.selectors.binary() | pl.selectors.nested()
    return rows.with_columns(pl.read_ipc(rows.select(may_pin).write_ipc(None).getvalue()))


def _written_out(value: Any) -> str | None:
    if value is None:
        return None
    text = json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, dict | list) else str(value)
    return text.encode(errors="replace").decode()  # half an emoji, as cut-off posts have, is not valid Unicode


def _without_nulls(value: Any) -> Any:
    """Drop the null fields. A struct column gives every row every key, which is no change to the data."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value
