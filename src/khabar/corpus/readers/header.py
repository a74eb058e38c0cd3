"""Where the table starts in a grid of cells that may have a title above it, or no header at all."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from khabar.corpus.fields.names import is_known, kind_of

SAMPLE_ROWS = 100
_TITLE_ROWS = 20
Row = Sequence[str | None]


@dataclass(frozen=True)
class Header:
    """A table's header.

    Attributes:
        cells: The names of the columns. It is empty where the table has no header.
        first_data_row: The number of the first row under it.
        is_named: Whether it was recognised by its names, and not only by its shape.
    """

    cells: Row
    first_data_row: int
    is_named: bool = False


def find_header(rows: Sequence[Row], given: Collection[str] = ()) -> Header:
    """Find the header among a table's first rows. `given` holds the column names that the user typed."""
    filled = {index: [cell for cell in row if cell and cell.strip()] for index, row in enumerate(rows)}
    filled = {index: cells for index, cells in filled.items() if cells}
    if not filled:
        return Header([], len(rows))
    usual_count = Counter(len(cells) for cells in filled.values()).most_common(1)[0][0]
    top = list(filled)[:_TITLE_ROWS]
    # A title takes a cell or two, so the table starts at the first row that is about as full as the others.
    first = next((index for index in top if len(filled[index]) >= usual_count), top[0])
    candidates = [index for index in top if len(filled[index]) >= min(usual_count, 2)]
    known = {index: _known_names(filled[index], given) for index in candidates}
    best = max(known, key=known.__getitem__, default=first)
    if known.get(best, 0) >= (1 if best <= first else 2):
        return Header(rows[best], best + 1, is_named=True)
    below = [rows[index] for index in filled if index > first]
    if _reads_as_names(rows[first], below):
        return Header(rows[first], first + 1)
    return Header([], min(candidates, default=first))


def _known_names(cells: Sequence[str], given: Collection[str]) -> int:
    """Count the cells that are the names of columns.

    A row of data can hold one such word, as the category `news`; a header holds no number or sentence beside it.
    """
    if any(len(cell) > 200 for cell in cells):
        return 0
    known = sum(cell in given or is_known(cell) for cell in cells)
    return known if known > 1 or all(_is_name(cell) or cell in given for cell in cells) else 0


def _is_name(cell: str) -> bool:
    return len(cell) <= 40 and len(cell.split()) <= 4 and not re.fullmatch(r"[\d\W]+|https?://.*", cell)


def _reads_as_names(row: Row, below: Sequence[Row]) -> bool:
    """Tell whether a row holds short labels that differ in kind from what stands under them."""
    cells = [(position, cell) for position, cell in enumerate(row) if cell]
    if [cell for _, cell in cells] == [str(number) for number in range(len(cells))]:
        return True  # pandas numbers its unnamed columns from 0
    if not below or not all(_is_name(cell) for _, cell in cells):
        return False
    for position, cell in cells:
        values = [value for other in below if position < len(other) and (value := other[position])]
        if values and (not any(map(_is_name, values)) or len(cell) * 2 < min(map(len, values))):
            return len(cells) > 1 or len(cell.split()) == 1 or kind_of(cell) is not None
    return len(cells) > 1 and all(kind_of(cell) for _, cell in cells)
