"""Two views of a text beside the original: tidied for encoders, folded for counting."""

from collections.abc import Callable
from functools import cache
from typing import Literal

import polars as pl

# Soft hyphens, direction marks, stretching strokes and their like change how a word looks, never which word it is.
DECORATION = r"[\p{Cf}\u0640\ufe00-\ufe0f--\u200b\u200c\u200d]"
INVISIBLE = r"[\p{Cf}\ufe00-\ufe0f]"
_JOINERS = r"[\u200c\u200d]"
VOWEL_MARKS = r"[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed]"
_MAY_CHANGE = r"[^\x00-\x7f\u060c\u061f-\u064a\u0679-\u06d5‘’“”–—]"  # all but ASCII and plain Arabic-script text
_MAY_FOLD = "[^!-@a-z،۔؟ءآؤئابتثجحخدذرزسشصضطظعغفقلمنوٹپچڈڑژکگںھہیے]"  # all but characters that are folded already
ODD_SPACES = r"[\s\p{Cc}\u200b]{2,}|[\s\p{Cc}\u200b--[ ]]"
URDU_ONLY = "[ٹڈڑںے]"
_NEVER_URDU = r"[\u0671-\u06ff&&\p{L}--[ٹپچڈڑژکگںھۀہۂۃیےۓ]]"  # the letters of Pashto, Sindhi and their neighbours

_SAME_LETTER = {
    **dict.fromkeys("يى", "ی"),
    **dict.fromkeys("هةۃۀۂ", "ہ"),
    **dict.fromkeys("أإٱ", "ا"),
    "ك": "ک",
    "ۓ": "ئے",
    "ß": "ss",
    "ς": "σ",
    **dict.fromkeys("’ʼ", "'"),
}
_BLOCK = 256  # characters
_DIGIT_ZEROS = "٠۰०০੦૦୦௦౦೦൦๐໐၀០"
_ASCII_DIGITS = {chr(ord(zero) + value): str(value) for zero in _DIGIT_ZEROS for value in range(10)}


def tidy(texts: pl.Series) -> pl.Series:
    """Write the same words in standard characters, with single spaces."""
    standard = _in_form(texts.str.replace_all(DECORATION, ""), "NFKC").str.replace_all(DECORATION, "")
    return _in_form(standard, "NFKC").str.replace_all(ODD_SPACES, " ").str.strip_chars()


def in_urdu_letters(texts: pl.Series) -> pl.Series:
    """Give Urdu that was typed on an Arabic keyboard its own yeh, kaf and heh. Other languages stay as they are."""
    is_urdu = texts.str.contains(URDU_ONLY) & ~texts.str.contains(_NEVER_URDU)
    return texts.str.replace_many(list("يىكه"), list("ییکہ")).zip_with(is_urdu, texts)


def fold(texts: pl.Series) -> pl.Series:
    """Give one spelling to all the ways to write a word: no case, no optional vowel marks, Urdu letter shapes."""
    return _only_where(texts, _MAY_FOLD, _fold_fully)


def unaccented(terms: pl.Series) -> pl.Series:
    """Take the accents off the Latin letters of folded words."""

    def strip(accented: pl.Series) -> pl.Series:
        return accented.str.normalize("NFD").str.replace_all(r"(\p{Latin})\p{M}+", "${1}").str.normalize("NFC")

    return _only_where(terms, r"[\p{Latin}\p{M}--[a-z]]", strip)


@cache
def fold_letter(letter: str) -> str:
    """Fold one character, for code that takes a word at a time. A mark gives no letter, and a ligature several."""
    block, place = divmod(ord(letter), _BLOCK)
    return "" if "\ud800" <= letter <= "\udfff" else _folded_block(block)[place].replace(" ", "")


@cache
def _folded_block(block: int) -> list[str]:
    """Fold a block of Unicode, which takes no longer than to fold one of its characters."""
    return fold(pl.Series([chr(block * _BLOCK + place) for place in range(_BLOCK)])).to_list()


def _fold_fully(texts: pl.Series) -> pl.Series:
    lower = tidy(texts.str.replace_all(_JOINERS, "")).str.to_lowercase()
    # Urdu's yeh with a separate hamza is the letter ئ, but Unicode composes only the Arabic yeh.
    bare = lower.str.replace_all("ی\u0654", "ئ").str.replace_all("i\u0307+", "i").str.replace_all(VOWEL_MARKS, "")
    return _in_form(tidy(bare).str.replace_many(_SAME_LETTER | _ASCII_DIGITS), "NFC")


def _in_form(texts: pl.Series, form: Literal["NFC", "NFKC"]) -> pl.Series:
    return _only_where(texts, _MAY_CHANGE, lambda some: some.str.normalize(form))


def _only_where(texts: pl.Series, pattern: str, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Make a slow change to those texts alone that have the pattern, since most words need none."""
    rows = texts.str.contains(pattern).arg_true()
    return texts.clone().scatter(rows, change(texts.gather(rows))) if len(rows) else texts
