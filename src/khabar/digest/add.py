"""More articles into a digest. No article that it had changes its id, topic or story."""

from dataclasses import dataclass, replace

import polars as pl

from khabar.corpus.table import stack
from khabar.digest.build import unstoried, with_stories
from khabar.digest.growth import needs_refit, with_new_topics
from khabar.digest.refit import refitted
from khabar.digest.repeats import Arrivals, sort_arrivals
from khabar.digest.state import State, updated
from khabar.topics.find import apply_model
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
        counts = len(arrivals.new), len(arrivals.updates), arrivals.repeats
        if len(arrivals.new) or len(arrivals.updates):
            state = _with_arrivals(state, incoming, arrivals)
            state = state if refit else with_new_topics(state, first_new_row=len(before.corpus))
    state = refitted(state) if refit else state
    if state is not before:
        state = with_stories(state, [] if incoming is None else arrivals.updates["row"].to_list())
    new_stories = state.placed["story"].drop_nulls().n_unique() - before.placed["story"].drop_nulls().n_unique()
    return state, Changes(*counts, new_stories, state.next_topic - before.next_topic, needs_refit(state))


def _with_arrivals(state: State, incoming: Corpus, arrivals: Arrivals) -> State:
    old, new, updates = state.corpus, arrivals.new, arrivals.updates
    # An update keeps its id, and the date on which the article first appeared.
    versions = updates.select("title", "text", "source", later_date="date")
    articles = updated(old.articles.with_columns(later_date=pl.col("date")), updates["row"], versions)
    articles = articles.with_columns(pl.coalesce("date", "later_date")).select(old.articles.columns)
    placed = updated(state.placed, updates["row"], updates.select("key"))

    names = _same_names(old, incoming)
    theirs = _changed_cells(old, incoming, updates).rename(names, strict=False)
    original = stack([old.original, incoming.original[new["place"]].rename(names), theirs])
    kept = len(old) + len(new)
    if len(updates):
        original = updated(original.head(kept), updates["row"], original.tail(-kept))
    corpus = Corpus(
        pl.concat([articles, new.select(articles.columns)]),
        original,
        {**incoming.columns, **old.columns},
        incoming.date_order or old.date_order,
    )
    replaced = list(zip(updates["url"], state.placed["key"].gather(updates["row"]), strict=True))
    placed = pl.concat([placed, _placements(state, new)], how="diagonal_relaxed")
    return replace(state, corpus=corpus, placed=placed, replaced=state.replaced + replaced, has_grown=True)


def _same_names(old: Corpus, incoming: Corpus) -> dict[str, str]:
    """The digest's name for each incoming column that has a role, so that `articles.csv` keeps one column for each."""
    return {
        name: ours
        for role, name in incoming.columns.items()
        if name in incoming.original.columns
        and (ours := old.columns.get(role))
        and ours not in incoming.original.columns
    }


def _changed_cells(old: Corpus, incoming: Corpus, updates: pl.DataFrame) -> pl.DataFrame:
    """The user's columns for the updated rows, null wherever the stored cell stays."""
    cells, given = incoming.original[updates["place"]], incoming.articles[updates["place"]]
    is_wanted: dict[str, bool | pl.Series] = {
        "id": False,
        "date": old.articles["date"].gather(updates["row"]).is_null(),
    }
    is_wanted |= {role: given[role] != "" for role in ("title", "text")}
    roles = {name: role for role, name in incoming.columns.items() if role in is_wanted and name in cells.columns}
    return cells.with_columns(pl.when(is_wanted[role]).then(pl.col(name)).alias(name) for name, role in roles.items())


def _placements(state: State, new: pl.DataFrame) -> pl.DataFrame:
    """The last layer that has a say in an article places it."""
    if new["reason"].null_count() == 0:
        return new.select("key")
    first, *later = (
        layer.in_digest_terms(apply_model(layer.model, Corpus.of(new)).placements) for layer in state.layers
    )
    for layer, placements in zip(state.layers[1:], later, strict=True):
        has_say = placements["language"].is_in(layer.model.analyser.languages) & placements["topic"].is_not_null()
        first = updated(first, has_say.arg_true(), placements.filter(has_say))
    return unstoried(first, new["key"])
