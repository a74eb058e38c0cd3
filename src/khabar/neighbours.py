"""Each text's nearest neighbours, by its words and by its embedding."""

from collections.abc import Callable, Iterator

import numpy as np
import scipy.sparse as sp

from khabar.parallel import thread_map
from khabar.parallel.threads import Result
from khabar.text.weights import document_frequencies
from khabar.types import Floats, Ints

BLOCK = 128  # so few rows' products fit in the processor's cache
COMMON_SHARE = 0.1  # a sparse product costs the square of a term's count, so past this share a dense one is quicker


def nearest(sparse: sp.csr_array, dense: Floats, count: int) -> tuple[Ints, Floats]:
    """Find, for each row, the other rows with the highest dot product over both parts.

    Args:
        sparse: The weights of each text's terms.
        dense: Each text's embedding, which may have no columns.
        count: How many neighbours to find, which is fewer than the rows.

    Returns:
        The row numbers of each row's neighbours, nearest first, and its similarity to each.
    """
    blocks = map_similarities(sparse, dense, lambda block, products: largest(products, block, count))
    rows, similarities = zip(*blocks, strict=True)
    return np.vstack(rows), np.vstack(similarities)


def map_similarities(sparse: sp.csr_array, dense: Floats, function: Callable[[slice, Floats], Result]) -> list[Result]:
    """Call `function` with each block of rows and their dot products with all rows, which it may change."""
    size = sparse.shape[0]
    is_common = document_frequencies(sparse) > COMMON_SHARE * size
    dense = np.hstack([sparse[:, is_common].toarray(), dense]) if is_common.any() else dense
    rare = sparse[:, ~is_common]
    rare_by_term = rare.T.tocsr()

    def compare(start: int) -> Result:
        block = slice(start, min(start + BLOCK, size))
        products = _dense_product(rare[block], rare_by_term)
        if dense.size:
            products += dense[block] @ dense.T
        return function(block, products)

    return thread_map(compare, range(0, size, BLOCK))


def _dense_product(rows: sp.csr_array, by_term: sp.csr_array) -> Floats:
    """Multiply two sparse matrices by adding up the rows of `by_term`. `@` is slower, as it keeps the result sparse."""
    postings = by_term[rows.indices]
    postings.data *= np.repeat(rows.data, np.diff(postings.indptr))
    shape = (rows.shape[0], by_term.shape[1])
    return sp.csr_array((postings.data, postings.indices, postings.indptr[rows.indptr]), shape).toarray()


def largest(products: Floats, block: slice, count: int) -> tuple[Ints, Floats]:
    """Find the columns and values of the largest products of each row in the block, but for that with itself."""
    distances = np.negative(products, out=products)
    np.fill_diagonal(distances[:, block], np.inf)
    neighbours = np.argpartition(distances, count, axis=1)[:, :count]
    distances = np.take_along_axis(distances, neighbours, axis=1)
    order = np.lexsort((neighbours, distances))
    return np.take_along_axis(neighbours, order, axis=1), -np.take_along_axis(distances, order, axis=1)


def neighbour_graph(rows: Ints, similarities: Floats) -> sp.csr_array:
    """Link what `nearest` found: by 1 where either is the other's neighbour, and by 2 where both are.

    Texts that share nothing have no link.
    """
    sources, ranks = np.nonzero(similarities > 0)
    links = sp.csr_array((np.ones(len(sources), np.float32), (sources, rows[sources, ranks])), (len(rows), len(rows)))
    return links + links.T


def similar_blocks(sparse: sp.csr_array, dense: Floats, most: int, seed: int) -> Iterator[Ints]:
    """Halve the rows along a main direction until each block has at most `most`, so that neighbours mostly meet."""
    random = np.random.RandomState(seed)
    waiting = [np.arange(len(dense))]
    while waiting:
        rows = waiting.pop()
        if len(rows) <= most:
            yield rows
            continue
        drawn = random.choice(rows, 500)
        sides = random.standard_normal(len(drawn)).astype(np.float32)
        for _ in range(3):
            sides = _pull(sparse, dense, drawn, drawn, sides)
            sides = np.sign(sides - np.median(sides))
        waiting += np.array_split(rows[np.argsort(_pull(sparse, dense, rows, drawn, sides), kind="stable")], 2)


def _pull(sparse: sp.csr_array, dense: Floats, rows: Ints, drawn: Ints, sides: Floats) -> Floats:
    """Sum each row's similarities to the drawn rows, with the sign of the side that each of those is on."""
    return sparse[rows] @ (sparse[drawn].T @ sides) + dense[rows] @ (dense[drawn].T @ sides)
