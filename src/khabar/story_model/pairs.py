"""Measures of many pairs of sparse rows, at a cost that does not grow with the longer row of each pair.

A large group has thousands of terms and is compared with many small ones. So its row is spread out once in a dense
table, where the terms of each partner are looked up.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import scipy.sparse as sp

from khabar.parallel import thread_map
from khabar.types import Floats, Ints

CELLS_AT_ONCE = 250_000  # bounds the memory for the rows of a batch of pairs
TABLE_CELLS = 2**19  # the table stays in the processor's cache

# Takes the first row of each pair, and what the second row has in each of its cells. Gives a value for each pair.
Measure = Callable[[sp.csr_array, Floats], Floats]


def dot_products(matrix: sp.csr_array, pairs: Ints) -> Floats:
    """Multiply the two rows of each pair."""
    return _measured(matrix, matrix, _shorter_first(matrix, pairs), _product)


def products_with_own(rows: sp.csr_array, groups: sp.csr_array, labels: Ints) -> Floats:
    """Multiply each row with the row of `groups` that its label gives."""
    return _measured(rows, groups, np.stack([np.arange(len(labels)), labels]), _product)


def broad_products(matrix: sp.csr_array, pairs: Ints) -> Floats:
    """Multiply the two rows of each pair, leaving out the column that adds most."""
    return _measured(matrix, matrix, _shorter_first(matrix, pairs), _broad_product)


def dense_products(matrix: Floats, pairs: Ints) -> Floats:
    """Multiply the two rows of each pair, where the matrix is dense."""
    batches = np.array_split(pairs, 1 + pairs.shape[1] * matrix.shape[1] // CELLS_AT_ONCE, axis=1)
    return np.concatenate([np.einsum("ij,ij->i", matrix[first], matrix[second]) for first, second in batches])


def row_lengths(matrix: sp.csr_array) -> Floats:
    """Measure the Euclidean length of each row."""
    return np.sqrt(_product(matrix, matrix.data))


def conflicts(wanted: sp.csr_array, present: sp.csr_array, pairs: Ints, by_share: bool) -> Floats:
    """Find the heaviest `wanted` column of each row that is not `present` in its partner, and give the lighter of two.

    A conflict needs both sides: each has something at its heart that the other never mentions. If `by_share`, the
    values of `present` are shares, and a column is missed by the share that lacks it.
    """

    def most_missed(rows: sp.csr_array, found: Floats) -> Floats:
        return _by_row(np.maximum, rows, rows.data - rows.data * (found if by_share else found > 0))

    both_ways = np.hstack([pairs, pairs[::-1]])
    return _measured(wanted, present, both_ways, most_missed).reshape(2, -1).min(axis=0)


def _product(rows: sp.csr_array, found: Floats) -> Floats:
    return _by_row(np.add, rows, rows.data * found)


def _broad_product(rows: sp.csr_array, found: Floats) -> Floats:
    products = rows.data * found
    return _by_row(np.add, rows, products) - _by_row(np.maximum, rows, products)


def _by_row(operation: np.ufunc, rows: sp.csr_array, values: Floats) -> Floats:
    """Reduce the values of each row's cells to one, which is zero for an empty row."""
    reduced = np.zeros(rows.shape[0], np.float32)
    is_filled = np.diff(rows.indptr) > 0
    reduced[is_filled] = operation.reduceat(values, rows.indptr[:-1][is_filled])
    return reduced


def _shorter_first(matrix: sp.csr_array, pairs: Ints) -> Ints:
    lengths = np.diff(matrix.indptr)[pairs]
    return np.where(lengths[0] <= lengths[1], pairs, pairs[::-1])


def _measured(firsts: sp.csr_array, seconds: sp.csr_array, pairs: Ints, measure: Measure) -> Floats:
    """Measure each pair of a row of `firsts` and a row of `seconds`. A pair with an empty first row gets zero."""
    lengths = np.diff(firsts.indptr)[pairs[0]]
    order = np.flatnonzero(lengths)
    order = order[np.argsort(pairs[1, order])]
    values = np.zeros(pairs.shape[1], np.float32)
    if not len(order):
        return values

    def run(batch: Ints) -> Floats:
        rows = firsts[pairs[0, batch]]
        return measure(rows, _looked_up(rows, seconds, pairs[1, batch]))

    batches = np.array_split(order, min(len(order), 1 + lengths.sum() // CELLS_AT_ONCE))
    values[order] = np.concatenate(thread_map(run, batches)) if len(batches) > 1 else run(order)
    return values


def _looked_up(rows: sp.csr_array, matrix: sp.csr_array, partners: Ints) -> Floats:
    """Give, for each cell of `rows`, the value that its row's partner has in `matrix`. `partners` are sorted."""
    is_first = np.diff(partners, prepend=-1) > 0
    held = matrix[partners[is_first]]
    width = matrix.shape[1]
    height = min(held.shape[0], 1 + TABLE_CELLS // width)
    table = np.zeros(height * width, np.float32)
    offsets = np.arange(held.shape[0]) % height * width
    held_cells = np.repeat(offsets, np.diff(held.indptr)) + held.indices
    asked_cells = np.repeat(offsets[np.cumsum(is_first) - 1], np.diff(rows.indptr)) + rows.indices
    held_edges = np.append(held.indptr[:-1:height], held.nnz).tolist()
    asked_edges = np.append(rows.indptr[:-1][is_first][::height], rows.nnz).tolist()
    found = []
    for (start, end), (first_asked, last_asked) in zip(pairwise(held_edges), pairwise(asked_edges), strict=True):
        table[held_cells[start:end]] = held.data[start:end]
        found.append(table.take(asked_cells[first_asked:last_asked]))
        table[held_cells[start:end]] = 0
    return np.concatenate(found)
