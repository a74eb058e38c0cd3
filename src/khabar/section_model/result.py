"""A corpus's sections, as tables."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from khabar.analysis.documents import analyse_corpus
from khabar.corpus.output.notebook import as_pandas, html_table
from khabar.corpus.output.write import with_results
from khabar.corpus.sample import text_keys
from khabar.section_model.find import assign_sections, report_unread
from khabar.section_model.iptc import OTHER
from khabar.section_model.options import SectionOptions
from khabar.types import Corpus


@dataclass(frozen=True, repr=False)
class Sections:
    """The sections that `khabar.sections` gave to some articles."""

    corpus: Corpus
    options: SectionOptions
    assignments: pl.DataFrame

    @cached_property
    def sections(self) -> pl.DataFrame:
        """A row per section, largest first: its IPTC code, its names in English and Urdu, and its size."""
        return section_table(self.options.catalogue, self.assignments["section"])

    @cached_property
    def articles(self) -> pl.DataFrame:
        """A row per input row: id, section, any reason for none, and the user's columns."""
        return with_results(self.corpus, self.assignments)

    @property
    def labels(self) -> list[str | None]:
        """The section of each input row, or None if the row cannot be used or its language is not read."""
        return self.assignments["section"].to_list()

    def to_pandas(self) -> Any:
        """Convert `articles` for pandas.

        Returns:
            A pandas frame. It has the index of the frame or series that you gave, so its columns can be assigned back.
        """
        return as_pandas(self.articles, self.corpus.index)

    @property
    def _used(self) -> pl.DataFrame:
        return self.sections.filter(pl.col("articles") > 0)

    @property
    def _caption(self) -> str:
        return f"{len(self._used)} sections in {self._used['articles'].sum():,} articles"

    def _repr_html_(self) -> str:
        return html_table(self._caption, self._used)

    def __repr__(self) -> str:
        lines = (f"{size:>7,}  {section}" for section, size in self._used.select("section", "articles").rows())
        return "\n".join([self._caption, *lines])


def find_sections(corpus: Corpus, keywords: dict[str, Any]) -> Sections:
    """Do the work of `khabar.sections`, whose `SectionKeywords` these are."""
    options = SectionOptions().updated(corpus.articles, **keywords)
    articles = corpus.articles.with_columns(text_keys(corpus.articles)).with_row_index("row")
    usable = articles.filter(pl.col("reason").is_null())
    documents = analyse_corpus(usable)
    found = usable.select("row", assign_sections(documents, options))
    report_unread(pl.Series(documents.languages).filter(found["section"].is_null()))
    placed = articles.join(found, on="row", how="left", maintain_order="left")
    unread = pl.when(pl.col("section").is_null()).then(pl.lit("language without sections"))
    return Sections(corpus, options, placed.select("section", pl.col("reason").fill_null(unread)))


def section_table(catalogue: pl.DataFrame, sections: pl.Series) -> pl.DataFrame:
    """Put beside each section its number of `articles` and their `share`. The largest comes first, and `other` last."""
    sizes = sections.drop_nulls().value_counts(name="articles").cast({"articles": pl.Int64})
    sizes = sizes.with_columns(share=(pl.col("articles") / pl.sum("articles")).round(4))
    table = catalogue.join(sizes, on="section", how="left", maintain_order="left").fill_null(0)
    return table.sort(pl.col("section") == OTHER, -pl.col("articles"), maintain_order=True)
