"""A story is filed whole under one topic and one subtopic, so that it is listed once and all counts agree."""

from dataclasses import replace

import polars as pl

from khabar.digests.state import State, with_cells


def with_stories_filed(state: State, is_settled: pl.Expr) -> State:
    """Give each article the topic and subtopic that most of its story has. The most confident article breaks a tie.

    Args:
        state: A digest whose usable articles all have stories.
        is_settled: Which articles may not move. The rest of their story joins them, however many the rest are.
    """
    articles = state.articles.select("row", "story", "topic", "subtopic", "confidence", is_settled=is_settled)
    voters = articles.drop_nulls(["story", "topic"])
    votes = voters.group_by("story", "topic", "subtopic").agg(
        pl.len(), pl.max("confidence"), settled=pl.sum("is_settled")
    )
    for_topic = [pl.sum("settled", "len").over("story", "topic"), pl.max("confidence").over("story", "topic")]
    ranked = votes.with_columns(for_topic=pl.struct(for_topic), for_subtopic=pl.struct("settled", "len", "confidence"))
    ranked = ranked.sort("for_topic", "topic", "for_subtopic", "subtopic")
    places = ranked.group_by("story").agg(pl.last("topic", "subtopic"))
    moved = articles.filter(~pl.col("is_settled")).select("row", "story").join(places, on="story")
    assignments = with_cells(state.assignments, moved["row"], moved.select("topic", "subtopic"), with_nulls=True)
    return replace(state, assignments=assignments)
