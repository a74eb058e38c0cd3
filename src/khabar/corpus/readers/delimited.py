"""CSV and its kin. The csv module reads anything; Polars takes over for a large, well-formed UTF-8 file."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import polars as pl

from khabar.corpus.decoding import UTF8
from khabar.corpus.fields.names import is_known
from khabar.corpus.readers.files import ARTICLE_BYTES, DELIMITED, DOCUMENTS, File, article_too_long, refuse_endless_text
from khabar.corpus.readers.header import SAMPLE_ROWS, Header, find_header
from khabar.corpus.readers.own_outputs import COLLECTED_COLUMNS, is_result
from khabar.corpus.spreadsheet import joined, unguarded
from khabar.corpus.table import BATCH_ROWS, BROKEN, Table, column_names
from khabar.errors import InputError

_NO_SEPARATOR = "\x1f"
_SEPARATORS = ("\t", ",", ";", "|")


@dataclass(frozen=True)
class Layout:
    """How a delimited text is laid out.

    Attributes:
        separator: The character between two cells.
        is_padded: Whether a space follows each separator.
        line_end: The characters that end a row.
        header: The names of the columns, and the row where the data starts.
        width: The number of columns.
        lines_before_data: How many lines of the file the header and any title take.
        is_regular: Whether the rows agree on their width, by separators that are not the punctuation of prose.
    """

    separator: str
    is_padded: bool
    line_end: str
    header: Header
    width: int
    lines_before_data: int
    is_regular: bool


def is_delimited(file: File) -> bool:
    """Tell a table from prose, by its content where its extension does not say."""
    if file.suffix in DELIMITED:
        return True
    layout = find_layout(file)
    if layout.width == 1:
        return layout.header.is_named and (file.suffix not in DOCUMENTS or not file.options.lone_text_is_one_article)
    # Prose can pass for a table without a header: by a comma in each line, or by a tab before each paragraph.
    is_indented = file.opening.text.lstrip("\r\n").startswith("\t")
    has_enough_columns = layout.width > 2 or (layout.separator == "\t" and not is_indented)
    return layout.header.is_named or (layout.is_regular and has_enough_columns)


def read_delimited(file: File) -> Iterator[Table]:
    """Yield the file's table. In one that khabar wrote, the guards against formulas come off again."""
    layout = find_layout(file)
    refuse_endless_text(file.name, file.path, separator=layout.separator)
    header = list(layout.header.cells)
    # Excel ends its lines with CRLF, so a byte-order mark with bare line feeds is khabar's own way of saving.
    is_ours = (file.head(3) == codecs.BOM_UTF8 and layout.line_end == "\n") or is_result(header)
    may_be_ours = is_ours or header[:1] == ["id"] or set(header).issuperset(COLLECTED_COLUMNS)

    def restored(column: pl.Series) -> pl.Series:
        return unguarded(column, is_ours=is_ours) if may_be_ours and column.dtype == pl.String else column

    names = column_names(restored(pl.Series(header or [None] * layout.width, dtype=pl.String)).to_list())

    def batches() -> Iterator[pl.DataFrame]:
        for batch in _parsed_batches(file, layout, names):
            rows = _without_blank_rows(batch, layout.width)
            yield joined(rows.with_columns(map(restored, rows)))

    yield Table(file.name, batches, file.note("" if header else "no header"))


def _parsed_batches(file: File, layout: Layout, names: list[str]) -> Iterator[pl.DataFrame]:
    """Let Polars read a large file for as long as it is well formed, and the csv module all the rest."""
    done = 0
    if file.is_large and file.opening.encoding == UTF8 and layout.line_end != "\r" and not layout.is_padded:
        with suppress(pl.exceptions.PolarsError):
            for batch in _well_formed_batches(file, layout, names):
                yield batch
                done += len(batch)
            return
    rows = _parse_rows(file.whole.text, layout.separator, layout.is_padded, file.name)
    rows = islice(rows, layout.header.first_data_row + done, None)
    while fitted := [_fitted(row, layout) for row in islice(rows, BATCH_ROWS)]:
        yield pl.DataFrame(fitted, schema=dict.fromkeys(names, pl.String) | {BROKEN: pl.Boolean}, orient="row")


def _without_blank_rows(batch: pl.DataFrame, width: int) -> pl.DataFrame:
    """Drop the blank lines. With one column, a pair of quotes or a space is an empty cell, and so it stays."""
    if width == 1:
        return batch.filter(pl.first().is_not_null())
    is_filled = pl.first().str.contains(r"\S") | pl.any_horizontal(pl.nth(range(1, width)).is_not_null())
    return batch.with_columns(pl.col(pl.String).replace("", None)).filter(is_filled)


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
    """Fit a row to the table's width, and add whether it was too long. Its spare cells stay, in the last column."""
    width = layout.width
    if any(cell.strip() for cell in row[width:]):
        return [*row[: width - 1], layout.separator.join(row[width - 1 :]), True]
    return [*row[:width], *[None] * (width - len(row)), False]


def find_layout(file: File) -> Layout:
    """Try each separator on the file's opening, and keep the one that makes the most plausible table."""
    text = file.opening.text
    given = file.options.named_columns().values()
    layouts = [_layout_by(text, separator, given) for separator in _SEPARATORS if separator in text]

    def plausibility(layout: Layout) -> tuple[int, bool, int]:
        names = sum(cell in given or is_known(cell) for cell in layout.header.cells if cell)
        return names, layout.is_regular, layout.width

    tables = [layout for layout in layouts if layout.width > 1 and (layout.header.is_named or layout.is_regular)]
    single = _layout_by(text, _NO_SEPARATOR, given)
    if not tables or (single.header.is_named and not any(layout.header.is_named for layout in tables)):
        return single
    return max(tables, key=plausibility)


def _parse_rows(text: str, separator: str, is_padded: bool = False, name: str | None = None) -> Iterator[list[str]]:
    """Yield the cells of each row. Without a file's `name` the text is a sample, which may stop anywhere."""
    lines = io.StringIO(text, newline=None if _line_end(text) != "\n" else "\n").readlines()
    csv.field_size_limit(max(csv.field_size_limit(), ARTICLE_BYTES))
    start = 0
    while start < len(lines):
        first = start
        rest = (lines[index] for index in range(first, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=is_padded, strict=True)
        try:
            for row in reader:
                start = first + reader.line_num
                yield row
        except csv.Error as error:
            if name and "field limit" in str(error):
                raise article_too_long(f"{name}, line {start + 1},") from None
            if "end of data" in str(error) and not (name and text.endswith(("\n", "\r"))) and separator != "\t":
                if name is None:
                    return
                problem = f"{name} is cut short inside the quotes opened on line {start + 1}"
                raise InputError(f"{problem}: get it again, or close them.") from None
            # The quotation mark belongs to the text. Taken as quoting, it would swallow the rows that follow.
            yield _loosely_split(lines[start].rstrip("\r\n"), separator)
            start += 1


def _loosely_split(line: str, separator: str) -> list[str]:
    """Split one line whose quotes do not follow the rules."""
    mark = re.escape(separator)
    cells = re.findall(rf'(?:^|{mark})(?:"((?:\\"|""|.)*?)"(?={mark}|$)|([^{mark}]*))', line[: ARTICLE_BYTES + 1])
    return [re.sub(r'["\\]"', '"', quoted) or bare for quoted, bare in cells]


def _line_end(text: str) -> str:
    """Find the first line end that is not inside quotes."""
    match = re.search(r'^(?:"[^"]*"|[^"\r\n])*+(\r*\n|\r)', text) or re.search(r"(\r*\n|\r)", text)
    return match[1][-2:] if match else "\n"


def _layout_by(text: str, separator: str, given: Collection[str]) -> Layout:
    rows = list(islice(_parse_rows(text, separator), SAMPLE_ROWS))
    header = find_header(rows, given)
    is_padded = header.is_named and len(header.cells) > 1 and all(cell and cell[0] == " " for cell in header.cells[1:])
    if is_padded:
        rows = list(islice(_parse_rows(text, separator, is_padded), SAMPLE_ROWS))
        header = find_header(rows, given)
    body = [row for row in rows[header.first_data_row :] if row]
    usual_width, usual_count = Counter(map(len, body)).most_common(1)[0] if body else (1, 0)
    width = len(header.cells) or usual_width
    after_separator = [cell for row in body for cell in row[1:]]
    is_prose = separator in ",;|" and all(cell[:1] == " " or cell[:3].isdigit() for cell in after_separator)
    is_regular = usual_count >= max(2, 0.8 * len(body)) and usual_width == width and not is_prose
    above = rows[: header.first_data_row]
    lines = len(above) + sum(cell.count("\n") for row in above for cell in row)
    return Layout(separator, is_padded, _line_end(text), header, width, lines, is_regular)
