"""Looking words up in a language's lists. An entry is one word, or several forms that slashes join."""

from functools import cache

import polars as pl

from khabar.text.languages import word_list
from khabar.text.normalise import fold
from khabar.text.words import Words
from khabar.types import Ints


def listed_terms(words: Words, language: str, name: str) -> Ints:
    """Give each term the number of its entry in one of the language's lists, or -1."""
    return words.terms.replace_strict(listed_entries(language, name), default=-1, return_dtype=pl.Int32).to_numpy()


@cache
def listed_entries(language: str, name: str) -> dict[str, int]:
    """Give each folded word in one of the language's lists the number of its entry."""
    entries = pl.Series("form", word_list(language, name), pl.String).str.split("/")
    forms = entries.to_frame().with_row_index().explode("form", empty_as_null=False)
    return dict(zip(fold(forms["form"]), forms["index"], strict=True))
