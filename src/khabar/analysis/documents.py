"""Articles with their analysis. It is made once, and every later step takes a slice of it."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from khabar.analysis.passages import Passages, find_passages
from khabar.analysis.sentences import find_sentences
from khabar.corpus.sample import draw_sample
from khabar.parallel import map_chunks
from khabar.parallel.threads import Result
from khabar.text.boilerplate import Boilerplate
from khabar.text.identify import language_odds, language_shares, likeliest_languages
from khabar.text.invisible import as_seen
from khabar.text.language_model import language_model
from khabar.text.languages.stopwords import are_stop_words
from khabar.text.tokeniser import split_words
from khabar.text.words import Words
from khabar.types import Flags, Floats, Ints

CHUNK_ROWS = 2500  # bounds the memory that one thread's work takes
TOKENISED_ROWS = 5000  # more at once here, since the work on a word's spelling is done once for each chunk
WORDS_FOR_LANGUAGE = 60
SHORT_WORDS = 50  # a headline and a teaser: too few words for two texts on one subject to be sure of sharing any
STRAY_SHARE = 0.02  # below this, a language is a few strays or mistakes and does not make the corpus mixed


@dataclass(frozen=True)
class Analyser:
    """What a corpus teaches about reading its articles: their boilerplate, and the share of each language.

    `stop_words` are the user's own, folded, which count beside those of the languages.
    """

    boilerplate: Boilerplate
    language_shares: dict[str, float]
    stop_words: frozenset[str] = frozenset()

    @property
    def languages(self) -> list[str]:
        """The corpus's own languages, commonest first."""
        shares = enumerate(self.language_shares.items())
        return [code for rank, (code, share) in shares if share >= STRAY_SHARE or rank == 0]


UNFITTED = Analyser(Boilerplate({}), {})


@dataclass(eq=False)
class Documents(Sequence[str]):
    """Articles, with their words, the offsets of those words, their boilerplate and a language each.

    Each part of the analysis is made on first use, and `take` hands on the parts that have been made. An article's
    analysis depends on the analyser and on that article alone, so it is the same in any chunk.

    It is also a sequence of the articles' `texts`, so it can go wherever a list of strings can.

    Attributes:
        articles: A frame with `title` and `text`. Any other columns go along with them.
        analyser: What was learnt from the corpus.
    """

    articles: pl.DataFrame
    analyser: Analyser = UNFITTED
    _tokens: Words | None = None
    _is_boilerplate: Flags | None = None
    _languages: NDArray[np.str_] | None = None
    _words: Words | None = None

    @classmethod
    def of(cls, texts: "Documents | Sequence[str]") -> "Documents":
        """Take plain strings as articles without titles or boilerplate. Documents stay as they are."""
        if isinstance(texts, Documents):
            return texts
        return cls(pl.DataFrame({"text": texts}, {"text": pl.String}).with_columns(title=pl.lit("")))

    @classmethod
    def fit(
        cls,
        articles: pl.DataFrame,
        sample: Ints | None = None,
        language: str | None = None,
        tokens: Words | None = None,
    ) -> "Documents":
        """Analyse all the articles, with an analyser that is learnt from them.

        Args:
            articles: A frame with `title`, `text` and `source`.
            sample: The rows to learn from, which hold each text once. Without it, all are used.
            language: The language of every article, if that is known. It spares loading the language model.
            tokens: The articles' words, if they have been found already.
        """
        if language is None:
            language_model()
        sample = np.arange(len(articles)) if sample is None else sample
        if tokens is None:
            chunks = list(articles.select("title", "text").iter_slices(_chunk_size(len(articles), TOKENISED_ROWS)))
            tokens = Words.concat(map_chunks(_tokenise, chunks, "Reading the words"))
        outlets = articles["source"].gather(sample).fill_null("").rank("dense").to_numpy()
        boilerplate = Boilerplate.find(tokens.take(sample), outlets)
        if language:
            return cls(articles, Analyser(boilerplate, {language: 1.0}), tokens, None, np.full(len(articles), language))
        unfinished = cls(articles.select("title", "text"), Analyser(boilerplate, {}), tokens)
        parts = unfinished.map(_flags_and_odds, "Finding the languages")
        is_boilerplate = np.concatenate([flags for flags, _ in parts])
        odds = np.vstack([odds for _, odds in parts])
        shares = language_shares(odds[sample])
        return cls(articles, Analyser(boilerplate, shares), tokens, is_boilerplate, likeliest_languages(odds, shares))

    def __len__(self) -> int:
        return len(self.articles)

    def __getitem__(self, index: int | slice) -> Any:
        return self.texts[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    @cached_property
    def texts(self) -> list[str]:
        """Each article's title and text as one string, without the boilerplate. Plain strings stay as they came."""
        joined = (pl.col("title") + "\n" + pl.col("text")).str.strip_chars()
        if not self.analyser.language_shares:
            return self.articles.select(pl.when(pl.col("title") == "").then("text").otherwise(joined))["text"].to_list()
        chunks = self.map(Documents.without_boilerplate, "Cutting boilerplate")
        return [text for chunk in chunks for text in chunk.select(joined).to_series()]

    # These four are not cached properties, since Python 3.11 computes those for one object at a time.
    @property
    def tokens(self) -> Words:
        """Every word, boilerplate included."""
        if self._tokens is None:
            self._tokens = _tokenise(self.articles)
        return self._tokens

    @property
    def is_boilerplate(self) -> Flags:
        """A flag for each of `tokens`."""
        if self._is_boilerplate is None:
            self._is_boilerplate = self.analyser.boilerplate.covers(self.tokens)
        return self._is_boilerplate

    @property
    def languages(self) -> NDArray[np.str_]:
        """A language code for each article."""
        if self._languages is None:
            self._languages = likeliest_languages(_flags_and_odds(self)[1], self.analyser.language_shares)
        return self._languages

    @property
    def words(self) -> Words:
        """The words of the news itself, without the boilerplate."""
        if self._words is None:
            self._words = self.tokens.without(self.is_boilerplate) if self.is_boilerplate.any() else self.tokens
        return self._words

    @property
    def is_short(self) -> bool:
        """Whether these are mostly headlines or teasers, and not full articles."""
        return bool(np.median(self.words.lengths) < SHORT_WORDS)

    @cached_property
    def is_stop_term(self) -> Flags:
        """A flag for each term that is a stop word in one of the corpus's languages, or one of the user's."""
        flags = are_stop_words(self.tokens.terms, self.analyser.languages)
        own = self.analyser.stop_words
        return flags | self.tokens.terms.is_in(list(own)).to_numpy() if own else flags

    @cached_property
    def is_foreign(self) -> Flags:
        """A flag for each article that is in none of the corpus's own languages."""
        return ~np.isin(self.languages, self.analyser.languages)

    @cached_property
    def is_own_stop_word(self) -> Flags:
        """A flag for each of `words` that is a stop word: of the corpus, or of a foreign article's own language."""
        words = self.words
        flags = self.is_stop_term.take(words.term_ids)
        for language in np.unique(self.languages[self.is_foreign]):
            positions = np.flatnonzero((self.languages == language)[words.rows])
            flags[positions] = are_stop_words(words.terms.gather(words.term_ids[positions]), [language])
        return flags

    @cached_property
    def sentences(self) -> pl.DataFrame:
        """A row for each sentence of the news, which begins after any caption, share bar and dateline.

        A sentence has the number of its `article`, its `order` there from 0, its `language`, and the `field`, `start`
        and `end` of its `text`. The field is "title" only if the body has no news. A sentence `is_clean` if it is
        neither boilerplate nor another report's dateline. It `is_piece` if it only continues an endless sentence that
        was cut, and it `opens_line` if a line break comes just before it. One below the first `has_dateline` if its
        line opens with one.
        """
        return find_sentences(self.articles, self.languages.tolist(), self.boilerplate_passages())

    def first_sentences(self, letters: int) -> pl.DataFrame:
        """Find only those of `sentences` that lie within so many characters of the start of the news."""
        return find_sentences(self.articles, self.languages.tolist(), self.boilerplate_passages(), letters)

    def boilerplate_passages(self) -> Passages:
        """Locate the boilerplate of each (row, "title" or "text") that has any, in order."""
        if not any(map(len, self.analyser.boilerplate.runs.values())) or not len(self):
            return {}
        return find_passages(
            self.articles, self.tokens, self.is_boilerplate, self.is_stop_term, self.analyser.boilerplate
        )

    def without_boilerplate(self) -> pl.DataFrame:
        """Give each `title` and `text` as a reader sees it, with the boilerplate cut out."""
        fields = self.articles.select("title", "text").to_dict(as_series=False)
        for (row, name), passages in self.boilerplate_passages().items():
            text = fields[name][row]
            starts = [0, *(passage.end for passage in passages)]
            ends = [*(passage.start for passage in passages), len(text)]
            fields[name][row] = "".join(text[start:end] for start, end in zip(starts, ends, strict=True))
        return as_seen(pl.DataFrame(fields, dict.fromkeys(fields, pl.String)))

    def take(self, rows: Ints | pl.Series) -> "Documents":
        """Keep the articles with those row numbers, and as much of their analysis as has been made."""
        rows = np.asarray(rows)
        return Documents(
            self.articles[rows],
            self.analyser,
            None if self._tokens is None else self._tokens.take(rows),
            None if self._is_boilerplate is None else self._is_boilerplate[self.tokens.positions(rows)],
            None if self._languages is None else self._languages[rows],
        )

    def map(
        self,
        function: Callable[["Documents"], Result],
        description: str,
        rows: Ints | pl.Series | None = None,
        threaded: bool = True,
        most_rows: int | None = None,
    ) -> list[Result]:
        """Apply a function to each chunk of the articles, or of those `rows`, on all cores or on a cluster."""
        rows = np.arange(len(self)) if rows is None else rows
        size = _chunk_size(len(rows), most_rows or CHUNK_ROWS)
        chunks = [rows[start : start + size] for start in range(0, len(rows), size)]
        return map_chunks(function, chunks, description, threaded, prepare=self.take)

    def leads(self, count: int) -> "Documents":
        """Keep the words of each title, and only the first `count` of each body. The articles stay whole."""
        words = self.words.leads(count)
        return Documents(self.articles, self.analyser, words, np.zeros(len(words.spelling_ids), bool), self.languages)

    def with_articles(self, articles: pl.DataFrame) -> "Documents":
        """Keep the analysis for a frame that has the same texts in the same rows, and other columns beside them."""
        return replace(self, articles=articles)

    def with_known_languages(self) -> "Documents":
        """Take the languages from the articles' `language` column, if they have one, as a digest's articles do."""
        if "language" not in self.articles.columns:
            return self
        languages = self.articles["language"].fill_null(self.analyser.languages[0])
        return replace(self, _languages=languages.to_numpy().astype(str))

    def with_stop_words(self, words: Iterable[str]) -> "Documents":
        """Take each word in these strings as a stop word too, however it is spelt."""
        terms = frozenset(Documents.of(list(words)).tokens.terms)
        return replace(self, analyser=replace(self.analyser, stop_words=terms))

    def with_analyser(self, analyser: Analyser) -> "Documents":
        """Read the same articles as another analyser would. Their words need not be found again."""
        is_same = (
            analyser.boilerplate is self.analyser.boilerplate
            and analyser.language_shares == self.analyser.language_shares
            and analyser.stop_words == self.analyser.stop_words
        )
        return self if is_same else Documents(self.articles, analyser, self._tokens)


def analyse_corpus(articles: pl.DataFrame, tokens: Words | None = None) -> Documents:
    """Analyse every article of a corpus with `key`s, learning from a sample of the usable ones."""
    usable = articles.select("key", "source", "reason").with_row_index("row").filter(pl.col("reason").is_null())
    return Documents.fit(articles, draw_sample(usable)["row"].to_numpy(), tokens=tokens)


def _chunk_size(rows: int, most: int) -> int:
    """Size the chunks so that they are equal and come in pairs, since a last one by itself leaves a core idle."""
    if rows <= most / 2:
        return most
    return math.ceil(rows / (2 * math.ceil(rows / (2 * most))))


def _tokenise(articles: pl.DataFrame) -> Words:
    return split_words(articles["title"], articles["text"])


def _flags_and_odds(documents: Documents) -> tuple[Flags, Floats]:
    return documents.is_boilerplate, language_odds(documents.words.openings(WORDS_FOR_LANGUAGE))
