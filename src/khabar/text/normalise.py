"""Two views of a text beside the original: tidied for encoders, folded for counting."""

import polars as pl

# Soft hyphens, direction marks, stretching strokes and their like change how a word looks, never which word it is.
DECORATION = r"[\p{Cf}\u0640\ufe00-\ufe0f--\u200b\u200c\u200d]"
_JOINERS = r"[\u200c\u200d]"
VOWEL_MARKS = r"[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed]"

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
_DIGIT_ZEROS = "٠۰०০੦૦୦௦౦೦൦๐໐၀០"
_ASCII_DIGITS = {chr(ord(zero) + value): str(value) for zero in _DIGIT_ZEROS for value in range(10)}


def tidy(texts: pl.Series) -> pl.Series:
    """The same words in standard characters, with single spaces."""
    standard = texts.str.replace_all(DECORATION, "").str.normalize("NFKC").str.replace_all(DECORATION, "")
    return standard.str.normalize("NFKC").str.replace_all(r"[\s\p{Cc}\u200b]+", " ").str.strip_chars()


def fold(texts: pl.Series) -> pl.Series:
    """One spelling for all the ways to write a word: no case, no optional vowel marks, Urdu letter shapes."""
    lower = tidy(texts.str.replace_all(_JOINERS, "")).str.to_lowercase()
    # Urdu's yeh with a separate hamza is the letter ئ, but Unicode composes only the Arabic yeh.
    bare = lower.str.replace_all("ی\u0654", "ئ").str.replace_all("i\u0307+", "i").str.replace_all(VOWEL_MARKS, "")
    return tidy(bare).str.replace_many(_SAME_LETTER | _ASCII_DIGITS).str.normalize("NFC")
