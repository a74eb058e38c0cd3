"""How a digest's topics change. Articles that fit none start a new one, and a refit finds them all again."""

from dataclasses import replace

import numpy as np
import polars as pl

from khabar.analysis.documents import STRAY_SHARE, analyse_corpus
from khabar.digests.state import Layer, State, with_cells
from khabar.digests.tuning import TUNING
from khabar.errors import InputError
from khabar.text.identify import NO_LANGUAGE
from khabar.topic_model.find import find_topics
from khabar.topic_model.options import TopicOptions
from khabar.topic_model.result import Topics
from khabar.types import Corpus


def with_new_topics(state: State, first_new_row: int) -> State:
    """Find topics for the new articles that are in a new language, or on a new subject."""
    options = replace(TopicOptions(**state.options), topics=None, guide=None)
    if options.clusterer_spec != "auto" or not options.is_repeatable:
        return state
    is_new = pl.col("row") >= first_new_row
    return _with_new_subjects(_with_new_languages(state, options, is_new), options, is_new)


def needs_refit(state: State) -> bool:
    """Say whether a language came later, or the digest has doubled, or many later articles fit no topic."""
    total = len(state.usable)
    later = state.usable.filter(pl.col("row") >= state.fitted_rows)
    later_languages = set(state.analyser.languages) - set(state.layers[0].model.analyser.languages)
    has_new_language = later["language"].is_in(list(later_languages)).sum() >= STRAY_SHARE * total
    has_doubled = len(later) >= TUNING.refit_growth * total
    has_many_misfits = len(later.filter(_is_misfit(state))) >= TUNING.refit_misfits * total
    return has_new_language or (len(later) >= TUNING.refit_articles and (has_doubled or has_many_misfits))


def refitted(state: State) -> State:
    """Find the topics again on all the articles, and keep the ids, names and edits that readers know.

    A hidden topic stays just as it is, and so does an edited one that matches no new topic. So no edit is lost.
    """
    articles = state.usable.filter(~pl.col("topic").is_in(state.hidden).fill_null(False))
    if articles.is_empty():
        return state
    topics = _find_topics(state, articles, _refit_options(state, articles["key"].n_unique()))
    old_ids = _matching_ids(articles["topic"], topics.assignments["topic"])
    numbers = range(len(topics.model.descriptions))
    new_ids = _new_ids(state, [number for number in numbers if number not in old_ids])
    descriptions = list(topics.model.descriptions)
    for number, topic in old_ids.items():
        descriptions[number] = replace(descriptions[number], name=state.topic_names[topic])
    topics = replace(topics, model=replace(topics.model, descriptions=descriptions))
    layer = _layer(state, topics, articles, old_ids | new_ids)

    edited = set(state.edits) | {edit.merge_into for edit in state.edits.values() if edit.merge_into is not None}
    retained = edited - set(old_ids.values())
    retained_layers = [
        replace(old, topic_ids=[topic if topic in retained else None for topic in old.topic_ids])
        for old in state.layers
        if retained.intersection(old.topic_ids)
    ]
    moved = layer.in_digest_terms(topics.assignments).with_columns(articles["row"])
    moved = moved.filter(~articles["topic"].is_in(list(retained)).fill_null(False))
    return replace(
        state,
        assignments=with_cells(state.assignments, moved["row"], moved, with_nulls=True),
        layers=[layer, *retained_layers],
        next_topic=state.next_topic + len(new_ids),
        fitted_rows=len(state.corpus),
    )


def _with_new_languages(state: State, options: TopicOptions, is_new: pl.Expr) -> State:
    """Give topics of their own to articles in a language that the digest has not seen, as no topic has their words."""
    is_new_language = ~pl.col("language").is_in([*state.analyser.languages, NO_LANGUAGE])
    letters = pl.sum_horizontal(pl.col("title", "text").str.len_chars()).sum().over("language")
    foreign = state.usable.filter(is_new, _is_misfit(state), is_new_language).filter(letters >= TUNING.language_letters)
    if foreign.is_empty():
        return state
    topics = _find_topics(state, foreign, options)
    return _with_layer(state, topics, foreign, list(range(len(topics.model.descriptions))), is_new)


def _with_new_subjects(state: State, options: TopicOptions, is_new: pl.Expr) -> State:
    """Find topics afresh in the new articles and some old ones, and keep each that is mostly new misfits."""
    articles = state.usable
    is_new_misfit = is_new & _is_misfit(state)
    fewest = max(TUNING.topic_articles, TUNING.topic_share * len(articles))
    if articles.filter(is_new_misfit)["key"].n_unique() < fewest:
        return state
    old = articles.filter(~is_new).bottom_k(TUNING.contrast_articles, by="key")
    compared = pl.concat([old, articles.filter(is_new)]).sort("row")
    topics = _find_topics(state, compared, options)
    is_kept = (is_new_misfit.mean() > 0.5) & (is_new.sum() >= fewest)
    verdicts = compared.group_by(topics.assignments["topic"]).agg(is_kept=is_kept)
    kept = verdicts.filter("is_kept")["topic"].drop_nulls().sort().to_list()
    return _with_layer(state, topics, compared, kept, is_new) if kept else state


def _with_layer(state: State, topics: Topics, articles: pl.DataFrame, kept: list[int], is_new: pl.Expr) -> State:
    """Add the `kept` topics to the digest, and move the new articles into them."""
    layer = _layer(state, topics, articles, _new_ids(state, kept))
    moved = layer.in_digest_terms(topics.assignments).with_columns(articles["row"]).filter(is_new).drop_nulls("topic")
    # These articles made their topic, so they fit it, even where it is the layer's only one.
    moved = moved.with_columns(pl.col("confidence").clip(_usual_confidence(state)))
    assignments = with_cells(state.assignments, moved["row"], moved)
    layers = [*state.layers, layer]
    return replace(state, assignments=assignments, layers=layers, next_topic=state.next_topic + len(kept))


def _find_topics(state: State, articles: pl.DataFrame, options: TopicOptions) -> Topics:
    documents = analyse_corpus(articles, state.documents(articles).tokens)
    return find_topics(Corpus.of(articles), options, documents=documents)


def _layer(state: State, topics: Topics, articles: pl.DataFrame, ids: dict[int, int]) -> Layer:
    topic_ids = [ids.get(number) for number in range(len(topics.model.descriptions))]
    return Layer.of(topics, articles["row"].to_numpy(), topic_ids, state.next_subtopic)


def _new_ids(state: State, numbers: list[int]) -> dict[int, int]:
    return {number: topic for topic, number in enumerate(numbers, state.next_topic)}


def _matching_ids(old_ids: pl.Series, new_numbers: pl.Series) -> dict[int, int]:
    """Map each new topic to an old id, where each of the two holds most of the other's articles."""
    shared = pl.DataFrame({"old": old_ids, "new": new_numbers}).drop_nulls().group_by("old", "new").len()
    is_most = [pl.col("len") > TUNING.same_topic * pl.sum("len").over(side) for side in ("old", "new")]
    return dict(shared.filter(*is_most).select("new", "old").rows())


def _refit_options(state: State, text_count: int) -> TopicOptions:
    """Repeat the digest's options, less the hidden topics in its guide and in its count."""
    options = TopicOptions(**state.options)
    if not options.is_repeatable:
        raise InputError(
            f"A refit does not call {options.embedder_spec} unasked: digest articles.csv anew with that --embedder."
        )
    hidden_names = {state.topic_names[topic] for topic in state.hidden}
    guide = {name: seeds for name, seeds in (state.options["guide"] or {}).items() if name not in hidden_names}
    count = options.topics and min(max(options.topics - len(state.hidden), len(guide), 1), text_count)
    return replace(options, topics=count, guide=guide or None)


def _usual_confidence(state: State) -> float:
    return float(np.median(state.assignments["confidence"].head(state.fitted_rows).drop_nulls().to_numpy()))


def _is_misfit(state: State) -> pl.Expr:
    return pl.col("confidence") <= TUNING.misfit_confidence * _usual_confidence(state)
