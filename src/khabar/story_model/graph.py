"""The pairs worth comparing: each point and its nearest neighbours, found block by block."""

from collections.abc import Iterator

import numpy as np

from khabar.neighbours import nearest, similar_blocks
from khabar.story_model.evidence import EVENT_DAYS, LONG_ROW, Points, closeness_in_time
from khabar.types import Flags, Floats, Ints

BLOCK_ROWS = 8192
NEIGHBOURS = 8
EXACT_ROWS = 1000  # past this, long texts find neighbours by their telling words, and only those are compared in full
ROUGH_SHARE = 0.3  # the least of a pair's likeness that those words are taken to carry


def neighbour_pairs(
    points: Points, least: float, timed: bool = True, sides: Ints | Flags | None = None
) -> tuple[Ints, Floats]:
    """Distinct pairs (two rows of indices) that are at least so alike, and how alike. None is within one side."""
    found, likeness = [np.zeros((2, 0), int)], [np.zeros(0, np.float32)]
    is_rough = len(points) > EXACT_ROWS and points.words.nnz > LONG_ROW * len(points)
    searched = points.most_telling() if is_rough else points
    for rows in _blocks(searched) if len(points) > 1 else ():
        part = searched.take(rows)
        days = (part.days - np.nan_to_num(part.days).max()).astype(np.float32)

        def scale(block: slice, days: Floats = days, rows: Ints = rows) -> Floats:
            factors = closeness_in_time(days[block, None] - days) if timed else np.ones((1, 1), np.float32)
            return factors if sides is None else factors * (sides[rows[block], None] != sides[rows])

        neighbours, alike = nearest(part.words, part.meaning, min(NEIGHBOURS, len(rows) - 1), scale)
        sources, places = np.nonzero(alike >= least * (ROUGH_SHARE if is_rough else 1))
        found.append(np.stack([rows[sources], rows[neighbours[sources, places]]]))
        likeness.append(alike[sources, places])
    pairs, alike = distinct_pairs(np.hstack(found), np.concatenate(likeness))
    if is_rough:
        alike = points.likeness(*pairs) * closeness_in_time(timed * np.subtract(*points.days[pairs]))
    return pairs[:, alike >= least], alike[alike >= least]


def distinct_pairs(pairs: Ints, likeness: Floats) -> tuple[Ints, Floats]:
    low, high = np.sort(pairs, axis=0).astype(np.int64)
    kept = np.unique(low << 32 | high, return_index=True)[1]
    kept = kept[low[kept] != high[kept]]
    return np.stack([low[kept], high[kept]]), likeness[kept]


def best_partners(size: int, pairs: Ints, likeness: Floats) -> tuple[Ints, Floats]:
    """For each point, the other end of its best pair (itself if it has none), and their likeness."""
    sources, targets, both_ways = pairs.ravel(), pairs[::-1].ravel(), np.tile(likeness, 2)
    partners, alike = np.arange(size), np.full(size, -np.inf, np.float32)
    np.maximum.at(alike, sources, both_ways)
    is_best = both_ways == alike[sources]
    partners[sources] = size
    np.minimum.at(partners, sources[is_best], targets[is_best])
    return partners, np.where(alike > -np.inf, alike, 0)


def _blocks(points: Points) -> Iterator[Ints]:
    """Overlapping runs of days; and where those are too crowded or unknown, blocks of like content."""
    if len(points) <= BLOCK_ROWS:
        yield np.arange(len(points))
        return
    by_date = np.argsort(points.days, kind="stable")[: np.count_nonzero(~np.isnan(points.days))]
    runs = [by_date[start : start + BLOCK_ROWS] for start in range(0, len(by_date) - BLOCK_ROWS // 2, BLOCK_ROWS // 2)]
    yield from runs
    if len(by_date) < len(points) or np.median([np.ptp(points.days[run]) for run in runs]) < EVENT_DAYS:
        for seed in range(1 if len(by_date) == len(points) else 3):
            yield from similar_blocks(points.words, points.meaning, BLOCK_ROWS, seed)
