"""Documents for any of a digest's articles, made when they are first needed and then shared."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from khabar.analysis.documents import Analyser, Documents
from khabar.corpus.shelf import Shelf
from khabar.corpus.table import BATCH_ROWS
from khabar.text.words import Words
from khabar.types import Flags, Ints


class AnalysisCache:
    """The analysis of every text that this run has needed so far.

    A text is known by its hash. So an article whose text changes is analysed again, and nothing has to be cleared.

    Attributes:
        shelf: Where the texts are, if they are not in memory. Articles must then come with their `row`.
    """

    def __init__(self, documents: Documents | None = None, shelf: Shelf | None = None) -> None:
        self.shelf = shelf
        self._analysed = Documents.of([]) if documents is None else documents
        self._hashes = _hashes(self._analysed.articles)

    def with_texts(self, articles: pl.DataFrame) -> pl.DataFrame:
        """Make sure that these articles have their `text`."""
        return self.shelf.with_texts(articles) if self.shelf else articles

    def in_parts(self, articles: pl.DataFrame) -> Iterator[pl.DataFrame]:
        """Go through any number of articles in parts that have their `text`. There is at least one part."""
        for start in range(0, max(len(articles), 1), BATCH_ROWS):
            yield self.with_texts(articles.slice(start, BATCH_ROWS))

    def documents(self, articles: pl.DataFrame, analyser: Analyser) -> Documents:
        """Give these articles with their analysis. Only the texts that were never asked for are tokenised.

        Args:
            articles: A frame with `title` and `text`, which becomes the result's `articles`.
            analyser: What finds their boilerplate and languages.
        """
        articles = self.with_texts(articles)
        hashes = _hashes(articles)
        is_unseen = ~np.isin(hashes, self._hashes) & pl.Series(hashes).is_first_distinct().to_numpy()
        if is_unseen.any():
            known = self._analysed.with_analyser(analyser)
            unseen = Documents(articles.select("title", "text").filter(is_unseen), analyser)
            parts = [_tokens_and_flags(known), *unseen.map(_tokens_and_flags, "Reading the words")]
            texts = pl.concat([known.articles.select("title", "text"), unseen.articles])
            tokens = Words.concat([tokens for tokens, _ in parts])
            self._analysed = Documents(texts, analyser, tokens, np.concatenate([flags for _, flags in parts]))
            self._hashes = np.concatenate([self._hashes, hashes[is_unseen]])
        order = self._hashes.argsort()
        rows = order[self._hashes.searchsorted(hashes, sorter=order)]
        return self._analysed.take(rows).with_articles(articles).with_analyser(analyser)


def _tokens_and_flags(documents: Documents) -> tuple[Words, Flags]:
    return documents.tokens, documents.is_boilerplate


def _hashes(articles: pl.DataFrame) -> Ints:
    return articles.select("title", "text").hash_rows().to_numpy()
