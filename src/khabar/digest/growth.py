"""New articles that fit no topic: they start one, or show that the topics should be found again."""

from dataclasses import replace

import numpy as np
import polars as pl

from khabar.digest.state import Layer, State, corpus_of
from khabar.topics.find import find_topics
from khabar.topics.options import TopicOptions

UNSURE = 0.35  # of the sureness of a usual article
FEWEST, FEWEST_SHARE = 5, 0.002  # articles for a new topic, and as a share of the digest
COMPARED = 1000


def with_new_topics(state: State, first_new_row: int) -> State:
    """Find topics afresh in the new articles and some old ones. One that is mostly new misfits is kept."""
    articles = _with_doubt(state)
    options = replace(TopicOptions(**state.options), topics=None, guide=None)
    is_new = pl.col("row") >= first_new_row
    fewest = max(FEWEST, FEWEST_SHARE * len(articles))
    misfits = articles.filter(is_new, "is_unsure")["key"].n_unique()
    if misfits < fewest or options.clusterer_spec != "auto" or not options.is_repeatable:
        return state
    compared = pl.concat([articles.filter(~is_new).bottom_k(COMPARED, by="key"), articles.filter(is_new)]).sort("row")
    found = find_topics(corpus_of(compared), options)
    is_misfit = is_new & pl.col("is_unsure")
    groups = compared.group_by(found.placements["topic"]).agg(
        is_kept=(is_misfit.mean() > 0.5) & (is_new.sum() >= fewest)
    )
    ids = {topic: state.next_topic + place for place, topic in enumerate(groups.filter("is_kept")["topic"].sort())}
    if not ids:
        return state
    topic_ids = [ids.get(topic) for topic in range(len(found.model.descriptions))]
    layer = Layer.of(found, compared["row"].to_numpy(), topic_ids, max(layer.next_subtopic for layer in state.layers))
    moved = layer.in_digest_terms(found.placements).with_columns(compared["row"]).filter(is_new).drop_nulls("topic")
    placed = state.placed.with_row_index("row").update(moved, on="row").drop("row")
    return replace(state, placed=placed, layers=[*state.layers, layer], next_topic=state.next_topic + len(ids))


def needs_refit(state: State) -> bool:
    """The digest has doubled, or a fifth of it came later and sits badly in its topic."""
    articles = _with_doubt(state)
    later = articles.filter(pl.col("row") >= state.fitted_rows)
    return len(later) >= 4 * FEWEST and (
        2 * len(later) >= len(articles) or 5 * later["is_unsure"].sum() >= len(articles)
    )


def _with_doubt(state: State) -> pl.DataFrame:
    articles = state.articles.filter(pl.col("reason").is_null())
    usual = np.median(articles.filter(pl.col("row") < state.fitted_rows)["sureness"].to_numpy())
    return articles.with_columns(is_unsure=pl.col("sureness") <= UNSURE * usual)
