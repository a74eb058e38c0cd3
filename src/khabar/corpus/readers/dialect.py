"""How a delimited text is laid out, and its records."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from khabar.corpus.fields.names import is_known
from khabar.corpus.limits import ARTICLE_BYTES, article_too_long
from khabar.corpus.readers.header import SAMPLE_ROWS, Header, find_header
from khabar.errors import InputError

_NO_SEPARATOR = "\x1f"
_SEPARATORS = ("\t", ",", ";", "|")


@dataclass(frozen=True)
class Layout:
    """`padded` says that a space follows each separator.

    `regular` says that the rows agree on their width, by separators that are not the punctuation of prose.
    """

    separator: str
    padded: bool
    line_end: str
    header: Header
    width: int
    lines_before_data: int
    regular: bool


def find_layout(text: str, given: Collection[str]) -> Layout:
    layouts = [_layout(text, separator, given) for separator in _SEPARATORS if separator in text]

    def plausibility(layout: Layout) -> tuple[int, bool, int]:
        names = sum(cell in given or is_known(cell) for cell in layout.header.cells if cell)
        return names, layout.regular, layout.width

    tables = [layout for layout in layouts if layout.width > 1 and (layout.header.named or layout.regular)]
    single = _layout(text, _NO_SEPARATOR, given)
    if not tables or (single.header.named and not any(layout.header.named for layout in tables)):
        return single
    return max(tables, key=plausibility)


def records(text: str, separator: str, padded: bool = False, name: str | None = None) -> Iterator[list[str]]:
    """Without a file's `name` the text is a sample, which may stop anywhere."""
    lines = io.StringIO(text, newline=None if _line_end(text) != "\n" else "\n").readlines()
    csv.field_size_limit(max(csv.field_size_limit(), ARTICLE_BYTES))
    start = 0
    while start < len(lines):
        first = start
        rest = (lines[index] for index in range(first, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=padded, strict=True)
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
                raise InputError(
                    f"{name} is cut short inside the quotes opened on line {start + 1}: get it again, or close them."
                ) from None
            # The quotation mark belongs to the text. Taken as quoting, it would swallow the rows that follow.
            yield _loosely_split(lines[start].rstrip("\r\n"), separator)
            start += 1


def _loosely_split(line: str, separator: str) -> list[str]:
    mark = re.escape(separator)
    cells = re.findall(rf'(?:^|{mark})(?:"((?:\\"|""|.)*?)"(?={mark}|$)|([^{mark}]*))', line[: ARTICLE_BYTES + 1])
    return [re.sub(r'["\\]"', '"', quoted) or bare for quoted, bare in cells]


def _line_end(text: str) -> str:
    match = re.search(r'^(?:"[^"]*"|[^"\r\n])*+(\r*\n|\r)', text) or re.search(r"(\r*\n|\r)", text)
    return match[1][-2:] if match else "\n"


def _layout(text: str, separator: str, given: Collection[str]) -> Layout:
    rows = list(islice(records(text, separator), SAMPLE_ROWS))
    header = find_header(rows, given)
    padded = header.named and len(header.cells) > 1 and all(cell and cell[0] == " " for cell in header.cells[1:])
    if padded:
        rows = list(islice(records(text, separator, padded), SAMPLE_ROWS))
        header = find_header(rows, given)
    body = [row for row in rows[header.first_data_row :] if row]
    usual, count = Counter(map(len, body)).most_common(1)[0] if body else (1, 0)
    width = len(header.cells) or usual
    after_separator = [cell for row in body for cell in row[1:]]
    is_prose = separator in ",;|" and all(cell[:1] == " " or cell[:3].isdigit() for cell in after_separator)
    regular = count >= max(2, 0.8 * len(body)) and usual == width and not is_prose
    above = rows[: header.first_data_row]
    lines = len(above) + sum(cell.count("\n") for row in above for cell in row)
    return Layout(separator, padded, _line_end(text), header, width, lines, regular)
