"""One pass over the articles that finds their words, furniture and languages, for every later step to share."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
import regex
from numpy.typing import NDArray

from khabar.text.furniture import MIN_ARTICLES, Furniture, number_stretches
from khabar.text.identify import language_odds, language_shares, likeliest_languages
from khabar.text.invisible import as_seen
from khabar.text.language_model import language_model
from khabar.text.normalise import INVISIBLE
from khabar.text.stopwords import are_stop_words
from khabar.text.words import Words, split_words
from khabar.types import Flags, Ints

WORDS_FOR_LANGUAGE = 60
SHORT_WORDS = 50  # a headline and a teaser: too few words for two texts on one subject to be sure of sharing any
STRAY_SHARE = 0.02  # below this, a language is a few strays or mistakes and does not make the corpus mixed
_INVISIBLE = regex.compile(INVISIBLE)
_OPENING_BRACKET = regex.compile(r"(?r)[(\[]?")
_TRAILING_MARKS = regex.compile(r"[^\s\p{L}\p{N}]*(?:\s+[-–—:|۔]+(?=\s))?[^\S\n]*")


class Stretch(NamedTuple):
    """Furniture as characters of the original, with its brackets and the marks and spaces after it."""

    start: int
    end: int
    words: int
    is_header: bool  # the outlet puts it above the news, so whatever comes before it is a caption


@dataclass(frozen=True)
class Analyser:
    """What a corpus teaches about reading its articles. Once fitted, it treats each article alone."""

    furniture: Furniture
    language_shares: dict[str, float]

    @property
    def languages(self) -> list[str]:
        """The corpus's own languages, commonest first."""
        return [
            code
            for place, (code, share) in enumerate(self.language_shares.items())
            if share >= STRAY_SHARE or not place
        ]

    @classmethod
    def fit(cls, articles: pl.DataFrame) -> "Texts":
        """`articles` has title, text and source, and holds each text once."""
        language_model()
        all_words, furniture = _words_and_furniture(articles)
        is_furniture = furniture.covers(all_words)
        words = all_words.without(is_furniture)
        odds = language_odds(words.openings(WORDS_FOR_LANGUAGE))
        analyser = cls(furniture, language_shares(odds))
        return Texts(analyser, articles, words, likeliest_languages(odds, analyser.language_shares))

    @classmethod
    def for_language(cls, articles: pl.DataFrame, language: str) -> "Analyser":
        """As `fit` would give, for articles that are known to be in one language."""
        furniture = _words_and_furniture(articles)[1] if len(articles) >= MIN_ARTICLES else Furniture({})
        return cls(furniture, {language: 1.0})

    def analyse(self, articles: pl.DataFrame) -> "Texts":
        all_words = split_words(articles["title"], articles["text"])
        words = all_words.without(self.furniture.covers(all_words))
        odds = language_odds(words.openings(WORDS_FOR_LANGUAGE))
        return Texts(self, articles, words, likeliest_languages(odds, self.language_shares))

    def furniture_spans(self, articles: pl.DataFrame) -> dict[tuple[int, str], list[Stretch]]:
        """The furniture of each (row, "title" or "text") that has any, in order."""
        if not any(map(len, self.furniture.runs.values())) or articles.is_empty():
            return {}
        words = split_words(articles["title"], articles["text"])
        covered = self.furniture.covers(words)
        # An opening such as "on Saturday" can pass for a dateline. Counting does not miss it, but a reader would.
        stretches = number_stretches(words, covered)
        is_content = covered & ~are_stop_words(words.terms, self.languages)[words.term_ids]
        covered &= np.isin(stretches, stretches[is_content])
        in_header = self.furniture.heads(words, covered)
        spellings, found = words.spellings.to_numpy(), {}
        for field in np.unique(words.fields[covered]).tolist():
            span, key = slice(*words.field_starts[field : field + 2]), (field // 2, ("title", "text")[field % 2])
            found[key] = _locate(articles[key], spellings[words.spelling_ids[span]], covered[span], in_header[span])
        return found

    def without_furniture(self, articles: pl.DataFrame) -> pl.DataFrame:
        """Cut the furniture from the titles and texts, and leave the rest as a reader sees it."""
        articles = articles.with_columns(as_seen(articles.select("title", "text")))
        if not (found := self.furniture_spans(articles)):
            return articles
        fields = {name: articles[name].to_list() for name in ("title", "text")}
        for (row, name), stretches in found.items():
            edges = [0, *(edge for stretch in stretches for edge in stretch[:2]), None]
            kept = (fields[name][row][start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
            fields[name][row] = "".join(kept).strip()
        return articles.with_columns(pl.Series(name, column) for name, column in fields.items())


@dataclass(frozen=True)
class Texts:
    """Articles with their words, furniture left out, and a language each."""

    analyser: Analyser
    articles: pl.DataFrame
    words: Words
    languages: NDArray[np.str_]

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def is_stop_term(self) -> Flags:
        return are_stop_words(self.words.terms, self.analyser.languages)

    @cached_property
    def is_foreign(self) -> Flags:
        """Flag the articles that are in none of the corpus's own languages."""
        return ~np.isin(self.languages, self.analyser.languages)

    @cached_property
    def is_own_stop_word(self) -> Flags:
        """Flag each word that is a stop word: of the corpus's languages, or in a foreign article of its own."""
        words = self.words
        found = self.is_stop_term[words.term_ids]
        for language in np.unique(self.languages[self.is_foreign]):
            places = np.flatnonzero((self.languages == language)[words.rows])
            found[places] = are_stop_words(words.terms.gather(words.term_ids[places]), [language])
        return found

    def take(self, rows: Ints) -> "Texts":
        return Texts(self.analyser, self.articles[rows], self.words.take(rows), self.languages[rows])


def is_short(texts: Texts) -> bool:
    return bool(np.median(texts.words.lengths) < SHORT_WORDS)


def _words_and_furniture(articles: pl.DataFrame) -> tuple[Words, Furniture]:
    words = split_words(articles["title"], articles["text"])
    return words, Furniture.find(words, articles["source"].fill_null("").rank("dense").to_numpy())


def _locate(text: str, spellings: NDArray[np.object_], unwanted: Flags, in_header: Flags) -> list[Stretch]:
    stretches, place, start = [], 0, 0
    # A spelling may lack invisible characters that the text has, so both are compared without them.
    visible = _INVISIBLE.sub("", text)
    origins = np.delete(np.arange(len(text)), [match.start() for match in _INVISIBLE.finditer(text)])
    for index, spelling in enumerate(spellings[: np.flatnonzero(unwanted)[-1] + 1]):
        letters = spelling if len(visible) == len(text) else _INVISIBLE.sub("", spelling)
        found = visible.find(letters, place)
        place = found + len(letters)
        if not unwanted[index]:
            continue
        if not index or not unwanted[index - 1]:
            first, start = index, _OPENING_BRACKET.match(text, 0, origins[found]).start()
        if index + 1 == len(unwanted) or not unwanted[index + 1]:
            end = _TRAILING_MARKS.match(text, origins[place - 1] + 1).end()
            stretches.append(Stretch(start, end, index + 1 - first, bool(in_header[index])))
    return stretches
