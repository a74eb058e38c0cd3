"""The two changes that make text fit for a spreadsheet, each beside its inverse."""

import re
from collections.abc import Iterator

import polars as pl

CELL_CHARACTERS = 32_767
# Text that already has apostrophes before the sign gets one more, so that taking one off is always right.
_FORMULA = "'*[=+\\-@＝＋－＠\t\r\n]"
_NUMBER = r"^'*-[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?$"
_RUN_ON = re.compile(r"(.*) \(continued \d+\)", re.DOTALL)


def guarded(text: pl.Expr) -> pl.Expr:
    return pl.when(text.str.contains(f"^{_FORMULA}") & ~text.str.contains(_NUMBER)).then("'" + text).otherwise(text)


def unguarded(text: pl.Expr) -> pl.Expr:
    is_guarded = text.str.contains(f"^'{_FORMULA}") & ~text.str.contains(_NUMBER)
    return pl.when(is_guarded).then(text.str.slice(1)).otherwise(text)


def run_on(column: pl.Series) -> Iterator[pl.Series]:
    """The column, followed by as many more as its longest text needs."""
    if column.dtype != pl.String:
        yield column
        return
    # Excel counts a character outside the basic plane, such as an emoji, as two.
    wide = column.str.count_matches(r"[\x{10000}-\x{10FFFF}]").clip(upper_bound=CELL_CHARACTERS // 2)
    room = CELL_CHARACTERS - wide
    rest, number = column, 0
    while number == 0 or rest.null_count() < len(rest):
        yield rest.str.slice(0, room).alias(f"{column.name} (continued {number})" if number else column.name)
        rest, number = rest.str.slice(room).replace("", None), number + 1


def joined(frame: pl.DataFrame) -> pl.DataFrame:
    for name in frame.columns:
        if (match := _RUN_ON.fullmatch(name)) and match[1] in frame.columns:
            start, rest = frame[match[1]].cast(pl.String), frame[name].cast(pl.String)
            frame = frame.with_columns(start + rest.fill_null("")).drop(name)
    return frame
