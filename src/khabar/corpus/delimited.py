"""CSV and its kin. The csv module reads anything; Polars takes over for a large, well-formed UTF-8 file."""

import mmap
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import polars as pl

from khabar.corpus.dialect import Layout, find_layout, records
from khabar.corpus.files import BLOCK_BYTES, File, decode
from khabar.corpus.limits import LINE_BYTES, article_too_long
from khabar.corpus.options import ReadOptions
from khabar.corpus.spreadsheet import joined, unguarded
from khabar.corpus.table import BATCH_ROWS, BROKEN, Table, column_names

LARGE_BYTES = 4_000_000


def opening_text(file: File, options: ReadOptions) -> tuple[str, str]:
    """A small file's text, or the first lines of a large one, with the encoding."""
    if file.size <= LARGE_BYTES:
        return decode(file.head(LARGE_BYTES), file.name, options.encoding)
    _refuse_endless_lines(file)
    with file.path.open("rb") as stream:
        head = stream.read(BLOCK_BYTES) + stream.readline(LINE_BYTES)
        # In UTF-16 and UTF-32 the byte that ends a line may stand in the middle of a character.
        head += stream.read(-len(head) % 4) if b"\0" in head else b""
    return decode(head, file.name, options.encoding)


def read_delimited(file: File, options: ReadOptions, opening: str, encoding: str) -> Table:
    layout = find_layout(opening, options.named_columns().values())
    # Excel ends its lines with CRLF, so a byte-order mark with bare line feeds is khabar's own way of saving.
    ours = file.head(3) == b"\xef\xbb\xbf" and layout.line_end == "\n"
    header = pl.Series([*layout.header.cells, *[None] * (layout.width - len(layout.header.cells))], dtype=pl.String)
    names = column_names((pl.select(unguarded(pl.lit(header))).to_series() if ours else header).to_list())
    large = file.size > LARGE_BYTES

    def parsed() -> Iterator[pl.DataFrame]:
        done = 0
        if large and encoding in ("utf_8", "ascii") and layout.line_end != "\r":
            with suppress(pl.exceptions.PolarsError):
                for batch in _well_formed_batches(file, layout, names):
                    yield batch
                    done += len(batch)
                return
        text = decode(file.path.read_bytes(), file.name, options.encoding)[0] if large else opening
        rows = islice(records(text, layout.separator, file.name), layout.header.first_data_row + done, None)
        while some := [_fitted(row, layout) for row in islice(rows, BATCH_ROWS)]:
            yield pl.DataFrame(some, schema=dict.fromkeys(names, pl.String) | {BROKEN: pl.Boolean}, orient="row")

    def batches() -> Iterator[pl.DataFrame]:
        cells = pl.col(pl.String)
        for batch in parsed():
            # With one column, only the quotes around an empty cell tell it from a blank line.
            batch = batch.with_columns(cells.replace("", None)) if layout.width > 1 else batch
            batch = batch.filter(pl.any_horizontal(cells.is_not_null()))
            yield joined(batch.with_columns(unguarded(cells).name.keep()) if ours else batch)

    notes = [] if encoding in ("utf_8", "ascii") else [encoding.replace("_", "-")]
    return Table(file.name, batches, ", ".join(notes if layout.header.cells else [*notes, "no header"]))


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


def _refuse_endless_lines(file: File) -> None:
    """Look without loading, since a parser would hold the whole line in memory before any check."""
    with file.path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for start in range(0, len(data) - LINE_BYTES, LINE_BYTES):
            if all(data.find(end, start, start + LINE_BYTES) < 0 for end in (b"\n", b"\r")):
                raise article_too_long(file.name)
