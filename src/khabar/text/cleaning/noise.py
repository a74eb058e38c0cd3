"""The cleaning steps that need no list of words. Each takes a column of texts and returns one."""

import html
import unicodedata
from collections.abc import Callable

import polars as pl

from khabar.text.languages import word_list
from khabar.text.normalise import DECORATION, VOWEL_MARKS
from khabar.text.tokeniser import ENTITY, LINK, TAG

Change = Callable[[pl.Series], pl.Series]

_UNSEEN = r"(?is)<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->|<!doctype[^>]*>"
_BLOCK_TAG = r"(?i)</?(?:p|br|div|li|tr|h[1-6]|blockquote|figcaption)(?:\s[^<>]*)?/?>"
_INLINE_TAG = r"(?i)</?(?:a|b|i|u|em|strong|span|font)(?:\s[^<>]*=[^<>]*)?>"
_EMOJI = r"[0-9#*]\ufe0f?\u20e3|(?:[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{RI}--©®™‼⁉][\u200d\ufe0f]*)+"
# NFKC on the whole text would also rewrite Chinese commas, m² and ﷺ, so it is applied to shaped letters alone.
_SHAPED = [*range(0xFB00, 0xFB07), *range(0xFB50, 0xFD3E), *range(0xFE70, 0xFEFD)]
_PLAIN_LETTERS = {chr(code): unicodedata.normalize("NFKC", chr(code)).strip() for code in _SHAPED}
_URDU_LETTERS = dict(pair.split(">") for pair in word_list("ur", "letters"))
_ONLY_IN_URDU = "[ےںہٹڈڑ]"


def without_html(texts: pl.Series) -> pl.Series:
    """Drop tags, scripts and comments, and decode entities. A block's tag leaves a line break."""
    texts = texts.str.replace_all(_UNSEEN, " ").str.replace_all(_BLOCK_TAG, "\n").str.replace_all(_INLINE_TAG, "")
    texts = texts.str.replace_all(TAG, " ")
    # Only whole entities: `html.unescape` would also turn the "&copy" of "?a=1&copy=2" into ©.
    entities = texts.str.extract_all(ENTITY).explode().drop_nulls().unique()
    return texts.str.replace_many({entity: html.unescape(entity) for entity in entities}) if len(entities) else texts


def standard_characters(texts: pl.Series) -> pl.Series:
    plain = texts.str.replace_all(rf"{DECORATION}|[\p{{Cc}}--\s]", "").str.replace_many(_PLAIN_LETTERS)
    return plain.str.replace_all("\u200b", " ").str.normalize("NFC")


def urdu_letters(texts: pl.Series) -> pl.Series:
    """Put Urdu's letters for Arabic ones, but not in a text that lacks all of Urdu's own, which may be Arabic."""
    return texts.str.replace_many(_URDU_LETTERS).zip_with(texts.str.contains(_ONLY_IN_URDU), texts)


def single_spaces(texts: pl.Series) -> pl.Series:
    """Reduce white space to single spaces, and keep paragraphs apart."""
    lines = texts.str.replace_all(r"[^\S\n]{2,}|[^\S\n ]", " ").str.replace_all(r" \n ?|\n ", "\n")
    return lines.str.replace_all(r"\n{3,}", "\n\n").str.strip_chars()


def _without_punctuation(texts: pl.Series) -> pl.Series:
    """Blank the punctuation. The apostrophe of "don't" and the point of "3.5" hide from the last pattern."""
    hidden = texts.str.replace_all(r"(\p{L})['’](\p{L})", "${1}\ufdd0${2}")
    hidden = hidden.str.replace_all(r"(\d)[,٬](\d{3})", "${1}${2}").str.replace_all(r"(\d)[.٫](\d)", "${1}\ufdd1${2}")
    return hidden.str.replace_all(r"\p{P}+", " ").str.replace_many({"\ufdd0": "'", "\ufdd1": "."})


def _replacing(pattern: str, replacement: str = " ") -> Change:
    return lambda texts: texts.str.replace_all(pattern, replacement)


REMOVERS: dict[str, Change] = {
    "html": without_html,
    "variants": standard_characters,
    "links": _replacing(LINK),
    "emoji": _replacing(_EMOJI),
    "diacritics": _replacing(VOWEL_MARKS, ""),  # never the accents and vowel signs that spelling needs
    "numbers": _replacing(r"\p{N}+(?:[.,:٫٬]\p{N}+)*(?:st\b|nd\b|rd\b|th\b|ء)?"),
    "symbols": _replacing(r"[\p{S}\p{Co}]+"),
    "punctuation": _without_punctuation,
}
