"""How well each article's title would stand over its whole story. A headline is only ever chosen, never written."""

from datetime import timedelta

import numpy as np
import polars as pl

from khabar.analysis.documents import Documents
from khabar.analysis.figures import IS_VAGUE
from khabar.analysis.updates import stated_figures, with_overtaken
from khabar.cluster.kmeans import from_zero, membership
from khabar.parallel import thread_map
from khabar.story_model.pairs import products_with_own, row_lengths
from khabar.story_model.timing import without_stray_dates
from khabar.story_model.tuning import TITLE_WEIGHTS, TUNING
from khabar.text.languages.entries import listed_terms
from khabar.text.weights import unit_rows, weigh
from khabar.text.words import Words
from khabar.types import Flags, Floats, Ints

_QUESTION = r"[?؟？]"
_QUOTE = r"""[\p{Pi}\p{Pf}"'`「」]"""
_QUOTATION = rf"^\W*{_QUOTE}.*{_QUOTE}\W*$"
_SPEAKER = r"(?:\S+\s+){4}\S+\s*:\s*(?:\S+\s*){1,3}$"  # "Water and blood cannot flow together: Modi"
_OUTLET = r"\s[-–—|](?:\s[\p{Lu}\d][\w.']*){1,4}$"  # a feed puts its outlet's name after a title: "... - France 24"
_NEWS_CYCLE = timedelta(hours=18)  # a score or a count has moved on if the next day's titles give one too
_FIGURE_ROWS = 8000  # articles whose figures are read at once, which bounds the memory
_WORD_LISTS = ("sidelines", "reactions", "previews", "outcomes")


def headline_scores(documents: Documents, language: str, stories: Ints, typicality: Floats, copies: Ints) -> Floats:
    """Score the titles of articles in one language. Only the scores within one story can be compared."""
    features = title_features(documents, language, stories, typicality, copies)
    return features.select(list(TITLE_WEIGHTS)).to_numpy() @ np.array(list(TITLE_WEIGHTS.values()))


def title_features(
    documents: Documents, language: str, stories: Ints, typicality: Floats, copies: Ints
) -> pl.DataFrame:
    """Measure, for each article, the features that `TITLE_WEIGHTS` names."""
    title = pl.col("title")
    table = documents.articles.select("title", "date", bare=title.str.replace(_OUTLET, ""))
    table = without_stray_dates(table.with_columns(story=stories, typicality=typicality, copies=copies))
    titles = documents.leads(0).words
    bare = titles.without(titles.starts >= table["bare"].str.len_chars().to_numpy()[titles.rows])
    table = table.hstack(_listed_words(titles, table["title"], language))
    overtaken = _overtaken_figures(documents, stories)
    is_false = pl.col("may_be_toll") & ~IS_VAGUE  # "dozens dead" grows stale, but it stays true
    rank_in_time = (pl.col("date").rank() - 1) / (pl.count("date") - 1)
    lateness = rank_in_time.over("story").fill_nan(None).fill_null(0.5)
    is_statement = pl.col("bare").str.contains(f"{_QUOTATION}|{_SPEAKER}")
    has_number = pl.col("bare").str.contains(r"\d")
    last_number = pl.col("date").filter(has_number).max().over("story")
    return table.select(
        "reactions",
        previews=pl.col("previews") & ~is_statement,
        outcomes=pl.col("outcomes") & ~pl.col("previews") & ~is_statement,  # a claim or a forecast is no outcome
        reply=is_statement * lateness,  # the first statement is the news, and later ones answer it
        sidelines=pl.col("sidelines") | title.str.contains(_QUESTION),
        quotation=pl.col("bare").str.contains(_QUOTATION),
        old_toll=pl.row_index().is_in(overtaken.filter(is_false)["article"].implode()),
        old_count=pl.row_index().is_in(overtaken.filter(~is_false)["article"].implode()),
        has_number=has_number,
        log_words=np.log(bare.lengths.clip(1, TUNING.full_title_words)),
        typicality=pl.col("typicality") / pl.max("typicality").over("story").clip(1e-6),
        old_number=(has_number & (pl.col("date") + _NEWS_CYCLE < last_number)).fill_null(False),
        agreement=pl.Series(_agreement(bare, documents.is_stop_term, stories)),
        is_copy=pl.col("date").ne_missing(pl.min("date").over("story", "copies")),
        lateness=lateness,
    ).cast(pl.Float64)


def _listed_words(titles: Words, texts: pl.Series, language: str) -> pl.DataFrame:
    """Flag the titles that have a word of each list."""
    flags = {name: listed_terms(titles, language, name)[titles.term_ids] >= 0 for name in _WORD_LISTS}
    # An outlet puts an outcome in quotation marks when it is only someone's claim.
    outcomes = np.flatnonzero(flags["outcomes"] & (titles.starts > 0))
    marks = texts.gather(titles.rows[outcomes]).str.slice(pl.Series(titles.starts[outcomes] - 1), 1)
    flags["outcomes"][outcomes] = ~marks.str.contains(_QUOTE).to_numpy()
    return pl.DataFrame({name: np.bincount(titles.rows, found, len(titles)) > 0 for name, found in flags.items()})


def _agreement(titles: Words, is_stop_term: Flags, stories: Ints) -> Floats:
    """Measure each title's similarity to the other titles of its story. What many titles say is the event itself."""
    terms = unit_rows(weigh(titles.without(is_stop_term[titles.term_ids]).counts()))
    labels = from_zero(stories)
    members = membership(labels, labels.max() + 1)
    with_others = products_with_own(terms, members.tocsr() @ terms, labels) - row_lengths(terms) ** 2
    return with_others / np.bincount(labels)[labels]


def _overtaken_figures(documents: Documents, stories: Ints) -> pl.DataFrame:
    """List the overtaken figures that a headline would show. An article with no title would show its opening."""
    batch_count = 1 + len(stories) // _FIGURE_ROWS
    batches = from_zero(stories) % batch_count

    def overtaken_in(rows: Ints) -> pl.DataFrame:
        figures = with_overtaken(stated_figures(documents.take(rows), stories[rows])).filter("is_overtaken")
        return figures.with_columns(article=rows[figures["article"].to_numpy()])

    figures = pl.concat(thread_map(overtaken_in, [np.flatnonzero(batches == batch) for batch in np.unique(batches)]))
    is_untitled = (documents.articles["title"] == "").gather(figures["article"])
    return figures.filter(pl.col("in_title") | is_untitled)
