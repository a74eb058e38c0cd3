"""CSV and its kin. The csv module reads anything; Polars takes over for a large, well-formed UTF-8 file."""

import codecs
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import polars as pl

from khabar.corpus import decoding
from khabar.corpus.files import BLOCK_BYTES, File, decode
from khabar.corpus.limits import refuse_endless_text
from khabar.corpus.options import ReadOptions
from khabar.corpus.outputs import is_collected, is_result
from khabar.corpus.readers.dialect import Layout, find_layout, records
from khabar.corpus.spreadsheet import joined, unguarded
from khabar.corpus.table import BATCH_ROWS, BROKEN, Table, column_names

LARGE_BYTES = 4_000_000


def opening_text(file: File, options: ReadOptions) -> tuple[str, str]:
    """A small file's text, or the first lines of a large one, with the encoding."""
    if file.size <= LARGE_BYTES:
        return decode(file, options.encoding)
    head = file.head(BLOCK_BYTES)
    head = head.rstrip(bytes(range(128, 256))) or head  # not in the middle of a character
    is_binary = b"\0" in head and not head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if is_binary or decoding.is_utf8(head):
        return decoding.decode(head, file.name, options.encoding)
    # Any other encoding is judged on the whole file, as for a small one.
    text, encoding = decode(file, options.encoding)
    return text[:BLOCK_BYTES], encoding


def read_delimited(file: File, options: ReadOptions, opening: str, encoding: str) -> Table:
    layout = find_layout(opening, options.named_columns().values())
    refuse_endless_text(file.name, file.path, separator=layout.separator)
    # Excel ends its lines with CRLF, so a byte-order mark with bare line feeds is khabar's own way of saving.
    is_untouched = file.head(3) == codecs.BOM_UTF8 and layout.line_end == "\n"
    is_ours = is_untouched or is_result(layout.header.cells)
    may_be_ours = is_ours or list(layout.header.cells[:1]) == ["id"] or is_collected(layout.header.cells)

    def restored(column: pl.Series) -> pl.Series:
        return unguarded(column, is_ours=is_ours) if may_be_ours and column.dtype == pl.String else column

    header = pl.Series([*layout.header.cells, *[None] * (layout.width - len(layout.header.cells))], dtype=pl.String)
    names = column_names(restored(header).to_list())
    large = file.size > LARGE_BYTES

    def parsed() -> Iterator[pl.DataFrame]:
        done = 0
        if large and encoding == decoding.UTF8 and layout.line_end != "\r" and not layout.padded:
            with suppress(pl.exceptions.PolarsError):
                for batch in _well_formed_batches(file, layout, names):
                    yield batch
                    done += len(batch)
                return
        text = decode(file, options.encoding)[0] if large else opening
        rows = islice(
            records(text, layout.separator, layout.padded, file.name), layout.header.first_data_row + done, None
        )
        while some := [_fitted(row, layout) for row in islice(rows, BATCH_ROWS)]:
            yield pl.DataFrame(some, schema=dict.fromkeys(names, pl.String) | {BROKEN: pl.Boolean}, orient="row")

    def batches() -> Iterator[pl.DataFrame]:
        cells = pl.col(pl.String)
        for batch in parsed():
            blank = pl.all_horizontal(cells.is_null())
            # With one column, a pair of quotes or a space is an empty cell. With more, it is a blank line.
            if layout.width > 1:
                batch = batch.with_columns(cells.replace("", None))
                blank = pl.all_horizontal(pl.nth(range(1, layout.width)).is_null())
                blank &= ~pl.first().str.contains(r"\S").fill_null(False)
            batch = batch.filter(~blank)
            yield joined(batch.with_columns(map(restored, batch)))

    return Table(file.name, batches, "" if layout.header.cells else "no header")


def _well_formed_batches(file: File, layout: Layout, names: list[str]) -> Iterator[pl.DataFrame]:
    rows = pl.scan_csv(
        file.path,
        has_header=False,
        separator=layout.separator,
        skip_lines=layout.lines_before_data,
        schema=dict.fromkeys(names, pl.String),
        glob=False,
    )
    if layout.line_end == "\r\n":
        rows = rows.with_columns(pl.all().str.replace_all("\r\n", "\n", literal=True))
    return rows.collect_batches(chunk_size=BATCH_ROWS)


def _fitted(row: list[str], layout: Layout) -> list[str | bool | None]:
    """The row at the table's width, then whether it was too long. Its spare cells stay, in the last column."""
    width = layout.width
    if any(cell.strip() for cell in row[width:]):
        return [*row[: width - 1], layout.separator.join(row[width - 1 :]), True]
    return [*row[:width], *[None] * (width - len(row)), False]
