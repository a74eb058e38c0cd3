"""One function per output format."""

import codecs
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import polars as pl

from khabar.corpus.spreadsheet import guarded, run_on
from khabar.corpus.table import BATCH_ROWS, as_text
from khabar.errors import OutputError

Parts = Iterator[pl.DataFrame]  # at least one, all with the same columns

_SHEET_ROWS = 1_048_576
_SHEET_COLUMNS = 16_384
_EXACT_IN_EXCEL = 10**15


def _write_csv(parts: Parts, path: Path) -> None:
    first = next(parts)
    header = guarded(pl.Series(first.columns, dtype=pl.String)).to_frame().transpose()
    with path.open("wb") as stream:
        stream.write(codecs.BOM_UTF8)  # without it, Excel takes the file for a code page
        header.write_csv(stream, include_header=False)
        for part in chain([first], parts):
            safe = pl.DataFrame([guarded(cells) if cells.dtype == pl.String else cells for cells in map(_flat, part)])
            safe.write_csv(stream, include_header=False, datetime_format="%Y-%m-%d %H:%M:%S%.f")


def _write_xlsx(parts: Parts, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    frame = pl.concat(parts)
    columns = [part for column in frame for part in run_on(_for_excel(_flat(column)))]
    if len(frame) >= _SHEET_ROWS or len(columns) > _SHEET_COLUMNS:
        raise OutputError(f"{len(frame):,} rows of {len(columns):,} cells do not fit a sheet: write .csv or .parquet.")
    try:
        with tempfile.TemporaryDirectory() as scratch, Workbook(path, {"tmpdir": scratch, "use_zip64": True}) as book:
            sheet = book.add_worksheet()
            bold = book.add_format({"bold": True})
            sheet.freeze_panes(1, 0)
            for index, column in enumerate(columns):
                is_time = column.dtype.is_temporal()
                form = "yyyy-mm-dd" if column.dtype == pl.Date else "yyyy-mm-dd hh:mm:ss"
                style = book.add_format({"num_format": form}) if is_time else None
                # Never a formula or a link, whatever the text starts with.
                write = sheet.write_string if column.dtype == pl.String else sheet.write
                sheet.set_column(index, index, 20 if is_time or column.dtype == pl.String else 10)
                sheet.write_string(0, index, column.name, bold)
                for row, value in enumerate(column, 1):
                    if value is not None:
                        write(row, index, value, style)
    except FileCreateError as error:
        raise error.args[0] from None


def _write_json_lines(parts: Parts, path: Path) -> None:
    with path.open("wb") as stream:
        for part in parts:
            plain = part.with_columns(as_text(column) for column in part if column.dtype in (pl.Binary, pl.Object))
            plain.write_ndjson(stream)


def _write_parquet(parts: Parts, path: Path) -> None:
    plain = (part.with_columns(as_text(column) for column in part if column.dtype == pl.Object) for part in parts)
    with tempfile.TemporaryDirectory(prefix=".khabar-", dir=path.parent) as scratch:
        pieces = []
        for number, part in enumerate(plain):
            pieces.append(Path(scratch, str(number)))
            part.write_ipc(pieces[-1])  # unpacked, since Polars can append to no Parquet file
        pl.scan_ipc(pieces, glob=False).sink_parquet(path, row_group_size=BATCH_ROWS)


def _flat(column: pl.Series) -> pl.Series:
    """Turn all but numbers, flags and dates into text. A date with a zone becomes text too, lest it lose the zone."""
    if isinstance(column.dtype, pl.Datetime) and column.dtype.time_zone:
        return column.dt.to_string("%Y-%m-%d %H:%M:%S%.f%:z")
    is_flat = column.dtype.is_numeric() or column.dtype in (pl.Boolean, pl.Date, pl.Datetime)
    return column if is_flat else as_text(column)


def _for_excel(column: pl.Series) -> pl.Series:
    """Turn into text what Excel would change: over 15 digits, infinity, or a date before its calendar starts."""
    if column.dtype.is_float():
        return as_text(column) if column.is_infinite().any() else column.fill_nan(None)
    if column.dtype.is_numeric() and (column.cast(pl.Float64).abs() >= _EXACT_IN_EXCEL).any():
        return as_text(column)
    return as_text(column) if column.dtype.is_temporal() and (column.dt.year() <= 1900).any() else column


WRITERS = {".csv": _write_csv, ".xlsx": _write_xlsx, ".jsonl": _write_json_lines, ".parquet": _write_parquet}
