"""Which articles of one language report the same event.

Groups grow by merging, the surest merges first (after Monath et al., 2021). Two groups merge only if a logistic model
finds it likelier than not that they are one event, so an article that is merely like others stays alone.
"""

from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np

from khabar.story_model.graph import best_partners, connected, distinct_pairs
from khabar.story_model.groups import Features, Groups, Reports
from khabar.story_model.tuning import TUNING
from khabar.types import Flags, Floats, Ints

AnyGroups = TypeVar("AnyGroups", bound=Groups)
Scorer = Callable[[AnyGroups, Ints], Floats]  # the log odds for each pair of groups


def event_odds(reports: Reports, pairs: Ints, weights: Mapping[str, float]) -> Floats:
    """Give the log odds that the two groups of each pair report one event."""
    return less_conflicts(log_odds(reports.compare(pairs), weights), reports, pairs, weights)


def less_conflicts(odds: Floats, groups: Groups, pairs: Ints, weights: Mapping[str, float]) -> Floats:
    """Lower the log odds of each pair by its conflicts. Those below zero are left alone, since they merge nothing."""
    is_hopeful = odds >= 0
    odds[is_hopeful] += _weighed(groups.conflicts(pairs[:, is_hopeful]), weights)
    return odds


def log_odds(features: Features, weights: Mapping[str, float]) -> Floats:
    """Weigh those features that are given. A pair that time rules out gets minus infinity."""
    is_same_day = (features["dated"] == 1) & (features["days_apart"] <= TUNING.same_day)
    is_ruled_out = (features["days_apart"] > TUNING.event_days) | (_are_routine(features) & ~is_same_day)
    return np.where(is_ruled_out, -np.inf, _weighed(features, weights))


def _weighed(features: Features, weights: Mapping[str, float]) -> Floats:
    return np.sum([weights[name] * values for name, values in features.items() if name in weights], axis=0)


def _are_routine(features: Features) -> Flags:
    """Flag the pairs that are alike because they are written to one template, as daily price reports are."""
    similarity = features["similarity"]
    # Today's report is as like yesterday's as it is like last month's.
    recurs = features["recurrence"] > np.maximum(TUNING.template_similarity, similarity - 0.1)
    # Or the two are full of figures, and share their wording but not their figures.
    is_numeric = (features["figure_share"] > TUNING.figure_share) & (similarity > TUNING.crowded_similarity)
    return recurs | (is_numeric & (features["shared_numbers"] < TUNING.shared_figures * similarity))


def agglomerate(
    groups: AnyGroups,
    pairs: Ints,
    score: Scorer[AnyGroups],
    is_settled: Flags,
    margin: float = TUNING.margin,
    fading_days: float = TUNING.fading_days,
) -> Ints:
    """Merge groups until no pair has log odds above zero.

    Args:
        groups: The groups to start from.
        pairs: The pairs of them to consider at first.
        score: Gives the log odds that the two groups of each pair belong together.
        is_settled: Flags the groups that have been published. Others may join one, but two of them never merge.
        margin: How far above a level a group's best pair must be, if it is not also its partner's best.
        fading_days: How far in time a group's neighbours are looked for.

    Returns:
        A label from 0 for each of `groups`.
    """
    labels: Ints = np.arange(len(groups))
    searched = len(groups)
    odds = _open_odds(groups, pairs, score, is_settled)
    for level in TUNING.levels:
        for _ in range(TUNING.rounds):
            partners, best = best_partners(len(groups), pairs, odds)
            is_mutual = partners[partners] == np.arange(len(groups))
            movers = np.flatnonzero((best >= np.where(is_mutual, level, level + margin)) & ~is_settled)
            if not len(movers):
                break
            merged = connected(len(groups), np.stack([movers, partners[movers]]))
            groups = groups.merged(merged)
            labels = merged[labels]
            is_settled = np.bincount(merged, is_settled) > 0
            if len(groups) < searched / 2:
                searched = len(groups)
                pairs = groups.neighbours(fading_days, sides=np.where(is_settled, -1, np.arange(searched))).pairs
                odds = _open_odds(groups, pairs, score, is_settled)
            else:
                pairs, kept = distinct_pairs(merged[pairs])
                odds = odds[kept]
                is_stale = (np.bincount(merged) > 1)[pairs].any(axis=0)
                odds[is_stale] = _open_odds(groups, pairs[:, is_stale], score, is_settled)
    return labels


def _open_odds(groups: AnyGroups, pairs: Ints, score: Scorer[AnyGroups], is_settled: Flags) -> Floats:
    """Score the pairs that may merge. Those of two settled groups, as most are in an `add`, get minus infinity."""
    is_open = ~is_settled[pairs].all(axis=0)
    scores = score(groups, pairs[:, is_open])
    odds = np.full(pairs.shape[1], -np.inf, scores.dtype)
    odds[is_open] = scores
    return odds
