"""One pass over the articles that finds their words, furniture and languages, for every later step to share."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import regex
from numpy.typing import NDArray

from khabar.text.furniture import Furniture
from khabar.text.identify import identifier, language_odds, language_shares, likeliest_languages
from khabar.text.stopwords import are_stop_words
from khabar.text.words import Words, split_words
from khabar.types import Flags, Ints

WORDS_FOR_LANGUAGE = 60
STRAY_SHARE = 0.02  # below this, a language is a few strays or mistakes and does not make the corpus mixed
_OPENING_BRACKET = regex.compile(r"(?r)[(\[]?")
_TRAILING_MARKS = regex.compile(r"[^\s\p{L}\p{N}]*(?:\s+[-–—:|۔]+(?=\s))?[^\S\n]*")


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
        with ThreadPoolExecutor(1) as background:
            background.submit(identifier)  # unpacking the language model takes as long as all the rest
            all_words = split_words(articles["title"], articles["text"])
            furniture = Furniture.find(all_words, articles["source"].fill_null("").rank("dense").to_numpy())
        is_furniture = furniture.covers(all_words)
        words = all_words.without(is_furniture)
        odds = language_odds(words.openings(WORDS_FOR_LANGUAGE))
        analyser = cls(furniture, language_shares(odds))
        return Texts(analyser, articles, words, likeliest_languages(odds, analyser.language_shares))

    def analyse(self, articles: pl.DataFrame) -> "Texts":
        all_words = split_words(articles["title"], articles["text"])
        words = all_words.without(self.furniture.covers(all_words))
        odds = language_odds(words.openings(WORDS_FOR_LANGUAGE))
        return Texts(self, articles, words, likeliest_languages(odds, self.language_shares))

    def without_furniture(self, articles: pl.DataFrame) -> pl.DataFrame:
        """`articles` with the furniture cut from its titles and texts, and the rest as it was written."""
        if not any(map(len, self.furniture.runs.values())) or articles.is_empty():
            return articles
        words = split_words(articles["title"], articles["text"])
        covered = self.furniture.covers(words)
        # An opening such as "on Saturday" can pass for a dateline. Counting does not miss it, but a reader would.
        stretches = np.cumsum(covered & ~np.roll(covered, 1))
        is_content = covered & ~are_stop_words(words.terms, self.languages)[words.term_ids]
        covered &= np.isin(stretches, stretches[is_content])
        spellings = words.spellings.to_numpy()
        fields = [articles["title"].to_list(), articles["text"].to_list()]
        for field in np.unique(words.fields[covered]):
            span, column = slice(*words.field_starts[field : field + 2]), fields[field % 2]
            column[field // 2] = _cut(column[field // 2], spellings[words.spelling_ids[span]], covered[span])
        return articles.with_columns(title=pl.Series(fields[0]), text=pl.Series(fields[1]))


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

    def take(self, rows: Ints) -> "Texts":
        return Texts(self.analyser, self.articles[rows], self.words.take(rows), self.languages[rows])


def _cut(text: str, spellings: NDArray[np.object_], unwanted: Flags) -> str:
    kept, resume, place = [], 0, 0
    for spelling, is_unwanted in zip(spellings[: np.flatnonzero(unwanted)[-1] + 1], unwanted, strict=False):
        start = text.find(spelling, place)
        place = start + len(spelling)
        if is_unwanted:
            kept.append(text[resume : _OPENING_BRACKET.match(text, 0, start).start()])
            resume = _TRAILING_MARKS.match(text, place).end()
    return ("".join(kept) + text[resume:]).strip()
