"""The two changes that make text fit for a spreadsheet, each beside its inverse."""

import itertools
import re
from collections.abc import Iterator

import polars as pl

CELL_CHARACTERS = 32_767
# Text that already has apostrophes before the sign gets one more, so that taking one off is always right.
_FORMULA = "'*[=+\\-@＝＋－＠\t\r\n]"
_NUMBER = r"^'*-[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?$"
_RUN_ON = re.compile(r"(.*) \(continued \d+\)", re.DOTALL)
# A spreadsheet that expects another separator ignores a cell's quotes, and starts a new cell after any of these.
_SPLIT = "[,;؛|\t\r\n]"
# The no-break space sets this guard apart from any apostrophe of the text's own, whoever saves the file next.
_INNER_GUARD = "'\xa0"
_INNER_FORMULA = f'(?:{_INNER_GUARD})*"*[=+\\-@＝＋－＠]'
_QUOTATION = r"\w[[:punct:]]?'(\W|$)"


def guarded(text: pl.Series) -> pl.Series:
    """Put an apostrophe wherever a spreadsheet could find the start of a formula."""
    inner = f"({_SPLIT})({_INNER_FORMULA})"
    # Few cells need a guard, and finding them takes a fiftieth of the time that it takes to write every cell anew.
    rows = (text.str.contains(inner) | text.str.contains(f"^{_FORMULA}")).arg_true()
    if rows.is_empty():
        return text
    cells = text.gather(rows).str.replace_all(inner, f"${{1}}{_INNER_GUARD}${{2}}")
    is_formula = cells.str.contains(f"^{_FORMULA}") & ~cells.str.contains(_NUMBER)
    return text.clone().scatter(rows, ("'" + cells).zip_with(is_formula, cells))


def unguarded(text: pl.Series, *, is_ours: bool) -> pl.Series:
    """Take the guards off. In a file that may not be khabar's, an apostrophe that opens a quotation stays."""
    if text.str.contains(_INNER_GUARD, literal=True).any():
        text = text.str.replace_all(f"({_SPLIT}){_INNER_GUARD}({_INNER_FORMULA})", "${1}${2}")
    if not text.str.starts_with("'").any():
        return text
    is_guarded = text.str.contains(f"^'{_FORMULA}") & ~text.str.contains(_NUMBER)
    if not is_ours:
        is_guarded &= text.str.contains(r"^'\W\s") | ~text.str.contains(_QUOTATION)
    return text.str.slice(1).zip_with(is_guarded.fill_null(False), text)


def run_on(column: pl.Series) -> Iterator[pl.Series]:
    """Yield the column, and then as many more as its longest text needs to fit in cells."""
    if column.dtype != pl.String:
        yield column
        return
    # Excel counts a character outside the basic plane, such as an emoji, as two.
    wide = column.str.count_matches(r"[\x{10000}-\x{10FFFF}]").clip(upper_bound=CELL_CHARACTERS // 2)
    room = CELL_CHARACTERS - wide
    yield column.str.slice(0, room)
    for number in itertools.count(1):
        column = column.str.slice(room).replace("", None)
        if not column.count():
            return
        yield column.str.slice(0, room).alias(f"{column.name} (continued {number})")


def joined(frame: pl.DataFrame) -> pl.DataFrame:
    """Put the columns that `run_on` made back together."""
    for name in frame.columns:
        if (match := _RUN_ON.fullmatch(name)) and match[1] in frame.columns:
            rest = frame[name].cast(pl.String).fill_null("")
            frame = frame.with_columns(frame[match[1]].cast(pl.String) + rest).drop(name)
    return frame
