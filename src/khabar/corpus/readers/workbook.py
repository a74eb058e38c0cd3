"""Excel and OpenDocument workbooks."""

import fnmatch
import logging
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from itertools import groupby

import fastexcel
import polars as pl

from khabar.corpus.fields.names import meaning, words_of
from khabar.corpus.files import File
from khabar.corpus.limits import SHEET_CELLS, check_expansion
from khabar.corpus.options import ReadOptions
from khabar.corpus.readers.header import SAMPLE_ROWS, Header, find_header
from khabar.corpus.spreadsheet import joined
from khabar.corpus.table import Table, column_names, stack
from khabar.errors import InputError
from khabar.progress import log

# It warns of every empty column, and a logger with no handler would print that.
logging.getLogger("fastexcel").addHandler(logging.NullHandler())
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, fastexcel.FastExcelError)


def read_workbook(file: File, options: ReadOptions) -> Iterator[Table]:
    """Every visible sheet whose header names a text or a title; failing that, the sheet with the most text.

    Any sheet that looks like one of those is read too.
    """
    alike: dict[str, Header] = {}
    try:
        if file.head(2) == b"PK":
            _check_size(file)
        else:
            _check_whole(file)
        book = fastexcel.read_excel(file.path.read_bytes())
        grids = _grids(book, file.name, options.sheet)
        given = options.named_columns().values()
        headers = {name: find_header(grid.head(SAMPLE_ROWS).rows(), given) for name, grid in grids.items()}
        chosen = [name for name, header in headers.items() if _names_articles(header, options)]
        chosen = chosen or sorted(grids, key=lambda name: -grids[name].estimated_size())[:1]
        for model in chosen:
            for name in grids.keys() - set(chosen):
                if header := _header_like(grids[model], headers[model], grids[name], headers[name]):
                    alike[name] = header
        headers |= alike
        chosen = [name for name in grids if name in chosen or name in alike]
        frames = {name: _typed(book, name, headers[name], grids[name]) for name in chosen}
    except BaseException as error:
        # A Rust panic is no Exception, and its class cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            f"{file.name} is cut short, locked or not a workbook: save it again as .xlsx or CSV, or unpack it."
        ) from error
    if left := [name for name in book.sheet_names if name not in chosen and not options.sheet]:
        log.info("%s: left out the sheets %s; --sheet chooses one.", file.name, ", ".join(map(repr, left)))
    # Sheets with the same columns are one table, in one batch, so that a date in one settles the order for all.
    for _, group in groupby(chosen, key=lambda name: frames[name].columns):
        names = list(group)
        sheets = f"sheet{'s' if len(names) > 1 else ''} {', '.join(map(repr, names))}"
        label = file.name if len(book.sheet_names) == 1 else f"{file.name}, {sheets}"
        batches = [stack([frames[name] for name in names])]
        yield Table(label, batches.__iter__, "" if headers[names[0]].cells else "no header", is_sheet=True)


def _header_like(model: pl.DataFrame, model_header: Header, grid: pl.DataFrame, header: Header) -> Header | None:
    """Give the header of a sheet that has the model's main column: by its name, or without names by its place."""
    main = _longest_column(model, model_header)
    if model_header.cells and (name := words_of(model_header.cells[main] or "")):
        for number, row in enumerate(grid.head(header.first_data_row + 1).rows()):
            cells = [cell for cell in row if cell]
            if len(cells) >= min(2, grid.width) and name in map(words_of, cells):
                return Header(row, number + 1)
    if header.cells or grid.width != model.width or (model_header.cells and grid.width == 1):
        return None
    return header if _longest_column(grid, header) == main else None


def _longest_column(grid: pl.DataFrame, header: Header) -> int:
    lengths = [int(column.str.len_chars().sum()) for column in grid.slice(header.first_data_row)]
    return lengths.index(max(lengths))


def _check_size(file: File) -> None:
    with zipfile.ZipFile(file.path) as archive:
        check_expansion(file.name, file.size, sum(member.file_size for member in archive.infolist()))
        # The parser sets aside memory for every cell up to the furthest one, filled or not.
        for name in fnmatch.filter(archive.namelist(), "xl/worksheets/*.xml"):
            with archive.open(name) as sheet:
                corner = re.search(r'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(2000).decode(errors="ignore"))
            if corner and int(corner[2]) * _column_number(corner[1]) > SHEET_CELLS:
                raise InputError(
                    f"{file.name} has a sheet that reaches cell {corner[1]}{corner[2]}: "
                    "delete the rows and columns beyond the table, or save it as CSV."
                )


def _check_whole(file: File) -> None:
    """The parser panics, aloud, where an .xls file ends before the sectors of its directory or allocation table."""
    size_bits, *sectors = struct.unpack("<30xH16xi24x109i", file.head(512))
    if (max(sectors) + 2) << size_bits > file.size:
        raise EOFError


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _grids(book: fastexcel.ExcelReader, name: str, wanted: str | None) -> dict[str, pl.DataFrame]:
    names = [sheet for sheet in book.sheet_names if not wanted or sheet.casefold() == wanted.casefold()]
    if not names:
        raise InputError(f"{name} has no sheet {wanted!r}: give --sheet one of {', '.join(book.sheet_names)}.")
    sheets = [book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string") for sheet in names]
    return {
        sheet.name: sheet.to_polars() for sheet in sheets if sheet.height and (wanted or sheet.visible == "visible")
    }


def _names_articles(header: Header, options: ReadOptions) -> bool:
    names = [cell for cell in header.cells if cell]
    if options.text_column:
        return options.text_column in names
    return header.named and any(meaning(name)[0] in ("text", "title") for name in names)


def _typed(book: fastexcel.ExcelReader, sheet: str, header: Header, grid: pl.DataFrame) -> pl.DataFrame:
    """The rows under the header, read again so that numbers and dates keep their types."""
    if header.first_data_row >= len(grid):
        return pl.DataFrame()
    try:
        rows = book.load_sheet(sheet, header_row=None, skip_rows=header.first_data_row, schema_sample_rows=None)
        frame = rows.to_polars()
    except fastexcel.UnsupportedColumnTypeCombinationError:
        frame = grid.slice(header.first_data_row)
    cells = header.cells or [None] * frame.width
    named = zip(frame, column_names(cells), cells, strict=True)
    columns = [_whole(column).alias(name) for column, name, cell in named if cell or column.count()]
    return joined(pl.DataFrame(columns).filter(pl.any_horizontal(pl.all().is_not_null())))


def _whole(column: pl.Series) -> pl.Series:
    """A workbook stores every number as a float."""
    if column.dtype.is_float() and ((column == column.round()) & (column.abs() < 2**53)).all():
        return column.cast(pl.Int64)
    return column
