"""Documents for any of a digest's articles, made when they are first needed and then shared."""

import numpy as np
import polars as pl

from khabar.analysis.documents import Analyser, Documents
from khabar.text.words import Words
from khabar.types import Ints


class AnalysisCache:
    """The analysis of every text that this run has needed so far.

    A text is known by its hash. So an article whose text changes is analysed again, and nothing has to be cleared.
    """

    def __init__(self, documents: Documents | None = None) -> None:
        self._analysed = Documents.of([]) if documents is None else documents
        self._hashes = _hashes(self._analysed.articles)

    def documents(self, articles: pl.DataFrame, analyser: Analyser) -> Documents:
        """Give these articles with their analysis. Only the texts that were never asked for are tokenised.

        Args:
            articles: A frame with `title` and `text`, which becomes the result's `articles`.
            analyser: What finds their boilerplate and languages.
        """
        hashes = _hashes(articles)
        is_unseen = ~np.isin(hashes, self._hashes) & pl.Series(hashes).is_first_distinct().to_numpy()
        if is_unseen.any():
            unseen = Documents(articles.select("title", "text").filter(is_unseen))
            tokens = Words.concat([self._analysed.tokens, *unseen.map(lambda chunk: chunk.tokens, "Reading the words")])
            texts = pl.concat([self._analysed.articles.select("title", "text"), unseen.articles])
            self._analysed = Documents(texts, analyser, tokens)
            self._hashes = np.concatenate([self._hashes, hashes[is_unseen]])
        order = self._hashes.argsort()
        rows = order[self._hashes.searchsorted(hashes, sorter=order)]
        return self._analysed.take(rows).with_articles(articles).with_analyser(analyser)


def _hashes(articles: pl.DataFrame) -> Ints:
    return articles.select("title", "text").hash_rows().to_numpy()
