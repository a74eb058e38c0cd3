"""Words that say nothing about a subject. A list under `languages/` replaces stopwords-iso's for its language."""

from collections.abc import Iterable
from functools import cache

import polars as pl

from khabar.text.languages import word_list
from khabar.text.normalise import fold
from khabar.types import Flags

ROMAN_URDU = "ur-Latn"  # Urdu in Latin letters, to which no rule for its own script applies


@cache
def stop_words(language: str) -> frozenset[str]:
    """Give the language's stop words, folded. A language that has no list gets an empty set."""
    if not (listed := word_list(language, "stopwords")):
        import stopwordsiso

        listed = list(stopwordsiso.stopwords(language))
    if language == ROMAN_URDU:  # its writers mix English in freely
        listed += stop_words("en")
    return frozenset(fold(pl.Series(listed, dtype=pl.String)))


def are_stop_words(terms: pl.Series, languages: Iterable[str]) -> Flags:
    """Flag each folded term that is a stop word in any of the languages."""
    listed = frozenset().union(*map(stop_words, languages))
    if sum(map(str.isascii, listed)) < len(listed) / 10:
        listed |= stop_words("en")  # what news in another script quotes in Latin letters is mostly English
    return terms.is_in(list(listed)).to_numpy()
