"""Topics found again on all of a digest's articles, keeping the ids, names and edits that readers know."""

from dataclasses import replace

import polars as pl

from khabar.digests.state import Layer, State, updated
from khabar.errors import InputError
from khabar.topic_model.find import find_topics
from khabar.topic_model.options import TopicOptions
from khabar.types import Corpus

SAME_TOPIC = 0.5  # of the articles that were there before, both topics must share more than this


def refitted(state: State) -> State:
    """A hidden topic stays just as it is, and so does an edited one that matches no new topic: no edit is lost."""
    articles = state.articles.filter(pl.col("reason").is_null(), ~pl.col("topic").is_in(state.hidden).fill_null(False))
    if articles.is_empty():
        return state
    options = TopicOptions(**state.options)
    if not options.is_repeatable:
        raise InputError(
            f"A refit does not call {options.embedder_spec} unasked: digest articles.csv anew with that --embedder."
        )
    found = find_topics(Corpus.of(articles), _without_hidden(options, state, articles["key"].n_unique()))
    old_ids = _matches(articles.select(old="topic", new=found.assignments["topic"]).drop_nulls())
    unmatched = [topic for topic in range(len(found.model.descriptions)) if topic not in old_ids]
    ids = old_ids | {topic: state.next_topic + place for place, topic in enumerate(unmatched)}

    names = {
        topic: description.name
        for layer in state.layers
        for topic, description in zip(layer.topic_ids, layer.model.descriptions, strict=True)
    }
    descriptions = [
        replace(own, name=names.get(ids[topic], own.name)) for topic, own in enumerate(found.model.descriptions)
    ]
    found = replace(found, model=replace(found.model, descriptions=descriptions))
    first_subtopic = max(layer.next_subtopic for layer in state.layers)
    layer = Layer.of(found, articles["row"].to_numpy(), [ids[topic] for topic in sorted(ids)], first_subtopic)

    edited = set(state.edits) | {edit.merge_into for edit in state.edits.values() if edit.merge_into is not None}
    retained = edited - set(old_ids.values())
    earlier = [
        replace(old, topic_ids=[topic if topic in retained else None for topic in old.topic_ids])
        for old in state.layers
    ]
    moved = layer.in_digest_terms(found.assignments).with_columns(articles["row"])
    moved = moved.filter(~articles["topic"].is_in(list(retained)).fill_null(False))
    return replace(
        state,
        placed=updated(state.placed, moved["row"], moved, include_nulls=True),
        layers=[layer, *(old for old in earlier if retained.intersection(old.topic_ids))],
        next_topic=state.next_topic + len(unmatched),
        fitted_rows=len(state.corpus),
    )


def _without_hidden(options: TopicOptions, state: State, articles: int) -> TopicOptions:
    hidden = {
        description.name
        for layer in state.layers
        for topic, description in zip(layer.topic_ids, layer.model.descriptions, strict=True)
        if topic in state.hidden
    }
    guide = (
        {name: seeds for name, seeds in state.options["guide"].items() if name not in hidden} if options.guide else {}
    )
    count = options.topics and min(max(options.topics - len(state.hidden), len(guide), 1), articles)
    return replace(options, topics=count, guide=guide or None)


def _matches(pairs: pl.DataFrame) -> dict[int, int]:
    """New topic to old id, where each holds most of the other. Such pairs cannot compete."""
    shared = pairs.group_by("old", "new").len()
    is_most = [pl.col("len") > SAME_TOPIC * pl.col("len").sum().over(side) for side in ("old", "new")]
    return dict(shared.filter(*is_most).select("new", "old").rows())
