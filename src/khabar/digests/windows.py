"""A large digest, which works through its news in windows of time, and holds the texts of one window at once."""

import math
from dataclasses import replace
from datetime import timedelta
from itertools import chain, islice
from pathlib import Path
from typing import Any

import polars as pl

from khabar import progress
from khabar.analysis.cache import AnalysisCache
from khabar.analysis.guide import example_ids
from khabar.corpus.options import ReadOptions
from khabar.corpus.output.write import nearest_existing
from khabar.corpus.read import joined, pandas_index, read_chunks
from khabar.corpus.sample import draw_sample, text_keys
from khabar.corpus.shelf import Shelf, Shelving
from khabar.digests.build import first_state, with_sections, with_stories
from khabar.digests.filing import with_stories_filed
from khabar.digests.state import STORY_COLUMNS, Layer, State, with_cells
from khabar.digests.tuning import TUNING
from khabar.section_model.find import report_unread
from khabar.section_model.options import SectionOptions
from khabar.story_model.timing import with_possible_dates
from khabar.topic_model.find import apply_model, find_topics
from khabar.topic_model.options import TopicOptions
from khabar.types import Corpus


def read_for_digest(
    source: Any, options: ReadOptions, out: Path | None, needs_all_at_once: bool
) -> tuple[Corpus, Shelf | None, pl.Series]:
    """Read a corpus, with the keys of its texts. Those of more than one window go on a shelf, on the drive of `out`."""
    parts = read_chunks(source, options, TUNING.window_rows)
    opening = list(parts if needs_all_at_once else islice(parts, 2))
    if needs_all_at_once or len(opening) == 1:
        corpus = replace(joined(opening), index=pandas_index(source))
        return corpus, None, text_keys(corpus.articles)
    shelving = Shelving(out and nearest_existing(out / "texts"))
    parts = chain(iter(opening), parts)
    del opening
    kept = []
    keys = []
    with progress.task("Reading"):
        for part in parts:
            keys.append(text_keys(part.articles))
            kept.append(shelving.put(part))
    corpus = joined(kept)
    corpus = replace(corpus, articles=corpus.articles.rechunk(), index=pandas_index(source))
    return corpus, shelving.shelf, pl.concat(keys, rechunk=True)


def build_in_windows(
    corpus: Corpus,
    shelf: Shelf,
    keys: pl.Series,
    options: TopicOptions,
    section_options: SectionOptions,
    timezone: str | None,
) -> State:
    """Find the topics in a sample. Then give each window's articles their topics, sections, stories and summaries."""
    usable = corpus.articles.with_columns(keys).with_row_index("row").filter(pl.col("reason").is_null())
    is_drawn = pl.col("key").is_in(draw_sample(usable)["key"].implode())
    sample = shelf.with_texts(usable.filter(is_drawn | pl.col("id").is_in(example_ids(options.guide))))
    topics = find_topics(Corpus.of(sample), options, size=len(usable))
    layer = Layer.first(topics, sample["row"].to_numpy())
    unplaced = layer.in_digest_terms(topics.assignments).clear(len(corpus))
    state = first_state(corpus, layer, unplaced, keys, options, section_options, timezone, AnalysisCache(shelf=shelf))
    windows = time_windows(usable)
    del usable, sample, topics
    with progress.task("Working through the news", len(windows)) as advance:
        for rows in windows:
            recent = _days_before(state, rows)
            state = replace(state, analysis=_keeping(state, recent))
            state = _with_window(state, rows, nearby_rows=len(recent))
            state = state if rows is windows[-1] else _without_undated_stories(state)
            advance(1)
    state = replace(state, analysis=AnalysisCache(shelf=shelf))
    report_unread(state.usable.filter(pl.col("section").is_null())["language"])
    return with_stories_filed(state, is_settled=pl.lit(False))


def time_windows(articles: pl.DataFrame) -> list[pl.Series]:
    """Cut the articles into runs of time of about equal size, and list each one's `row` numbers.

    Articles with one date stay together. An undated one may belong with any other, so it is in every window, and a
    window has at least as many dated ones, lest most of the work be repeated.
    """
    articles = with_possible_dates(articles.select("row", "date"))
    dated = articles.drop_nulls()
    undated = articles.filter(pl.col("date").is_null())["row"]
    count = math.ceil(len(dated) / max(TUNING.window_rows, len(undated)))
    if count < 2:
        return [articles["row"]]
    window = (pl.col("date").rank("min").cast(pl.Int64) - 1) * count // len(dated)
    windows = dated.group_by(window=window).agg("row").sort("window")
    return [pl.concat([rows, undated]) for rows in windows["row"]]


def _with_window(state: State, rows: pl.Series, nearby_rows: int) -> State:
    """Give a topic, a section and a story to each of a window's articles that has no story."""
    is_new = pl.col("row").is_in(rows.implode()) & pl.col("story").is_null()
    new = state.articles.filter(is_new)
    documents = state.documents(new)
    layer = state.layers[0]
    topics = apply_model(layer.model, Corpus.of(documents.articles), documents=documents)
    assignments = with_cells(state.assignments, new["row"], layer.in_digest_terms(topics.assignments))
    del documents, topics
    state = with_sections(replace(state, assignments=assignments), is_new, is_quiet=True)
    return with_stories(state, revised_rows=[], wanted=is_new, nearby_rows=nearby_rows)


def _days_before(state: State, rows: pl.Series) -> pl.DataFrame:
    """Pick the articles that a window is compared with: those of the days just before it, up to half a window."""
    articles = with_possible_dates(state.articles)
    start = pl.lit(articles["date"].gather(rows).min(), pl.Datetime)
    is_recent = pl.col("date") >= start - timedelta(TUNING.looked_back_days)
    recent = articles.filter(is_recent, pl.col("story").is_not_null())
    return recent.top_k(TUNING.window_rows // 2, by=["date", "row"])


def _keeping(state: State, recent: pl.DataFrame) -> AnalysisCache:
    """Forget the analysis of all but the stories that these articles are in."""
    kept = state.articles.filter(pl.col("story").is_in(recent["story"].implode()))
    return AnalysisCache(state.documents(kept), state.analysis.shelf)


def _without_undated_stories(state: State) -> State:
    """Undo the stories that have no date, since their other reports may be in a later window."""
    dates = with_possible_dates(state.articles.select("story", "date")).drop_nulls("story")
    undated = dates.group_by("story").agg(pl.count("date")).filter(date=0)["story"]
    if undated.is_empty():
        return state
    is_kept = ~pl.col("story").is_in(undated.implode())
    return replace(
        state,
        assignments=state.assignments.with_columns(pl.when(is_kept).then(pl.col(list(STORY_COLUMNS)))),
        quotes=state.quotes.filter(is_kept),
    )
