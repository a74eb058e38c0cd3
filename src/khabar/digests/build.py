"""A first digest, and the steps that it shares with `add`: giving articles their stories and summaries."""

from dataclasses import asdict, replace

import numpy as np
import polars as pl

from khabar.analysis.documents import analyse_corpus
from khabar.corpus.sample import text_keys
from khabar.digests.state import Layer, State, updated
from khabar.story_model.find import group_stories
from khabar.story_model.options import StoryOptions
from khabar.story_model.table import copied_ids
from khabar.summaries.quotes import QUOTES, story_quotes
from khabar.topic_model.find import find_topics
from khabar.topic_model.guide import read_guide
from khabar.topic_model.options import TopicOptions
from khabar.types import Corpus

NO_STORY = {"story": pl.Int64, "follows": pl.Int64, "copy_of": pl.String, "typicality": pl.Float64}
NEARBY_DAYS, NEARBY_ROWS = 14, 3000  # the old articles that new ones are compared with
_NOT_REPEATED = ("model", "save_model", "name_server", "name_model")  # a refit sends and writes nothing unasked


def build_state(corpus: Corpus, options: TopicOptions, timezone: str | None) -> State:
    if options.guide is not None:
        options = replace(options, guide=read_guide(options.guide))
    documents = analyse_corpus(corpus.articles.with_columns(text_keys(corpus.articles)))
    found = find_topics(corpus, options, documents=documents)
    layer = Layer.of(found, np.arange(len(corpus)), list(range(len(found.model.descriptions))), 0)
    kept = {name: value for name, value in asdict(options).items() if name not in _NOT_REPEATED}
    placed = unstoried(layer.in_digest_terms(found.assignments), documents.articles["key"])
    state = State(
        corpus, placed, [layer], pl.DataFrame(schema=QUOTES), kept, timezone, {}, [], len(layer.topic_ids), len(corpus)
    )
    return with_stories(replace(state, analysis=documents))


def unstoried(assignments: pl.DataFrame, keys: pl.Series) -> pl.DataFrame:
    return assignments.with_columns(keys, **{name: pl.lit(None, kind) for name, kind in NO_STORY.items()})


def with_stories(state: State, rewritten: list[int] | None = None) -> State:
    """Give a story to each usable article that has none, and summarise the stories that grew or were `rewritten`."""
    usable = state.articles.filter(pl.col("reason").is_null())
    fresh, placed = usable.filter(pl.col("story").is_null()), state.placed
    changed = placed["story"].gather(rewritten or [])
    if len(fresh):
        compared = pl.concat([_nearby(usable.drop_nulls("story"), fresh), fresh])
        first_id = int(usable["story"].fill_null(-1).to_numpy().max()) + 1
        found = group_stories(state.documents.take(compared["row"]), _story_options(state), first_id)
        copy_of = copied_ids(compared.with_columns(found["story"], found["copies"]))
        is_fresh = compared["story"].is_null()
        # An old article may be less typical now, or turn out to be the copy of an earlier one. All else about it stays.
        placed = updated(placed, fresh["row"], found.filter(is_fresh).select("story", "follows"))
        placed = updated(placed, compared["row"], found.select("typicality", copy_of), include_nulls=True)
        changed = pl.concat([changed, found["story"].filter(is_fresh)])
    state = replace(state, placed=placed)
    is_changed = pl.col("story").is_in(changed.implode())
    renewed = story_quotes(state.documents.take(state.articles.filter(is_changed)["row"]))
    return replace(state, quotes=pl.concat([state.quotes.filter(~is_changed), renewed]))


def _story_options(state: State) -> StoryOptions:
    """Stories follow the choice to run on words alone, or on one encoder. Other embedders are for topics only."""
    options = TopicOptions(**state.options)
    return StoryOptions(options.story_embedder, options.precision)


def _nearby(old: pl.DataFrame, fresh: pl.DataFrame) -> pl.DataFrame:
    """Whole stories: those nearest in time to the new articles (else the last added), and any with the same text."""
    dates = fresh.select(pl.col("date").drop_nulls().unique().sort(), near=pl.col("date").drop_nulls().unique().sort())
    dated = old.drop_nulls("date").sort("date").select("row", "date").join_asof(dates, on="date", strategy="nearest")
    gaps = dated.select("row", gap=(pl.col("date") - pl.col("near")).abs().dt.total_hours() / 24)
    ranked = old.select("row", "story", "key").join(gaps, on="row", how="left")
    ranked = ranked.sort(pl.col("gap").fill_null(NEARBY_DAYS), "row", descending=[False, True])
    within_reach = int((ranked["gap"] <= 2).sum())  # a busy day's stories must all be there
    wanted = pl.int_range(pl.len()) < max(NEARBY_ROWS, min(within_reach, 20 * len(fresh)))
    stories = ranked.filter(wanted | pl.col("key").is_in(fresh["key"].implode()))["story"]
    return old.filter(pl.col("story").is_in(stories.implode()))
