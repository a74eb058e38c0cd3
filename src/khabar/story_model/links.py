"""What is alike but apart in time: a report with a stray date, or the next event in a long affair."""

import numpy as np

from khabar.story_model.evidence import Points
from khabar.story_model.graph import best_partners, neighbour_pairs
from khabar.story_model.grouping import joined
from khabar.types import Flags, Ints

# A lone report far from a story's dates must be this alike to it, as a share of how alike the story's own reports
# are. Within days it may well be the next match or hearing; further off it is more often misdated or late.
SAME_WEEK, LATER = 0.9, 0.6
LINK_SHARE = 0.75  # of the likeness that makes one story


def across_time(points: Points, least: float, labels: Ints, is_settled: Flags) -> tuple[Ints, Ints]:
    """Labels with strays joined to their stories, and for each point one in the story that it follows, or -1."""
    groups = points.means(labels)
    if len(np.unique(groups.days[~np.isnan(groups.days)])) < 2:
        return labels, np.full(len(labels), -1)
    pairs, likeness = neighbour_pairs(groups, LINK_SHARE * least, timed=False)
    each, sizes = np.arange(len(groups)), np.bincount(labels)
    own = np.bincount(labels, points.self_likeness()) / sizes
    inside = (groups.self_likeness() * sizes - own) / np.maximum(sizes - 1, 1)
    is_free = (sizes == 1) & (np.bincount(labels, is_settled) == 0)

    lone, story = np.where(is_free[pairs[0]], pairs, pairs[::-1])
    needed = inside[story] * np.where(np.abs(groups.days[lone] - groups.days[story]) < 7, SAME_WEEK, LATER)
    is_stray = is_free[lone] & (sizes[story] > 1) & (likeness >= np.maximum(needed, least))
    homes = np.where(is_free, best_partners(len(groups), pairs[:, is_stray], likeness[is_stray])[0], each)

    earlier, later = np.where(groups.days[pairs[0]] < groups.days[pairs[1]], pairs, pairs[::-1])
    is_link = (groups.days[later] - groups.days[earlier] >= 1) & (homes[earlier] == earlier) & (homes[later] == later)
    order = np.flatnonzero(is_link)[np.argsort(likeness[is_link], kind="stable")]
    follows = np.full(len(groups), -1)
    follows[later[order]] = np.unique(labels, return_index=True)[1][earlier[order]]  # the likest is written last
    return joined(homes)[labels], follows[labels]
