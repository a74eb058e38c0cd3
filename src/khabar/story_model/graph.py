"""The pairs that are worth comparing: each article or group with its nearest neighbours, found block by block."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from khabar.neighbours import largest, map_similarities, similar_blocks
from khabar.story_model.tuning import TUNING
from khabar.types import Flags, Floats, Ints

BLOCK_ROWS = 6000  # the most that are all compared with each other
UNDATED_PASSES = 3  # each divides the rows into blocks in another way


class Neighbours(NamedTuple):
    """What a search found.

    Attributes:
        links: Rows by rows: the similarity of each row to its nearest others, faded by the days between them.
        recurrence: For each row, its similarity to the closest row that is too far off in time to be the same event.
    """

    links: sp.csr_array
    recurrence: Floats

    @property
    def pairs(self) -> Ints:
        """The distinct linked pairs, as two rows of row numbers."""
        links = self.links.tocoo()
        return distinct_pairs(np.stack([links.row, links.col]))[0]


def find_neighbours(
    sparse: sp.csr_array,
    dense: Floats,
    days: Floats,
    fading_days: float = TUNING.fading_days,
    sides: Ints | Flags | None = None,
) -> Neighbours:
    """Link each row to those with the highest dot product over both parts, preferring those near in time.

    Args:
        sparse: The weights of each row's terms.
        dense: Each row's embedding, which may have no columns.
        days: Each row's date in days, or NaN.
        fading_days: The gap in time that leaves about a third of a similarity.
        sides: A label for each row. No link joins two rows of one side.
    """
    size = len(days)
    links = sp.csr_array((size, size), dtype=np.float32)
    recurrence = np.zeros(size, np.float32)
    for rows in _blocks(sparse, dense, days) if size > 1 else ():
        own_sides = None if sides is None else sides[rows]
        neighbours, similarities, recurring = _search(sparse[rows], dense[rows], days[rows], fading_days, own_sides)
        sources, ranks = np.nonzero(similarities >= TUNING.least_similarity)
        cells = rows[sources], rows[neighbours[sources, ranks]]
        links = links.maximum(sp.csr_array((similarities[sources, ranks], cells), links.shape))
        recurrence[rows] = np.maximum(recurrence[rows], recurring)
    return Neighbours(_strongest(links), recurrence)


def distinct_pairs(pairs: Ints) -> tuple[Ints, Ints]:
    """Drop repeated pairs and those of a row with itself, and say which of the given pairs are left."""
    low, high = np.sort(pairs, axis=0).astype(np.int64)
    kept = np.unique(low << 32 | high, return_index=True)[1]
    kept = kept[low[kept] != high[kept]]
    return np.stack([low[kept], high[kept]]), kept


def best_partners(size: int, pairs: Ints, scores: Floats) -> tuple[Ints, Floats]:
    """Give each row the other end of its best pair and that pair's score, or itself and minus infinity."""
    sources = pairs.ravel()
    both_ways = np.tile(scores, 2)
    best = np.full(size, -np.inf, both_ways.dtype)
    np.maximum.at(best, sources, both_ways)
    is_best = both_ways == best[sources]
    partners = np.arange(size)
    partners[sources] = size
    np.minimum.at(partners, sources[is_best], pairs[::-1].ravel()[is_best])
    return partners, best


def connected(size: int, pairs: Ints) -> Ints:
    """Label the rows from 0, so that the two rows of each pair share a label."""
    return connected_components(sp.coo_array((np.ones(pairs.shape[1]), tuple(pairs)), (size, size)), directed=False)[1]


def _search(
    sparse: sp.csr_array, dense: Floats, days: Floats, fading_days: float, sides: Ints | Flags | None
) -> tuple[Ints, Floats, Floats]:
    is_dated = ~np.isnan(days)
    offsets = (days - days[is_dated].max(initial=0)).astype(np.float32)

    def search(block: slice, similarities: Floats) -> tuple[Ints, Floats, Floats]:
        recurrence = np.zeros(len(similarities), np.float32)
        if is_dated.any():
            gaps = np.abs(offsets[block, None] - offsets)
            recurrence = (similarities * (gaps > TUNING.event_days)).max(axis=1)
            # Past the floor, a factor is as good as zero and far slower to multiply by.
            closeness = np.exp(np.maximum(gaps / np.float32(-fading_days), -40, out=gaps), out=gaps)
            closeness[~is_dated[block]] = closeness[:, ~is_dated] = TUNING.undated_closeness
            similarities *= closeness
        if sides is not None:
            similarities *= sides[block, None] != sides
        return *largest(similarities, block, min(TUNING.neighbours, len(days) - 1)), recurrence

    neighbours, similarities, recurrence = zip(*map_similarities(sparse, dense, search), strict=True)
    return np.vstack(neighbours), np.vstack(similarities), np.concatenate(recurrence)


def _strongest(links: sp.csr_array) -> sp.csr_array:
    """Keep the usual number of links for each row, since one that was in several blocks has more."""
    rows = np.repeat(np.arange(links.shape[0]), np.diff(links.indptr))
    order = np.lexsort((-links.data, rows))
    links.data[order[np.arange(links.nnz) - links.indptr[rows] >= TUNING.neighbours]] = 0
    links.eliminate_zeros()
    return links


def _blocks(sparse: sp.csr_array, dense: Floats, days: Floats) -> Iterator[Ints]:
    """Give overlapping runs of days; and where those are too crowded or unknown, blocks of like content."""
    if len(days) <= BLOCK_ROWS:
        yield np.arange(len(days))
        return
    by_date = np.argsort(days, kind="stable")[: np.count_nonzero(~np.isnan(days))]
    step = BLOCK_ROWS // 2
    runs = [by_date[start : start + BLOCK_ROWS] for start in range(0, len(by_date) - step, step)]
    yield from runs
    is_all_dated = len(by_date) == len(days)
    if not is_all_dated or np.median([np.ptp(days[run]) for run in runs]) < TUNING.event_days / 2:
        for seed in range(1 if is_all_dated else UNDATED_PASSES):
            yield from similar_blocks(sparse, dense, BLOCK_ROWS, seed)
