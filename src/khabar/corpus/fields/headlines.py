"""Whether a column of unknown name holds headlines, or something that must not be shown as one, such as notes."""

import unicodedata
from collections import Counter

import polars as pl
import regex

from khabar.text.stopwords import stop_words

_ROWS = 200
_ARTICLE_CHARACTERS = 3000
_STEM_LETTERS = 5
_FEWEST_ROWS = 10  # before a word that many articles have counts as a common one
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_WORD = regex.compile(rf"(?=({_UNSPACED}{{2}})).|(?!{_UNSPACED})(\w+)")


def are_headlines(lines: pl.Series, texts: pl.Series) -> bool:
    """Tell whether at least half of the lines' words, common ones aside, are in the article on the same row."""
    rows = pl.DataFrame({"line": lines, "text": texts.str.slice(0, _ARTICLE_CHARACTERS)}).drop_nulls().head(_ROWS)
    articles = [_stems(text) for text in rows["text"]]
    counts = Counter(stem for article in articles for stem in article)
    common = {stem for stem, count in counts.items() if len(rows) >= _FEWEST_ROWS and 2 * count > len(rows)}
    common |= {word for word in stop_words("en") | stop_words("ur") if len(word) <= _STEM_LETTERS}
    found = 0
    written = 0
    for line, article in zip(rows["line"], articles, strict=True):
        stems = _stems(line) - common
        # Letters are counted, since a short word is found by chance more often.
        found += sum(map(len, stems & article))
        written += sum(map(len, stems))
    return found > 0 and 2 * found >= written


def _stems(text: str) -> set[str]:
    """Give the starts of the words, and pairs of characters where a script has no spaces."""
    plain = regex.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))  # headlines often drop accents
    return {
        pair or word[:_STEM_LETTERS] for pair, word in _WORD.findall(unicodedata.normalize("NFC", plain).casefold())
    }
