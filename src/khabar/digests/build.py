"""A first digest, and the steps that it shares with `add`: giving articles their sections, stories and summaries."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from khabar.analysis.cache import AnalysisCache
from khabar.analysis.documents import analyse_corpus
from khabar.corpus.urls import canonical_urls
from khabar.digests.corrections.placing import as_computed, next_story, placed, regrouped_stories
from khabar.digests.filing import with_stories_filed
from khabar.digests.state import STORY_COLUMNS, Layer, State, with_cells
from khabar.digests.tuning import TUNING
from khabar.embed.choice import with_vectors
from khabar.progress import log
from khabar.section_model.find import assign_sections, report_unread
from khabar.section_model.options import SectionOptions
from khabar.specs import OBJECT
from khabar.story_model.find import group_stories
from khabar.story_model.options import StoryOptions
from khabar.story_model.table import copied_ids
from khabar.story_model.timing import with_possible_dates
from khabar.summaries.quotes import QUOTES, story_disputes, story_quotes
from khabar.topic_model.find import find_topics, without_given_vectors
from khabar.topic_model.options import TopicOptions
from khabar.types import Corpus

# The options that a digest stores for a refit. The rest would send or write something unasked.
_STORED_OPTIONS = ("topics", "embedder", "precision", "guide", "clusterer", "method", "seed", "outliers")


def build_state(
    corpus: Corpus,
    keys: pl.Series,
    options: TopicOptions,
    section_options: SectionOptions,
    timezone: str | None,
    vectors: Any = None,
) -> State:
    """Find the sections, the topics, the stories and their summaries, from one analysis of the corpus."""
    documents = analyse_corpus(corpus.articles.with_columns(keys))
    topics = find_topics(corpus, options, vectors, documents=documents)
    if vectors is not None:
        log.warning("A digest keeps no vectors, so any articles that are added are placed by their words alone.")
        topics = without_given_vectors(topics, vectors, documents)
    layer = Layer.first(topics, np.arange(len(corpus)))
    assignments = layer.in_digest_terms(topics.assignments)
    state = first_state(corpus, layer, assignments, keys, options, section_options, timezone, AnalysisCache(documents))
    if vectors is not None:
        state = replace(state, options=state.options | {"embedder": f"{OBJECT}:vectors"})
    state = with_sections(state, pl.lit(True))
    return with_stories_filed(with_stories(state, revised_rows=[], vectors=vectors), is_settled=pl.lit(False))


def first_state(
    corpus: Corpus,
    layer: Layer,
    assignments: pl.DataFrame,
    keys: pl.Series,
    options: TopicOptions,
    section_options: SectionOptions,
    timezone: str | None,
    analysis: AnalysisCache,
) -> State:
    """Begin a digest that has its topics, and as yet no sections or stories."""
    stored = {name: getattr(options, name) for name in _STORED_OPTIONS}
    stored |= {"embedder": str(options.embedder), "clusterer": str(options.clusterer)}  # an object is not kept
    return State(
        corpus,
        assignments=without_stories(assignments, keys).with_columns(canonical_urls(corpus.articles["url"])),
        layers=[layer],
        quotes=pl.DataFrame(schema=QUOTES),
        options=stored,
        timezone=timezone,
        next_topic=len(layer.topic_ids),
        fitted_rows=len(corpus),
        section_options=section_options,
        has_given_topics=options.model is not None,
        analysis=analysis,
    )


def without_stories(assignments: pl.DataFrame, keys: pl.Series) -> pl.DataFrame:
    """Complete a table of topic assignments with the texts' keys, and with empty columns for the stories."""
    return assignments.with_columns(keys, **{name: pl.lit(None, kind) for name, kind in STORY_COLUMNS.items()})


def with_sections(state: State, wanted: pl.Expr, is_quiet: bool = False) -> State:
    """Give a section to each usable article that is `wanted`, and say which languages got none unless `is_quiet`."""
    articles = state.usable.filter(wanted)
    sections = state.assignments.get_column("section", default=pl.lit(None, pl.String).alias("section"))
    assignments = state.assignments.with_columns(sections)
    if len(articles):
        parts = (documents.with_known_languages() for documents in state.documents_in_parts(articles))
        found = pl.concat(assign_sections(documents, state.section_options) for documents in parts)
        assignments = with_cells(assignments, articles["row"], found.to_frame(), with_nulls=True)
        if not is_quiet:
            report_unread(articles["language"].filter(found.is_null()))
    return replace(state, assignments=assignments)


def with_stories(
    state: State,
    revised_rows: list[int],
    vectors: Any = None,
    wanted: pl.Expr | bool = True,
    nearby_rows: int | None = None,
) -> State:
    """Give a story to each `wanted` article that has none, and summarise the stories that grew or were revised.

    The new articles are compared with `nearby_rows` old ones, or else with as many as their own number is worth.
    """
    new = state.usable.filter(wanted, pl.col("story").is_null())
    assignments = state.assignments
    changed_stories = assignments["story"].gather(revised_rows)
    if len(new):
        # New articles are compared with the stories as the editor has them.
        corrected = replace(state, assignments=placed(state))
        compared = pl.concat([_nearby(corrected.usable.drop_nulls("story"), new, nearby_rows), new])
        is_revised = pl.col("row").is_in(revised_rows)
        compared = compared.with_columns(pl.when(~is_revised).then("headline_score"))  # so that it is judged again
        first_affair = assignments.select(pl.max("affair").fill_null(-1) + 1).item()
        options = state.topic_options
        story_options = StoryOptions(options.story_embedder, options.precision, options.keeps_encoder)
        documents = state.documents(compared).with_known_languages()
        if vectors is not None:
            given = with_vectors(state.corpus.articles, vectors).select("vector", "space")[compared["row"]]
            documents = documents.with_articles(documents.articles.hstack(given))
        grouped = group_stories(documents, story_options, next_story(state), first_affair)
        stories = assignments["story"].gather(compared["row"]).fill_null(grouped["story"])
        copy_of = copied_ids(compared.with_columns(stories, grouped["copies"]))
        newly_grouped = grouped.filter(compared["story"].is_null())
        # An old article keeps its story. That may gain an affair, and if it grows another headline or original.
        follows = compared["follows"].fill_null(grouped["follows"])
        cells = grouped.drop("copies").with_columns(copy_of, follows)
        cells = as_computed(state, compared, cells, regrouped_stories(state, corrected.assignments))
        assignments = with_cells(assignments, compared["row"], cells, with_nulls=True)
        changed_stories = pl.concat([changed_stories, newly_grouped["story"]])
    state = replace(state, assignments=assignments)
    is_changed = pl.col("story").is_in(changed_stories.implode())
    changed = state.documents(state.articles.filter(is_changed))
    quotes = pl.concat([state.quotes.filter(~is_changed), story_quotes(changed)])
    dated = changed.with_articles(with_possible_dates(changed.articles))  # two reports of 1970 are not of one time
    disputes = pl.concat([state.disputes.filter(~is_changed), story_disputes(dated)])
    return replace(state, quotes=quotes, disputes=disputes)


def _nearby(old: pl.DataFrame, new: pl.DataFrame, count: int | None) -> pl.DataFrame:
    """Pick whole stories: the nearest in time to the new articles (else the last added), and any with the same text."""
    dates = with_possible_dates(pl.concat([old.select("row", "date"), new.select("row", "date")]))
    new_dates = dates.slice(len(old)).select(new_date=pl.col("date").drop_nulls().unique().sort())
    dated = dates.head(len(old)).drop_nulls().sort("date")
    dated = dated.join_asof(new_dates, left_on="date", right_on="new_date", strategy="nearest")
    gaps = dated.select("row", days=(pl.col("date") - pl.col("new_date")).abs().dt.total_hours() / 24)
    ranked = old.select("row", "story", "key").join(gaps, on="row", how="left")
    ranked = ranked.sort(pl.col("days").fill_null(TUNING.undated_days), "row", descending=[False, True])
    busy_rows = min(int((ranked["days"] <= TUNING.busy_days).sum()), TUNING.busy_ratio * len(new))
    is_near = pl.row_index() < max(TUNING.nearby_rows, busy_rows if count is None else count)
    stories = ranked.filter(is_near | pl.col("key").is_in(new["key"].implode()))["story"]
    return old.filter(pl.col("story").is_in(stories.implode()))
