"""The pairs that are worth comparing: each article or group with its nearest neighbours, found block by block."""

from collections.abc import Iterator
from math import isqrt
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from khabar.cluster.kmeans import membership
from khabar.neighbours import map_similarities, similar_blocks
from khabar.story_model.pairs import dense_products, dot_products, row_lengths
from khabar.story_model.tuning import TUNING
from khabar.text.weights import document_frequencies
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

    A rough comparison of all rows makes a shortlist for each, and only those pairs are compared in full.

    Args:
        sparse: The weights of each row's terms.
        dense: Each row's embedding, which may have no columns.
        days: Each row's date in days, or NaN.
        fading_days: The gap in time that leaves about a third of a similarity.
        sides: A label for each row. No link joins two rows of one side.
    """
    size = len(days)
    shortlists = [np.zeros((2, 0), int)]
    for rows in _blocks(sparse, dense, days) if size > 1 else ():
        own_sides = None if sides is None else sides[rows]
        telling = _telling_terms(sparse[rows])
        shortlists.append(rows[_shortlist(telling, dense[rows], days[rows], fading_days, own_sides)])
    pairs = distinct_pairs(np.hstack(shortlists))[0]
    similarities = dot_products(sparse, pairs) + dense_products(dense, pairs)
    gaps = np.abs(days[pairs[0]] - days[pairs[1]]).astype(np.float32)
    recurrence = np.zeros(size, np.float32)
    np.maximum.at(recurrence, pairs.ravel(), np.tile(similarities * (gaps > TUNING.event_days), 2))
    if not np.isnan(days).all():
        similarities *= _closeness(gaps, fading_days)
    is_link = similarities >= TUNING.least_similarity
    return Neighbours(_strongest(size, pairs[:, is_link], similarities[is_link]), recurrence)


def distinct_pairs(pairs: Ints) -> tuple[Ints, Ints]:
    """Drop repeated pairs and those of a row with itself, and say which of the given pairs are left."""
    low = pairs.min(axis=0).astype(np.int64)
    high = pairs.max(axis=0)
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


def _telling_terms(sparse: sp.csr_array) -> sp.csr_array:
    """Drop each weight that is low for so common a term. Those take most of a search's time, and seldom decide it."""
    # A small block loses less, since it is quick to search anyway.
    shares = (document_frequencies(sparse) / BLOCK_ROWS).astype(np.float32)
    floors = TUNING.telling_weight * np.sqrt(shares).take(sparse.indices)
    floors *= np.repeat(row_lengths(sparse), np.diff(sparse.indptr))
    telling = sparse.copy()
    telling.data *= sparse.data >= floors
    telling.eliminate_zeros()
    return telling


def _shortlist(
    sparse: sp.csr_array, dense: Floats, days: Floats, fading_days: float, sides: Ints | Flags | None
) -> Ints:
    """Pair each row with its nearest others, and with the one most like it among those of other weeks."""
    is_dated = ~np.isnan(days)
    offsets = (days - days[is_dated].max(initial=0)).astype(np.float32)
    has_other_weeks = is_dated.any() and np.ptp(days[is_dated]) > TUNING.event_days
    count = min(TUNING.shortlist + 1, len(days))  # a row finds itself too

    def search(block: slice, similarities: Floats) -> Ints:
        if sides is not None:
            similarities *= sides[block, None] != sides
        found = []
        if is_dated.any():
            gaps = np.abs(offsets[block, None] - offsets)
            if has_other_weeks:
                found.append((similarities * (gaps > TUNING.event_days)).argmax(axis=1, keepdims=True))
            similarities *= _closeness(gaps, fading_days)
        return np.hstack([*found, _best_columns(similarities, count)])

    others = np.vstack(map_similarities(sparse, dense, search))
    pairs = np.stack([np.repeat(np.arange(len(days)), others.shape[1]), others.ravel()])
    return pairs if sides is None else pairs[:, sides[pairs[0]] != sides[pairs[1]]]


def _best_columns(values: Floats, count: int) -> Ints:
    """Find the columns of each row's `count` largest values, in any order.

    A maximum is quicker than a ranking. So the columns are dealt into piles, and only the best piles are ranked.
    """
    height, width = values.shape
    depth = isqrt(width // count)
    piles = width // depth
    maxima = values[:, : depth * piles].reshape(height, depth, piles).max(axis=1)
    best_piles = np.argpartition(-maxima, count - 1)[:, :count]
    dealt = (best_piles[:, :, None] + piles * np.arange(depth)).reshape(height, -1)
    left_over = np.tile(np.arange(depth * piles, width), (height, 1))
    columns = np.hstack([dealt, left_over])
    best = np.argpartition(-np.take_along_axis(values, columns, axis=1), count - 1)[:, :count]
    return np.take_along_axis(columns, best, axis=1)


def _closeness(gaps: Floats, fading_days: float) -> Floats:
    """Turn gaps in days, in place, into the share of a similarity that is left. An unknown gap is NaN."""
    gaps *= -1 / fading_days
    np.copyto(gaps, np.log(TUNING.undated_closeness), where=np.isnan(gaps))
    # Past the floor, a factor is as good as zero and far slower to multiply by.
    return np.exp(gaps.clip(-40, 0, out=gaps), out=gaps)


def _strongest(size: int, pairs: Ints, similarities: Floats) -> sp.csr_array:
    """Link each row to the other ends of its strongest pairs."""
    strongest_first = np.argsort(-similarities, kind="stable")
    sources = pairs[:, strongest_first].T.ravel()
    targets = pairs[::-1, strongest_first].T.ravel()
    # A pair has two places, one for each end. Each row of this matrix lists its own places, in order.
    places = membership(sources, size).tocsr()
    ranks = np.arange(places.nnz) - np.repeat(places.indptr[:-1], np.diff(places.indptr))
    kept = places.indices[ranks < TUNING.neighbours]
    return sp.csr_array((similarities[strongest_first][kept // 2], (sources[kept], targets[kept])), (size, size))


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
