"""`fold` for code that takes a word at a time, where a call to Polars for each would cost more than the work."""

from functools import cache

import polars as pl

from khabar.text.normalise import fold


@cache
def fold_letter(letter: str) -> str:
    """Empty for a vowel mark or a joiner, and several letters for a ligature."""
    return "" if "\ud800" <= letter <= "\udfff" else fold(pl.Series([letter]))[0].replace(" ", "")


def fold_word(word: str) -> str:
    return "".join(map(fold_letter, word))
