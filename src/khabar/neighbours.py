"""Each text's nearest neighbours, by words and by meaning."""

from collections.abc import Callable, Iterator

import numpy as np
import scipy.sparse as sp

from khabar.parallel import thread_map
from khabar.text.weights import document_frequencies
from khabar.types import Floats, Ints

BLOCK = 256
# A sparse product costs the square of a term's article count, so past this share a dense one is cheaper.
DENSE_SHARE = 0.025


def nearest(
    sparse: sp.csr_array, dense: Floats, count: int, scale: Callable[[slice], Floats] | None = None
) -> tuple[Ints, Floats]:
    """For each row, the `count` other rows with the highest dot product over both parts, nearest first.

    `scale` gives factors for the products of a slice of the rows with all of them.
    """
    size = sparse.shape[0]
    is_common = document_frequencies(sparse) > DENSE_SHARE * size
    common, rare = np.hstack([sparse[:, is_common].toarray(), dense]), sparse[:, ~is_common]
    rare_by_term = rare.T.tocsr()

    def search(start: int) -> tuple[Ints, Floats]:
        block = slice(start, min(start + BLOCK, size))
        distance = (rare[block] @ rare_by_term).toarray() + common[block] @ common.T
        if scale:
            distance *= scale(block)
        np.negative(distance, out=distance)
        np.fill_diagonal(distance[:, block], np.inf)
        found = np.argpartition(distance, count, axis=1)[:, :count]
        distance = np.take_along_axis(distance, found, axis=1)
        order = np.lexsort((found, distance))
        return np.take_along_axis(found, order, axis=1), -np.take_along_axis(distance, order, axis=1)

    rows, similarities = zip(*thread_map(search, range(0, size, BLOCK)), strict=True)
    return np.vstack(rows), np.vstack(similarities)


def neighbour_graph(rows: Ints, similarities: Floats) -> sp.csr_array:
    """Symmetric: 1 where either is the other's neighbour, 2 where both are. Texts that share nothing have no link."""
    sources, places = np.nonzero(similarities > 0)
    links = sp.csr_array((np.ones(len(sources), np.float32), (sources, rows[sources, places])), (len(rows), len(rows)))
    return links + links.T


def similar_blocks(sparse: sp.csr_array, dense: Floats, most: int, seed: int) -> Iterator[Ints]:
    """The rows in blocks of at most `most`, by halving them along a main direction, so that neighbours mostly meet."""
    random, waiting = np.random.RandomState(seed), [np.arange(len(dense))]
    while waiting:
        rows = waiting.pop()
        if len(rows) <= most:
            yield rows
            continue
        drawn = random.choice(rows, 500)
        words, meaning, side = sparse[drawn], dense[drawn], random.standard_normal(len(drawn)).astype(np.float32)
        for _ in range(3):
            side = words @ (words.T @ side) + meaning @ (meaning.T @ side)
            side = np.sign(side - np.median(side))
        place = sparse[rows] @ (words.T @ side) + dense[rows] @ (meaning.T @ side)
        waiting += np.array_split(rows[np.argsort(place, kind="stable")], 2)
