"""How well each article's title would stand over its whole story. A headline is only ever chosen, never written."""

import numpy as np
import polars as pl

from khabar.analysis.documents import Documents
from khabar.story_model.evidence import listed_terms
from khabar.story_model.tuning import TITLE_WEIGHTS, TUNING
from khabar.types import Floats, Ints

_QUESTION = r"[?؟？]"
_QUOTE = r"""[\p{Pi}\p{Pf}"'`「」]"""
_QUOTATION = rf"^\W*{_QUOTE}.*{_QUOTE}\W*$"
_WORD_LISTS = ("sidelines", "reactions", "previews", "outcomes")


def headline_scores(documents: Documents, language: str, stories: Ints, typicality: Floats) -> Floats:
    """Score the titles of articles in one language. Only the scores within one story can be compared."""
    features = title_features(documents, language, stories, typicality)
    return features.select(list(TITLE_WEIGHTS)).to_numpy() @ np.array(list(TITLE_WEIGHTS.values()))


def title_features(documents: Documents, language: str, stories: Ints, typicality: Floats) -> pl.DataFrame:
    """Measure, for each article, the features that `TITLE_WEIGHTS` names."""
    titles = documents.leads(0).words
    table = documents.articles.select("title", "date").with_columns(story=stories, typicality=typicality)
    for name in _WORD_LISTS:
        is_listed = listed_terms(titles, language, name)[titles.term_ids] >= 0
        table = table.with_columns(pl.Series(name, np.bincount(titles.rows, is_listed, len(titles)) > 0))
    title = pl.col("title")
    rank_in_time = (pl.col("date").rank() - 1) / (pl.count("date") - 1)
    return table.select(
        "reactions",
        "previews",
        "outcomes",
        sidelines=pl.col("sidelines") | title.str.contains(_QUESTION),
        quotation=title.str.contains(_QUOTATION),
        has_number=title.str.contains(r"\d"),
        log_words=np.log(titles.lengths.clip(1, TUNING.full_title_words)),
        typicality=pl.col("typicality") / pl.max("typicality").over("story").clip(1e-6),
        lateness=rank_in_time.over("story").fill_nan(None).fill_null(0.5),
    ).cast(pl.Float64)
