"""More articles into a digest. No article that it had changes its id, topic or story."""

from dataclasses import dataclass, replace

import polars as pl

from khabar.corpus.sample import text_keys
from khabar.corpus.table import stack
from khabar.digests.build import unstoried, with_stories
from khabar.digests.growth import needs_refit, with_new_topics
from khabar.digests.refit import refitted
from khabar.digests.repeats import MENDED, Arrivals, sort_arrivals
from khabar.digests.state import State, updated
from khabar.topic_model.find import apply_model
from khabar.types import Corpus


@dataclass(frozen=True)
class Changes:
    added: int
    updated: int
    repeats: int
    new_stories: int
    new_topics: int
    needs_refit: bool


def add_articles(before: State, incoming: Corpus | None, refit: bool) -> tuple[State, Changes]:
    state, counts = before, (0, 0, 0)
    if incoming is not None:
        arrivals = sort_arrivals(state, incoming)
        counts = len(arrivals.new), arrivals.updated, arrivals.repeats
        if len(arrivals.versions):
            state = replace(state, versions=pl.concat([state.versions, arrivals.versions]))
        if len(arrivals.new) or len(arrivals.updates):
            state = _with_arrivals(state, incoming, arrivals)
            state = state if refit else with_new_topics(state, first_new_row=len(before.corpus))
    state = refitted(state) if refit else state
    if state is not before:
        state = with_stories(state, [] if incoming is None else arrivals.updates["row"].to_list())
    new_stories = state.placed["story"].drop_nulls().n_unique() - before.placed["story"].drop_nulls().n_unique()
    return state, Changes(*counts, new_stories, state.next_topic - before.next_topic, needs_refit(state))


def _with_arrivals(state: State, incoming: Corpus, arrivals: Arrivals) -> State:
    old = state.corpus
    updates = arrivals.updates
    mended = pl.DataFrame([incoming.articles[role].gather(updates[role]) for role in MENDED])
    articles = pl.concat([old.articles, arrivals.new.select(old.articles.columns)])
    articles = updated(articles, updates["row"], mended)

    names = _same_names(old, incoming)
    theirs = _changed_cells(incoming, updates).rename(names, strict=False)
    original = stack([old.original, incoming.original[arrivals.new["place"]].rename(names), theirs])
    if len(updates):
        original = updated(original.head(len(articles)), updates["row"], original.slice(len(articles)))
    corpus = Corpus(articles, original, {**incoming.columns, **old.columns}, incoming.date_order or old.date_order)

    new = articles.slice(len(old))
    placed = pl.concat([state.placed, _assignments(state, new.with_columns(text_keys(new)))], how="diagonal_relaxed")
    placed = updated(placed, updates["row"], text_keys(articles[updates["row"]]).to_frame())
    return replace(state, corpus=corpus, placed=placed, has_grown=True, analysis=None)


def _same_names(old: Corpus, incoming: Corpus) -> dict[str, str]:
    """The digest's name for each incoming column that has a role, so that `articles.csv` keeps one column for each."""
    return {
        name: ours
        for role, name in incoming.columns.items()
        if name in incoming.original.columns
        and (ours := old.columns.get(role))
        and ours not in incoming.original.columns
    }


def _changed_cells(incoming: Corpus, updates: pl.DataFrame) -> pl.DataFrame:
    """Give the user's columns for the updated rows, null wherever the stored cell stays."""
    places = updates.with_columns(id=pl.lit(None, pl.UInt32))
    roles = {name: role for role, name in incoming.columns.items()}
    return pl.DataFrame([column.gather(places[roles.get(column.name, "place")]) for column in incoming.original])


def _assignments(state: State, new: pl.DataFrame) -> pl.DataFrame:
    """The last layer that has a say in an article places it."""
    if new["reason"].null_count() == 0:
        return new.select("key")
    first, *later = (
        layer.in_digest_terms(apply_model(layer.model, Corpus.of(new)).assignments) for layer in state.layers
    )
    for layer, assignments in zip(state.layers[1:], later, strict=True):
        has_say = assignments["language"].is_in(layer.model.analyser.languages) & assignments["topic"].is_not_null()
        first = updated(first, has_say.arg_true(), assignments.filter(has_say))
    return unstoried(first, new["key"])
