"""Queries put to an edition's articles."""

from collections.abc import Sequence

import polars as pl

from khabar.analysis.search.find import find_in_parts
from khabar.analysis.search.tree import Query
from khabar.editions.edition import Edition
from khabar.section_model.iptc import LANGUAGES
from khabar.types import Flags


def section_names(edition: Edition) -> dict[str, str]:
    """Give for each section what `section:` searches, which is its key and its name in each language."""
    names = pl.concat_str("section", *(f"name_{language}" for language in LANGUAGES), separator=" ")
    return dict(edition.section_catalogue.select("section", names=names).rows())


def fitting(edition: Edition, articles: pl.DataFrame, queries: Sequence[Query]) -> list[Flags]:
    """Flag which of these articles of the edition fit each query."""
    section = pl.col("section").replace_strict(section_names(edition), default=None, return_dtype=pl.String)
    parts = edition.analysis.in_parts(articles.select("row", "title", "text", "source", section))
    return find_in_parts(parts, queries)
