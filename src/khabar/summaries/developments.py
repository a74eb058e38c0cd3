"""What a story's new reports say that its earlier ones did not."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from khabar.analysis.documents import Documents
from khabar.analysis.figures import find_figures
from khabar.analysis.updates import stated_figures, with_overtaken
from khabar.summaries.options import Length
from khabar.summaries.quotes import QUOTES, batch_quotes, map_stories
from khabar.summaries.sentences import Sentences
from khabar.summaries.stories import top_sentences
from khabar.summaries.tuning import TUNING
from khabar.types import Flags


def new_quotes(documents: Documents, length: Length) -> pl.DataFrame:
    """Summarise each story from its new reports, in sentences that its earlier reports do not have in any wording.

    Args:
        documents: Whole stories, as for `story_quotes`. Each article `is_new` or not.
        length: How long each summary is.

    Returns:
        A row for each sentence, with the columns of `QUOTES`. A story in which nothing is new has no row.
    """
    return map_stories(partial(_new_quotes, length), documents, QUOTES, pl.col("is_new").any().over("story"))


def _new_quotes(length: Length, documents: Documents) -> pl.DataFrame:
    is_new = documents.articles["is_new"]
    figures = with_overtaken(stated_figures(documents, documents.articles["story"].to_numpy()))
    # A toll that has been passed is in words that may be unseen, but it is no news.
    outdated = figures.filter("is_toll", "is_overtaken")["article"]
    current = np.setdiff1d(is_new.arg_true(), outdated)
    if not len(current):
        return pl.DataFrame(schema=QUOTES)
    earlier = documents.take((~is_new).arg_true())
    told = _told(earlier)
    return batch_quotes(documents.take(current), length, partial(_untold_sentences, *told))


def _told(earlier: Documents) -> tuple[pl.DataFrame, pl.DataFrame]:
    """List the terms of each sentence of the earlier reports, and their figures."""
    articles = earlier.articles.with_columns(group=pl.row_index().cast(pl.Int64))
    bodies = Sentences.of(earlier.with_articles(articles))
    return _terms(bodies).rename({"sentence": "told"}), _figures(bodies)


def _untold_sentences(told_terms: pl.DataFrame, told_figures: pl.DataFrame, documents: Documents) -> Sentences:
    """Make the sentences of new reports, with those unfit that repeat an earlier one and give no new figure.

    A result shares most of its words with its preview. So a sentence with a word of its headline that the earlier
    reports lack is a repeat only if it is nearly the same.
    """
    sentences = top_sentences(documents)
    terms = _terms(sentences).with_columns(size=pl.len().over("sentence"))
    shared = terms.join(told_terms, on=["story", "term"]).group_by("sentence", "told", "size").len()
    headlined = _terms(sentences, sentences.in_title).join(told_terms, on=["story", "term"], how="anti")["sentence"]
    is_headlined = pl.col("sentence").is_in(headlined.implode())
    share = pl.when(is_headlined).then(TUNING.repeat_in_article).otherwise(TUNING.repeat_across_articles)
    repeats = shared.filter(pl.col("len") >= share * pl.col("size"))["sentence"]
    updates = _updates(_figures(sentences), told_figures)
    is_told = pl.row_index().is_in(repeats.implode()) & ~pl.row_index().is_in(updates.implode())
    return replace(sentences, table=sentences.table.with_columns(pl.col("is_fit") & ~is_told))


def _updates(figures: pl.DataFrame, told: pl.DataFrame) -> pl.Series:
    """List the sentences with an untold figure. A lower toll is an old one, unless it is given as a correction."""
    highest = told.filter("is_toll").group_by("story", "measure").agg(highest=pl.max("value"))
    untold = figures.join(told, on=["story", "value"], how="anti").join(highest, on=["story", "measure"], how="left")
    return untold.filter(pl.col("has_fallen") | (pl.col("value") > pl.col("highest")).fill_null(True))["sentence"]


def _terms(sentences: Sentences, wanted: Flags | bool = True) -> pl.DataFrame:
    """List each content `term` of each `sentence` once, with its `story`. `wanted` flags the words to look at."""
    words = sentences.words
    uses = pl.DataFrame({"sentence": words.rows, "term": words.term_hashes[words.term_ids]})
    return _with_stories(uses.filter(sentences.is_content & wanted).unique(), sentences)


def _figures(sentences: Sentences) -> pl.DataFrame:
    """List each figure of each `sentence`, with its `story`."""
    languages = sentences.table["language"].unique().to_list()
    figures = find_figures(sentences.words, languages, np.ones(len(sentences), bool))
    return _with_stories(figures.filter(~pl.col("is_background")), sentences)


def _with_stories(table: pl.DataFrame, sentences: Sentences) -> pl.DataFrame:
    stories = sentences.articles["story"].gather(sentences.table["article"])
    return table.with_columns(stories.gather(table["sentence"]), pl.col("sentence").cast(pl.UInt32))
