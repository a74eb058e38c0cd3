"""The words that a correction changes: figures, in digits or spelt out, and negations."""

from functools import cache

import polars as pl

from khabar.corpus.fields.date_forms import MONTH
from khabar.text.languages import word_list
from khabar.text.normalise import fold
from khabar.types import Flags

_LANGUAGES = ("en", "ur")
_OPENING = r"^\s*(?:[^\n]{0,25}\n|[^\n]{0,60}(?:[:—–)]| -+ ))"  # a short line, or up to a dateline's closing mark
_DATE_OR_CREDIT = "(?i)" + "|".join(
    [
        r"^\s*(?:\S+ ){1,3}\([^()]*\)\s*[:—–-]",  # a place, with its date or agency in brackets
        r"\d+[-/.]\d+[-/.]\d+|\d+:\d\d",
        rf"\d+\w{{0,2}} (?:{MONTH})\b(?:[.,،]? \d{{4}})?",
        rf"\b(?:{MONTH})\.? \d+\w{{0,2}}(?:, \d{{4}})?",
        r"\([^()]*\p{L}[^()]*\)\s*(?:[:—–-]|$)",  # an agency, whose name may hold a number
    ]
)


def states_fact(terms: pl.Series) -> Flags:
    """Flag the folded words that are figures or negations."""
    return (terms.str.contains(r"\p{N}") | terms.is_in(_fact_words())).to_numpy()


def without_dateline_figures(text: pl.Expr) -> pl.Expr:
    """Drop the date and the credit of a dateline, since each outlet gives a copy its own."""
    opening = text.str.extract(_OPENING, 0).fill_null("")
    return opening.str.replace_all(_DATE_OR_CREDIT, " ") + text.str.strip_prefix(opening)


@cache
def _fact_words() -> list[str]:
    words = [word for language in _LANGUAGES for name in ("facts", "amounts") for word in word_list(language, name)]
    return fold(pl.Series(words)).to_list()
