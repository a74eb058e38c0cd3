"""Which articles are copies of each other, give or take a dateline or a paragraph."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from khabar.text.tuning import COPIES
from khabar.text.words import Words
from khabar.types import Ints


def signatures(words: Words) -> Ints:
    """Make a MinHash row for each article. Two rows agree in about the share of shingles that the articles share."""
    shingles = words.run_hashes(COPIES.shingle)
    field_lengths = np.diff(words.field_starts)
    is_too_short = np.repeat(field_lengths < COPIES.shingle, field_lengths)
    if is_too_short.any():
        shingles[is_too_short] = words.run_hashes(1)[is_too_short]
    is_whole = shingles > 0
    hashes = np.right_shift(shingles, 32, out=shingles).astype(np.uint32)[is_whole]
    rows = np.flatnonzero(words.lengths)  # an article that has a word has a shingle
    firsts = words.rows[is_whole].searchsorted(rows.astype(np.int32))
    multipliers = np.random.RandomState(0).randint(2**32, size=COPIES.bands * COPIES.band_width, dtype=np.uint32) | 1
    minima = np.zeros((len(words), len(multipliers)), np.uint32)
    shuffled = np.empty_like(hashes)
    for column, multiplier in enumerate(multipliers):
        minima[rows, column] = np.minimum.reduceat(np.multiply(hashes, multiplier, out=shuffled), firsts)
    return minima


def similar_pairs(signatures: Ints, share: float) -> Ints:
    """Find the rows whose signatures agree in `share` or more of their values.

    Returns:
        A row for each distinct pair: the later article, the earlier one, and how many values they have in common.
    """
    by_band = []
    for band in np.split(signatures, COPIES.bands, axis=1):
        earliest = _first_equal(band @ 2 ** (16 * np.arange(COPIES.band_width, dtype=np.uint64)))  # a key for each row
        later = np.flatnonzero(earliest != np.arange(len(signatures)))
        common = (signatures[later] == signatures[earliest[later]]).sum(axis=1)
        by_band.append(np.column_stack([later, earliest[later], common])[common / signatures.shape[1] >= share])
    pairs = np.vstack(by_band)
    return pairs[np.unique(pairs[:, 0] * len(signatures) + pairs[:, 1], return_index=True)[1]]


def copy_groups(signatures: Ints) -> Ints:
    """Give each article the first row among its copies, which is its own row if it has none before it."""
    later, earlier, _ = similar_pairs(signatures, COPIES.shared_shingles).T
    links = sp.coo_array((np.ones(len(later)), (later, earlier)), (len(signatures), len(signatures)))
    _, groups = connected_components(links, directed=False)
    return _first_equal(groups)


def _first_equal(values: Ints) -> Ints:
    _, firsts, numbers = np.unique(values, return_index=True, return_inverse=True)
    return firsts[numbers]
