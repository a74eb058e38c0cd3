"""New articles that fit no topic: they start one, or show that the topics should be found again."""

from dataclasses import replace

import numpy as np
import polars as pl

from khabar.analysis.documents import STRAY_SHARE
from khabar.digests.state import Layer, State, updated
from khabar.text.identify import NO_LANGUAGE
from khabar.topic_model.find import find_topics
from khabar.topic_model.options import TopicOptions
from khabar.topic_model.result import Topics
from khabar.types import Corpus

UNSURE = 0.35  # of the sureness of a usual article
FEWEST, FEWEST_SHARE = 5, 0.002  # articles for a new topic, and as a share of the digest
COMPARED = 1000
SURE_LETTERS = 300  # of one language; fewer may be a headline that was taken for another


def with_new_topics(state: State, first_new_row: int) -> State:
    options = replace(TopicOptions(**state.options), topics=None, guide=None)
    if options.clusterer_spec != "auto" or not options.is_repeatable:
        return state
    is_new = pl.col("row") >= first_new_row
    return _with_new_subjects(_with_new_languages(state, options, is_new), options, is_new)


def _with_new_languages(state: State, options: TopicOptions, is_new: pl.Expr) -> State:
    """No topic has the words of a language that the digest has not seen, so its articles get topics of their own."""
    is_new_language = ~pl.col("language").is_in([*state.analyser.languages, NO_LANGUAGE])
    foreign = _with_doubt(state).filter(is_new, "is_unsure", is_new_language)
    foreign = foreign.filter(
        pl.sum_horizontal(pl.col("title", "text").str.len_chars()).sum().over("language") >= SURE_LETTERS
    )
    if foreign.is_empty():
        return state
    found = find_topics(Corpus.of(foreign), options)
    return _with_layer(state, found, foreign, list(range(len(found.model.descriptions))), is_new)


def _with_new_subjects(state: State, options: TopicOptions, is_new: pl.Expr) -> State:
    """Find topics afresh in the new articles and some old ones. One that is mostly new misfits is kept."""
    articles, is_misfit = _with_doubt(state), is_new & pl.col("is_unsure")
    fewest = max(FEWEST, FEWEST_SHARE * len(articles))
    if articles.filter(is_misfit)["key"].n_unique() < fewest:
        return state
    compared = pl.concat([articles.filter(~is_new).bottom_k(COMPARED, by="key"), articles.filter(is_new)]).sort("row")
    found = find_topics(Corpus.of(compared), options)
    groups = compared.group_by(found.assignments["topic"]).agg(
        is_kept=(is_misfit.mean() > 0.5) & (is_new.sum() >= fewest)
    )
    kept = groups.filter("is_kept")["topic"].drop_nulls().sort().to_list()
    return _with_layer(state, found, compared, kept, is_new) if kept else state


def _with_layer(state: State, found: Topics, compared: pl.DataFrame, kept: list[int], is_new: pl.Expr) -> State:
    ids = {topic: state.next_topic + place for place, topic in enumerate(kept)}
    topic_ids = [ids.get(topic) for topic in range(len(found.model.descriptions))]
    layer = Layer.of(found, compared["row"].to_numpy(), topic_ids, max(layer.next_subtopic for layer in state.layers))
    moved = layer.in_digest_terms(found.assignments).with_columns(compared["row"]).filter(is_new).drop_nulls("topic")
    # These articles made their topic, so they fit it, even where it is the layer's only one.
    moved = moved.with_columns(pl.col("sureness").clip(_usual_sureness(state)))
    placed = updated(state.placed, moved["row"], moved)
    return replace(state, placed=placed, layers=[*state.layers, layer], next_topic=state.next_topic + len(ids))


def needs_refit(state: State) -> bool:
    """A language came later, or the digest has doubled, or a fifth of it came later and sits badly in its topic."""
    articles = _with_doubt(state)
    later = articles.filter(pl.col("row") >= state.fitted_rows)
    newcomers = set(state.analyser.languages) - set(state.layers[0].model.analyser.languages)
    if later["language"].is_in(list(newcomers)).sum() >= STRAY_SHARE * len(articles):
        return True
    return len(later) >= 4 * FEWEST and (
        2 * len(later) >= len(articles) or 5 * later["is_unsure"].sum() >= len(articles)
    )


def _usual_sureness(state: State) -> float:
    return float(np.median(state.placed["sureness"].head(state.fitted_rows).drop_nulls().to_numpy()))


def _with_doubt(state: State) -> pl.DataFrame:
    articles = state.articles.filter(pl.col("reason").is_null())
    return articles.with_columns(is_unsure=pl.col("sureness") <= UNSURE * _usual_sureness(state))
