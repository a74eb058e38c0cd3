"""An edition for the readers of one language, whose headlines and summaries are in it wherever they can be."""

from dataclasses import replace

import polars as pl

from khabar.editions.edition import Edition
from khabar.editions.naming import without_unused_affair_names
from khabar.story_model.table import headline_rows, scores_favouring


def for_readers_of(edition: Edition, language: str | None) -> Edition:
    """Give each story its best sound title in `language`, if it has one, and a summary to go with that."""
    languages = edition.analyser.languages
    if language not in languages[1:]:
        return edition
    articles = edition.articles.with_columns(scores_favouring(language, languages))
    retitled = headline_rows(articles).join(headline_rows(edition.articles), on="row", how="anti")
    edition = replace(edition, articles=articles).summarised_again(retitled["story"])
    return without_unused_affair_names(edition, pl.col("language") == language)
