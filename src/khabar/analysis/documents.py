"""One pass over the articles that finds their words, boilerplate and languages, for every later step to share."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
import regex
from numpy.typing import NDArray

from khabar.text.boilerplate import MIN_ARTICLES, Boilerplate, number_passages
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


class Passage(NamedTuple):
    """Boilerplate as characters of the original, with its brackets and the marks and spaces after it."""

    start: int
    end: int
    words: int
    is_header: bool  # the outlet puts it above the news, so whatever comes before it is a caption


@dataclass(frozen=True)
class Analyser:
    """What a corpus teaches about reading its articles. Once fitted, it treats each article alone."""

    boilerplate: Boilerplate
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
    def fit(cls, articles: pl.DataFrame) -> "Documents":
        """`articles` has title, text and source, and holds each text once."""
        language_model()
        all_words, boilerplate = _words_and_boilerplate(articles)
        is_boilerplate = boilerplate.covers(all_words)
        words = all_words.without(is_boilerplate)
        odds = language_odds(words.openings(WORDS_FOR_LANGUAGE))
        analyser = cls(boilerplate, language_shares(odds))
        return Documents(analyser, articles, words, likeliest_languages(odds, analyser.language_shares))

    @classmethod
    def for_language(cls, articles: pl.DataFrame, language: str) -> "Analyser":
        """As `fit` would give, for articles that are known to be in one language."""
        boilerplate = _words_and_boilerplate(articles)[1] if len(articles) >= MIN_ARTICLES else Boilerplate({})
        return cls(boilerplate, {language: 1.0})

    def analyse(self, articles: pl.DataFrame) -> "Documents":
        all_words = split_words(articles["title"], articles["text"])
        words = all_words.without(self.boilerplate.covers(all_words))
        odds = language_odds(words.openings(WORDS_FOR_LANGUAGE))
        return Documents(self, articles, words, likeliest_languages(odds, self.language_shares))

    def boilerplate_spans(self, articles: pl.DataFrame) -> dict[tuple[int, str], list[Passage]]:
        """The boilerplate of each (row, "title" or "text") that has any, in order."""
        if not any(map(len, self.boilerplate.runs.values())) or articles.is_empty():
            return {}
        words = split_words(articles["title"], articles["text"])
        covered = self.boilerplate.covers(words)
        # An opening such as "on Saturday" can pass for a dateline. Counting does not miss it, but a reader would.
        stretches = number_passages(words, covered)
        is_content = covered & ~are_stop_words(words.terms, self.languages)[words.term_ids]
        covered &= np.isin(stretches, stretches[is_content])
        in_header = self.boilerplate.heads(words, covered)
        spellings, found = words.spellings.to_numpy(), {}
        for field in np.unique(words.fields[covered]).tolist():
            span, key = slice(*words.field_starts[field : field + 2]), (field // 2, ("title", "text")[field % 2])
            found[key] = _locate(articles[key], spellings[words.spelling_ids[span]], covered[span], in_header[span])
        return found

    def without_boilerplate(self, articles: pl.DataFrame) -> pl.DataFrame:
        """Cut the boilerplate from the titles and texts, and leave the rest as a reader sees it."""
        articles = articles.with_columns(as_seen(articles.select("title", "text")))
        if not (found := self.boilerplate_spans(articles)):
            return articles
        fields = {name: articles[name].to_list() for name in ("title", "text")}
        for (row, name), stretches in found.items():
            edges = [0, *(edge for stretch in stretches for edge in stretch[:2]), None]
            kept = (fields[name][row][start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
            fields[name][row] = "".join(kept).strip()
        return articles.with_columns(pl.Series(name, column) for name, column in fields.items())


@dataclass(frozen=True)
class Documents:
    """Articles with their words, boilerplate left out, and a language each."""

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

    def take(self, rows: Ints) -> "Documents":
        return Documents(self.analyser, self.articles[rows], self.words.take(rows), self.languages[rows])


def is_short(texts: Documents) -> bool:
    return bool(np.median(texts.words.lengths) < SHORT_WORDS)


def _words_and_boilerplate(articles: pl.DataFrame) -> tuple[Words, Boilerplate]:
    words = split_words(articles["title"], articles["text"])
    return words, Boilerplate.find(words, articles["source"].fill_null("").rank("dense").to_numpy())


def _locate(text: str, spellings: NDArray[np.object_], unwanted: Flags, in_header: Flags) -> list[Passage]:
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
            stretches.append(Passage(start, end, index + 1 - first, bool(in_header[index])))
    return stretches
