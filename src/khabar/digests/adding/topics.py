"""New topics for a digest, from the articles that fit none of those that it has."""

from dataclasses import replace

import numpy as np
import polars as pl

from khabar.analysis.documents import analyse_corpus
from khabar.digests.state import Layer, State, with_cells
from khabar.digests.tuning import TUNING
from khabar.text.identify import NO_LANGUAGE
from khabar.topic_model.find import find_topics
from khabar.topic_model.options import TopicOptions
from khabar.topic_model.renaming import told_apart
from khabar.topic_model.result import Topics
from khabar.types import Corpus


def with_new_topics(state: State, first_new_row: int) -> State:
    """Find topics for the new articles that are in a new language, or on a new subject."""
    options = replace(state.topic_options, topics=None, guide=None)
    if options.clusterer_spec != "auto" or not options.is_repeatable:
        return state
    is_new = pl.col("row") >= first_new_row
    return _with_new_subjects(_with_new_languages(state, options, is_new), options, is_new)


def _with_new_languages(state: State, options: TopicOptions, is_new: pl.Expr) -> State:
    """Give topics of their own to articles in a language that the digest has not seen, as no topic has their words."""
    is_new_language = ~pl.col("language").is_in([*state.analyser.languages, NO_LANGUAGE])
    letters = pl.sum_horizontal(pl.col("title", "text").str.len_chars()).sum().over("language")
    foreign = state.usable.filter(is_new, is_misfit(state), is_new_language).filter(letters >= TUNING.language_letters)
    if foreign.is_empty():
        return state
    topics = _find_topics(state, foreign, options)
    return _with_layer(state, topics, foreign, list(range(len(topics.model.descriptions))), is_new)


def _with_new_subjects(state: State, options: TopicOptions, is_new: pl.Expr) -> State:
    """Find topics afresh in the new articles and some old ones, and keep each that is mostly new misfits."""
    articles = state.usable
    is_new_misfit = is_new & is_misfit(state)
    fewest = max(TUNING.topic_articles, TUNING.topic_share * len(articles))
    if articles.filter(is_new_misfit)["key"].n_unique() < fewest:
        return state
    old = articles.filter(~is_new).bottom_k(TUNING.contrast_articles, by="key")
    compared = pl.concat([old, articles.filter(is_new)]).sort("row")
    topics = _find_topics(state, compared, options)
    is_kept = (is_new_misfit.mean() > 0.5) & (is_new.sum() >= fewest)
    verdicts = compared.group_by(topics.assignments["topic"]).agg(is_kept=is_kept)
    numbers = verdicts.filter("is_kept")["topic"].drop_nulls().sort().to_list()
    kept = [number for number in numbers if not topics.model.descriptions[number].is_leftovers]
    return _with_layer(state, topics, compared, kept, is_new) if kept else state


def _with_layer(state: State, topics: Topics, articles: pl.DataFrame, kept: list[int], is_new: pl.Expr) -> State:
    """Add the `kept` topics to the digest, and move the new articles into them."""
    taken = {state.edit(topic).name or name for topic, name in state.topic_names.items()}
    descriptions = [told_apart(description, taken) for description in topics.model.descriptions]
    topics = replace(topics, model=replace(topics.model, descriptions=descriptions))
    layer = new_layer(state, topics, articles, new_ids(state, kept))
    moved = layer.in_digest_terms(topics.assignments).with_columns(articles["row"]).filter(is_new).drop_nulls("topic")
    # These articles made their topic, so they fit it, even where it is the layer's only one.
    moved = moved.with_columns(pl.col("confidence").clip(_usual_confidence(state)))
    assignments = with_cells(state.assignments, moved["row"], moved)
    layers = [*state.layers, layer]
    return replace(state, assignments=assignments, layers=layers, next_topic=state.next_topic + len(kept))


def _find_topics(state: State, articles: pl.DataFrame, options: TopicOptions) -> Topics:
    articles = state.analysis.with_texts(articles)
    documents = analyse_corpus(articles, state.documents(articles).tokens)
    return find_topics(Corpus.of(articles), options, documents=documents)


def new_layer(state: State, topics: Topics, articles: pl.DataFrame, ids: dict[int, int]) -> Layer:
    topic_ids = [ids.get(number) for number in range(len(topics.model.descriptions))]
    return Layer.of(topics, articles["row"].to_numpy(), topic_ids, state.next_subtopic)


def new_ids(state: State, numbers: list[int]) -> dict[int, int]:
    return {number: topic for topic, number in enumerate(numbers, state.next_topic)}


def _usual_confidence(state: State) -> float:
    return float(np.median(state.assignments["confidence"].head(state.fitted_rows).drop_nulls().to_numpy()))


def is_misfit(state: State) -> pl.Expr:
    return pl.col("confidence") <= TUNING.misfit_confidence * _usual_confidence(state)
