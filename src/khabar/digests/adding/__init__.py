"""More articles into a digest. No article that it had changes its id, section or story.

`arrivals` sorts the incoming rows into repeats, revisions and new articles, by the rules in `identity`. The new ones
get a topic here, and `topics` finds new topics for those that fit none. Once the news has moved on, `renewal` finds
the topics again.
"""

from dataclasses import dataclass, replace

import polars as pl

from khabar.corpus.sample import text_keys
from khabar.corpus.table import stack
from khabar.corpus.urls import canonical_urls
from khabar.digests.adding.arrivals import REVISED_FIELDS, Arrivals, sort_arrivals
from khabar.digests.adding.renewal import can_renew, reason_to_renew, refitted
from khabar.digests.adding.topics import with_new_topics
from khabar.digests.build import with_sections, with_stories, without_stories
from khabar.digests.corrections.placing import next_story
from khabar.digests.filing import with_stories_filed
from khabar.digests.state import State, with_cells
from khabar.story_model.table import scores_favouring
from khabar.text.language_model import language_model
from khabar.topic_model.closeness import IS_OUTLIER
from khabar.topic_model.find import apply_model
from khabar.types import Corpus


@dataclass(frozen=True)
class Changes:
    """What one call of `Digest.add` did.

    Attributes:
        added: How many articles are new to the digest.
        updated: How many of its articles took a revised text, title, date, source or URL.
        repeats: How many incoming rows were skipped, since the digest has them already.
        new_stories: How many stories began.
        new_topics: How many topics were found that the digest did not have.
        needs_refit: Whether so much is new that the topics should be found again, with `add(refit=True)`.
        renewed: Whether this call found the topics that nobody edited again, unasked.
        reason: Why it renewed them, or why they have just come to need a refit. Otherwise it is None.
    """

    added: int
    updated: int
    repeats: int
    new_stories: int
    new_topics: int
    needs_refit: bool
    renewed: bool
    reason: str | None


def add_articles(before: State, incoming: Corpus | None, refit: bool, keep_topics: bool) -> tuple[State, Changes]:
    """Take in the incoming articles, if any, and find the topics again if that is asked for or due.

    Returns:
        The new state, which is `before` itself if nothing changed, and what was done.
    """
    state = before
    counts = (0, 0, 0)
    revised_rows = []
    if incoming is not None:
        language_model()  # it unpacks while the arrivals are sorted
        arrivals = sort_arrivals(state, incoming)
        counts = (len(arrivals.new), arrivals.updated, arrivals.repeats)
        revised_rows = arrivals.updates["row"].to_list()
        if len(arrivals.versions):
            state = replace(state, versions=pl.concat([state.versions, arrivals.versions]))
        if len(arrivals.new) or revised_rows:
            state = _with_corpus(state, _grown_corpus(state.corpus, incoming, arrivals), arrivals.updates["row"])
    reason = None
    is_renewed = False
    if not refit and len(state.corpus) > len(before.corpus):
        may_renew = not keep_topics and can_renew(state)
        if not (may_renew and reason_to_renew(state)):
            state = with_new_topics(state, first_new_row=len(before.corpus))
        reason = reason_to_renew(state)
        is_renewed = may_renew and reason is not None
    is_settled = pl.col("row") < len(before.corpus)
    if refit or is_renewed:
        state = refitted(state, spared=state.edited if is_renewed else state.hidden)
        is_settled &= ~pl.col("topic").is_in(state.layers[0].topic_ids).fill_null(True)  # the refit left these alone
    elif reason and reason_to_renew(before):  # it has been given already
        reason = None
    if state.analyser.languages[0] != before.analyser.languages[0]:
        state = _with_new_main_language(state, before.analyser.languages)
        revised_rows += state.usable.filter(pl.col("language").n_unique().over("story") > 1)["row"].to_list()
    if state is not before:
        state = with_sections(state, pl.col("story").is_null())
        state = with_stories_filed(with_stories(state, revised_rows), is_settled)
    new_stories = next_story(state) - next_story(before)
    new_topics = len(state.topic_names.keys() - before.topic_names.keys())
    return state, Changes(*counts, new_stories, new_topics, reason_to_renew(state) is not None, is_renewed, reason)


def _with_new_main_language(state: State, old_languages: list[str]) -> State:
    """Let the headlines favour the language that has become the commonest."""
    scores = scores_favouring(state.analyser.languages[0], old_languages)
    return replace(state, assignments=state.assignments.with_columns(scores))


def _grown_corpus(old: Corpus, incoming: Corpus, arrivals: Arrivals) -> Corpus:
    """Append the new articles and write the revised cells, in khabar's columns and in the user's."""
    updates = arrivals.updates
    revised = pl.DataFrame([incoming.articles[role].gather(updates[role]) for role in REVISED_FIELDS])
    articles = pl.concat([old.articles, arrivals.new.select(old.articles.columns)])
    articles = with_cells(articles, updates["row"], revised)

    # The revised cells are stacked with the rest, so that each column gets one type.
    names = _stored_names(old, incoming)
    new_rows = incoming.original[arrivals.new["input_row"]].rename(names)
    original = stack([old.original, new_rows, _revised_cells(incoming, updates).rename(names)])
    if len(updates):
        original = with_cells(original.head(len(articles)), updates["row"], original.slice(len(articles)))
    return Corpus(articles, original, {**incoming.columns, **old.columns}, incoming.date_order or old.date_order)


def _stored_names(old: Corpus, incoming: Corpus) -> dict[str, str]:
    """Map each incoming column that has a role to the digest's name, so that `articles.csv` has one column for it."""
    present = incoming.original.columns
    names = {name: old.columns.get(role) for role, name in incoming.columns.items() if name in present}
    return {name: stored for name, stored in names.items() if stored and stored not in present}


def _revised_cells(incoming: Corpus, updates: pl.DataFrame) -> pl.DataFrame:
    """Give the user's columns for the updated rows, null wherever the stored cell stays."""
    sources = updates.with_columns(id=pl.lit(None, pl.UInt32))
    roles = {name: role for role, name in incoming.columns.items()}
    return pl.DataFrame([column.gather(sources[roles.get(column.name, "input_row")]) for column in incoming.original])


def _with_corpus(state: State, corpus: Corpus, revised_rows: pl.Series) -> State:
    """Assign the articles by which the corpus has grown, and renew the keys and pages of the revised ones."""
    new = corpus.articles.with_row_index("row").slice(len(state.corpus))
    new_assignments = _assign(state, new.with_columns(text_keys(new)))
    parts = [state.assignments, new_assignments.with_columns(canonical_urls(new["url"]))]
    revised = state.analysis.with_texts(corpus.articles.with_row_index("row")[revised_rows])
    labels = pl.DataFrame([text_keys(revised), canonical_urls(revised["url"])])
    assignments = with_cells(pl.concat(parts, how="diagonal_relaxed"), revised_rows, labels)
    return replace(state, corpus=corpus, assignments=assignments, has_grown=True)


def _assign(state: State, new: pl.DataFrame) -> pl.DataFrame:
    """Give each article the topic of the last layer that knows its language and has a topic for it.

    That layer passes over an article that is an outlier to it and fits better already, unless the topic is hidden.
    """
    if new["reason"].null_count() == 0:
        return new.select("key")
    documents = state.documents(new)
    assignments = pl.DataFrame()
    for layer in state.layers:
        proposed = layer.in_digest_terms(apply_model(layer.model, Corpus.of(new), documents=documents).assignments)
        if assignments.is_empty():
            assignments = proposed
        has_say = proposed["language"].is_in(layer.model.analyser.languages) & proposed["topic"].is_not_null()
        is_stray = IS_OUTLIER & (pl.col("fit") < assignments["fit"]) & ~pl.col("topic").is_in(state.hidden)
        has_say &= ~proposed.select(is_stray.fill_null(False)).to_series()
        assignments = with_cells(assignments, has_say.arg_true(), proposed.filter(has_say))
    return without_stories(assignments, new["key"])
