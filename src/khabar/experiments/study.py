"""The articles that methods are compared on. Their categories are kept apart, where only the scores reach them."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from khabar.analysis.documents import Documents, analyse_corpus
from khabar.corpus.clean.categories import labels_of, subset
from khabar.corpus.clean.options import CleanOptions
from khabar.corpus.sample import text_keys
from khabar.embed.named import whole_texts
from khabar.errors import InputError
from khabar.progress import log
from khabar.text.cleaning import clean_text
from khabar.text.cleaning_options import TextOptions
from khabar.types import Corpus, Ints

FEWEST = 10


@dataclass(frozen=True)
class Study:
    articles: pl.DataFrame
    answers: pl.Series | None  # each article's category or reference summary
    cleaning: TextOptions | None = None
    raw_text: bool = False

    def __len__(self) -> int:
        return len(self.articles)

    @classmethod
    def of(
        cls, corpus: Corpus, answers: pl.Series | None, cleaning: TextOptions | None = None, raw_text: bool = False
    ) -> "Study":
        articles, usable = corpus.articles, corpus.articles["reason"].is_null()
        if answers is not None:
            if answers.name in (corpus.columns.get("title"), corpus.columns.get("text")):
                raise InputError(f"{answers.name!r} is both the articles and the answers: give --text-column another.")
            if answers.name == corpus.columns.get("source"):
                articles = articles.with_columns(source=pl.lit(None, pl.String))
            if lacking := (usable & answers.is_null()).sum():
                log.warning(f"Left out {lacking:,} of {usable.sum():,} articles, which have no {answers.name}.")
            usable &= answers.is_not_null()
        check_enough(int(usable.sum()))
        return cls(articles.filter(usable), None if answers is None else answers.filter(usable), cleaning, raw_text)

    def drawn(self, size: int | None, seed: int) -> "Study":
        """With the same seed, a smaller draw lies within a larger one."""
        if size is None or size >= len(self):
            return self
        strata = self.answers if self.answers is not None else pl.repeat("", len(self), eager=True)
        chosen = pl.Series(subset(strata, CleanOptions(size=size, seed=seed)))
        answers = None if self.answers is None else self.answers.filter(chosen)
        if answers is not None and answers.n_unique() < 2:
            raise InputError(f"A draw of {size} articles holds only one category: give a larger size.")
        return replace(self, articles=self.articles.filter(chosen), answers=answers)

    @cached_property
    def texts(self) -> list[str]:
        """What an embedder reads: the title, then the text, less its boilerplate and cleaned as the grid says."""
        joined = whole_texts(Documents(self.articles) if self.raw_text else self._analysed(), self.raw_text)
        return clean_text(pl.Series(joined), self.cleaning).to_list() if self.cleaning else joined

    def _analysed(self) -> Documents:
        return analyse_corpus(self.articles.with_columns(text_keys(self.articles)))

    @cached_property
    def categories(self) -> list[str]:
        return [] if self.answers is None else self.answers.unique().sort().to_list()

    @cached_property
    def truth(self) -> Ints | None:
        return None if self.answers is None else self.answers.rank("dense").to_numpy().astype(np.int64) - 1

    @cached_property
    def sha256(self) -> str:
        rows = self.articles.select("id", "title", "text", "source", answer=self.answers)
        return hashlib.sha256(rows.write_ndjson().encode()).hexdigest()


def check_enough(articles: int) -> None:
    if articles < FEWEST:
        raise InputError(f"Methods cannot be compared on {articles} usable articles: give {FEWEST} or more.")


def categories_of(corpus: Corpus, column: str | None) -> pl.Series | None:
    """From the column named, or one called `category` or the like, or else the folders that text files lie in."""
    check_enough(len(corpus))
    labels = labels_of(corpus, CleanOptions(label_column=column))
    if not column and labels.null_count() == len(labels):
        labels = corpus.articles["id"].str.extract(r"^(?:[^:]*/)?([^/:]+)/[^/]+\.(?:txt|md|html?)$").alias("folder")
        if labels.null_count() or labels.n_unique() < 2:
            spare = [repr(name) for name in corpus.original.columns if name not in corpus.columns.values()]
            way = f"Give --label-column if they are in {' or '.join(spare[:8])}." if spare else "See --label-column."
            log.warning(f"Found no categories, so only internal scores are given. {way}")
            return None
        log.info("Categories are from the folders' names.")
    if not 2 <= labels.drop_nulls().n_unique() <= len(labels) / 2:
        raise InputError(
            f"{labels.name!r} has {labels.drop_nulls().n_unique():,} different values in {len(labels):,} rows, "
            "so they are not categories: give --label-column another column."
        )
    return labels
