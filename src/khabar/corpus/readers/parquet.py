"""Parquet files, with a look at their footer first: Polars does not tell how large a file is once unpacked."""

import io
import struct
from collections.abc import Iterator
from typing import Any, BinaryIO

import polars as pl

from khabar.corpus.readers.files import ARTICLE_BYTES, File, article_too_long, check_expansion
from khabar.corpus.table import BATCH_ROWS, Table
from khabar.errors import InputError

# The numbers of the footer's fields, from parquet.thrift.
_ROW_GROUPS = 4
_COLUMN_CHUNKS = 1
_GROUP_ROWS = 3
_CHUNK_METADATA = 3
_VALUE_COUNT = 5
_UNCOMPRESSED_BYTES = 6
_SIZE_STATISTICS = 16
_UNENCODED_BYTES = 1
_HARMLESS_BYTES = 50_000_000  # more than for other formats, because honest columns of repeated labels pack very well


def is_parquet(file: File) -> bool:
    return file.head(4) == b"PAR1" or file.suffix == ".parquet"


def read_parquet(file: File) -> Iterator[Table]:
    yield Table(file.name, lambda: _batches(file), is_saved_frame=True)


def _batches(file: File) -> Iterator[pl.DataFrame]:
    """Yield the file's rows, unless it unpacks to far more than its size."""
    damaged = InputError(f"{file.name} is cut short or not a Parquet file: get it again.")
    try:
        groups = _row_groups(file)
        chunks = _column_chunks(groups)
        group_rows = [max(group[_GROUP_ROWS], 0) for group in groups]
    except (OSError, LookupError, TypeError, AttributeError, OverflowError, struct.error, RecursionError) as error:
        raise damaged from error
    # A page may hold a cell three times: as a value, and as its least and its greatest.
    if any(size > 3 * ARTICLE_BYTES * max(count, 1) for count, size in chunks):
        raise article_too_long(file.name)
    check_expansion(file.name, file.size, sum(size for _, size in chunks), _HARMLESS_BYTES)
    # Not every writer counts a dictionary's repeats. They share their memory until they are worked on.
    text_bytes = 0
    try:
        for batch in _unchecked_batches(file, group_rows):
            text_bytes += sum(map(_text_bytes, batch))
            check_expansion(file.name, file.size, text_bytes, _HARMLESS_BYTES)
            yield batch
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise damaged from error


def _unchecked_batches(file: File, group_rows: list[int]) -> Iterator[pl.DataFrame]:
    """Read a few row groups at a time. Polars would hold a dozen more in memory while it waits for its caller."""
    table = pl.scan_parquet(file.path, glob=False)
    start = 0
    rows = 0
    for size in group_rows:
        rows += size
        if rows >= BATCH_ROWS:
            yield from table.slice(start, rows).collect_batches(chunk_size=BATCH_ROWS)
            start += rows
            rows = 0
    yield from table.slice(start).collect_batches(chunk_size=BATCH_ROWS)


def _text_bytes(column: pl.Series) -> int:
    if isinstance(column.dtype, pl.Struct):
        return sum(map(_text_bytes, column.struct.unnest()))
    if isinstance(column.dtype, pl.List | pl.Array):
        return _text_bytes(column.explode(empty_as_null=False))
    if column.dtype == pl.Binary:
        return int(column.bin.size().cast(pl.Int64).sum())
    if column.dtype in (pl.String, pl.Categorical, pl.Enum):
        return int(column.cast(pl.String).str.len_bytes().cast(pl.Int64).sum())
    return 0


def _row_groups(file: File) -> list[dict[int, Any]]:
    with file.path.open("rb") as stream:
        stream.seek(-8, io.SEEK_END)
        footer_bytes = int.from_bytes(stream.read(4), "little")
        stream.seek(-8 - footer_bytes, io.SEEK_END)
        return _struct(io.BytesIO(stream.read(footer_bytes)))[_ROW_GROUPS]


def _column_chunks(groups: list[dict[int, Any]]) -> list[tuple[int, int]]:
    """Give the number of values and the unpacked size of each column of each row group."""
    chunks = []
    for group in groups:
        for column in group[_COLUMN_CHUNKS]:
            metadata = column[_CHUNK_METADATA]
            with_repeats = metadata.get(_SIZE_STATISTICS, {}).get(_UNENCODED_BYTES, 0)
            chunks.append((metadata[_VALUE_COUNT], max(metadata[_UNCOMPRESSED_BYTES], with_repeats)))
    return chunks


def _struct(stream: BinaryIO) -> dict[int, Any]:
    """Read a struct of Thrift's compact protocol, as its fields by number."""
    fields = {}
    number = 0
    while header := stream.read(1)[0]:
        step, kind = divmod(header, 16)
        number = number + step if step else _integer(stream)
        fields[number] = _value(stream, kind) if kind > 2 else (kind == 1)  # a flag is held in its header
    return fields


def _value(stream: BinaryIO, kind: int) -> Any:
    match kind:
        case 1 | 2 | 3:  # a flag in a list, or a byte
            return stream.read(1)[0]
        case 4 | 5 | 6:
            return _integer(stream)
        case 7:  # a double
            return struct.unpack("<d", stream.read(8))[0]
        case 8:  # a string
            return stream.read(_unsigned(stream))
        case 9 | 10:  # a list or a set
            count, item_kind = divmod(stream.read(1)[0], 16)
            return [_value(stream, item_kind) for _ in range(_unsigned(stream) if count == 15 else count)]
        case 12:
            return _struct(stream)
    raise LookupError(f"Thrift type {kind}")


def _integer(stream: BinaryIO) -> int:
    zigzag = _unsigned(stream)
    return (zigzag >> 1) ^ -(zigzag & 1)


def _unsigned(stream: BinaryIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        number |= (byte & 127) << shift
        if byte < 128:
            break
    return number
