"""Finding a digest's topics again: when that is due, and which ids, names and edits go on."""

from dataclasses import replace

import polars as pl

from khabar.analysis.documents import STRAY_SHARE, analyse_corpus
from khabar.digests.adding.topics import is_misfit, new_ids, new_layer
from khabar.digests.state import State, with_cells
from khabar.digests.tuning import TUNING
from khabar.errors import InputError
from khabar.specs import OBJECT, Spec
from khabar.topic_model.find import find_topics
from khabar.topic_model.options import TopicOptions
from khabar.topic_model.renaming import told_apart, with_name_of
from khabar.topic_model.result import Topics
from khabar.types import Corpus


def reason_to_renew(state: State) -> str | None:
    """Say why the topics are out of date, if they are.

    Each reason takes a fixed share of the digest to come about again, so renewals grow rarer as they grow dearer.
    """
    total = len(state.usable)
    later = state.usable.filter(pl.col("row") >= state.fitted_rows)
    if len(later) < TUNING.refit_articles:
        return None
    later_languages = set(state.analyser.languages) - set(state.layers[0].model.analyser.languages)
    if later.filter(~_is_in(state.hidden))["language"].is_in(list(later_languages)).sum() >= STRAY_SHARE * total:
        return "a new language has arrived"
    if len(later) >= TUNING.refit_growth * total:
        return "the digest has doubled"
    if len(later.filter(is_misfit(state))) >= TUNING.refit_misfits * total:
        return "a fifth of the digest fits them badly"
    return None


def can_renew(state: State) -> bool:
    """Say whether topics may be found again unasked: they are of khabar's own method, and not all are edited."""
    options = state.topic_options
    is_own_method = options.clusterer_spec == "auto" and options.is_repeatable and not state.has_given_topics
    return is_own_method and len(state.usable.filter(~_is_in(state.edited))) >= TUNING.refit_articles


def refitted(state: State, spared: list[int]) -> State:
    """Find the topics again, and keep the ids, names and edits that readers know.

    The `spared` topics stay just as they are, and so does an edited one that matches no new topic. So no edit is lost.
    """
    shown = state.usable.filter(~_is_in(state.hidden))
    rows = shown.select(pl.arg_where(~_is_in(spared))).to_series()
    if rows.is_empty():
        return state
    articles = state.analysis.with_texts(shown[rows])
    is_large = state.analysis.shelf is not None  # then each chunk's analysis is made and dropped in turn
    documents = None if is_large else analyse_corpus(shown, state.documents(shown).tokens).take(rows)
    options = _refit_options(state, spared, articles["key"].n_unique())
    topics = find_topics(Corpus.of(articles), options, documents=documents)

    # An article that was only put in the nearest topic says nothing of what that topic is.
    is_stray = is_misfit(state) & (pl.col("row") >= state.fitted_rows)
    old_topics = articles.select(pl.when(~is_stray).then("topic")).to_series()
    old_ids = _matching_ids(old_topics, topics.assignments["topic"])
    added_ids = new_ids(state, [number for number in range(len(topics.model.descriptions)) if number not in old_ids])
    retained = set(state.edited) - set(old_ids.values())
    layer = new_layer(
        state, _with_known_names(state, topics, articles, old_ids, retained), articles, old_ids | added_ids
    )
    retained_layers = [
        replace(old, topic_ids=[topic if topic in retained else None for topic in old.topic_ids])
        for old in state.layers
        if retained.intersection(old.topic_ids)
    ]
    moved = layer.in_digest_terms(topics.assignments).with_columns(articles["row"])
    moved = moved.filter(articles.select(~_is_in(list(retained))).to_series())
    return replace(
        state,
        assignments=with_cells(state.assignments, moved["row"], moved, with_nulls=True),
        layers=[layer, *retained_layers],
        next_topic=state.next_topic + len(added_ids),
        fitted_rows=len(state.corpus),
        has_given_topics=False,
    )


def _is_in(topics: list[int]) -> pl.Expr:
    return pl.col("topic").is_in(topics).fill_null(False)


def _matching_ids(old_ids: pl.Series, new_numbers: pl.Series) -> dict[int, int]:
    """Map each new topic to an old id, where each of the two holds most of the other's articles."""
    shared = pl.DataFrame({"old": old_ids, "new": new_numbers}).drop_nulls().group_by("old", "new").len()
    is_most = [pl.col("len") > TUNING.same_topic * pl.sum("len").over(side) for side in ("old", "new")]
    return dict(shared.filter(*is_most).select("new", "old").rows())


def _with_known_names(
    state: State, topics: Topics, articles: pl.DataFrame, old_ids: dict[int, int], retained: set[int]
) -> Topics:
    """Let a topic that goes on keep its name, unless it has outgrown one of khabar's. Give no name twice."""
    old = state.topic_descriptions
    descriptions = list(topics.model.descriptions)
    for number, topic in old_ids.items():
        new = descriptions[number]
        members = articles.filter(topics.assignments["topic"] == number)
        named_from = members.filter(pl.col("row") < state.fitted_rows, topic=topic)
        is_same = len(named_from) >= TUNING.same_name * len(members) and old[topic].is_leftovers == new.is_leftovers
        if topic in state.edited or (not new.is_written and (is_same or old[topic].is_written)):
            descriptions[number] = with_name_of(old[topic], new)
    taken = {state.edit(topic).name or old[topic].name for topic in retained}
    for number in sorted(range(len(descriptions)), key=lambda number: number not in old_ids):
        if old_ids.get(number) not in state.edited:
            descriptions[number] = told_apart(descriptions[number], taken)
        taken.add(descriptions[number].name)
    return replace(topics, model=replace(topics.model, descriptions=descriptions))


def _refit_options(state: State, spared: list[int], text_count: int) -> TopicOptions:
    """Repeat the digest's options, less the spared topics in its guide and in its count."""
    options = state.topic_options
    if OBJECT in (Spec.parse(options.embedder).name, Spec.parse(options.clusterer).name):
        raise InputError("A digest does not keep your own vectors, embedder or clusterer: make it anew with them.")
    if not options.is_repeatable:
        raise InputError(
            f"A refit does not call {options.embedder_spec} unasked: digest articles.csv anew with that --embedder."
        )
    spared_names = {state.topic_names[topic] for topic in spared}
    guide = {name: seeds for name, seeds in (state.options["guide"] or {}).items() if name not in spared_names}
    count = options.topics and min(max(options.topics - len(spared), len(guide), 1), text_count)
    return replace(options, topics=count, guide=guide or None)
