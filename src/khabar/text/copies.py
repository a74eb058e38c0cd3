"""Which articles are copies of each other, give or take a dateline or a paragraph."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from khabar.text.words import Words
from khabar.types import Ints

SHINGLE = 3
BANDS, BAND_WIDTH = 20, 3
# Two reports of one event share a few quotes at most; a copy keeps most of its three-word runs.
SHARED_RUNS = 0.55


def signatures(words: Words) -> Ints:
    """MinHash: two rows agree in about the share of three-word runs that their articles have in common."""
    runs = words.run_hashes(SHINGLE)
    too_short = np.diff(words.field_starts)[words.fields] < SHINGLE
    runs[too_short] = words.run_hashes(1)[too_short] if too_short.any() else 0
    rows, runs = words.rows[runs > 0], (runs[runs > 0] >> np.uint64(32)).astype(np.uint32)
    firsts = np.flatnonzero(np.diff(rows, prepend=-1))
    found = np.zeros((len(words), BANDS * BAND_WIDTH), np.uint32)
    if len(runs):
        multipliers = np.random.RandomState(0).randint(2**32, size=found.shape[1], dtype=np.uint32) | 1
        found[rows[firsts]] = np.stack([np.minimum.reduceat(runs * odd, firsts) for odd in multipliers], axis=1)
    return found


def alike_pairs(signatures: Ints, share: float) -> Ints:
    """Distinct (later row, earlier row, values in common), for rows whose signatures agree in `share` or more."""
    pairs = []
    for band in np.split(signatures, BANDS, axis=1):
        keys = sum(column.astype(np.uint64) << np.uint64(16 * place) for place, column in enumerate(band.T))
        _, firsts, buckets = np.unique(keys, return_index=True, return_inverse=True)
        later = np.flatnonzero(firsts[buckets] != np.arange(len(signatures)))
        earlier = firsts[buckets[later]]
        common = (signatures[later] == signatures[earlier]).sum(axis=1)
        pairs.append(np.column_stack([later, earlier, common])[common / signatures.shape[1] >= share])
    found = np.vstack(pairs)
    return found[np.unique(found[:, 0] * len(signatures) + found[:, 1], return_index=True)[1]]


def copy_groups(signatures: Ints) -> Ints:
    """For each article, the first row among its copies: its own row if it has none before it."""
    count = len(signatures)
    later, earlier, _ = alike_pairs(signatures, SHARED_RUNS).T
    links = sp.coo_array((np.ones(len(later)), (later, earlier)), (count, count))
    _, groups = connected_components(links, directed=False)
    return np.unique(groups, return_index=True)[1][groups]
