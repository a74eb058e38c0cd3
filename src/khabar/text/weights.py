"""TF-IDF, shared by everything that compares texts by their words."""

from typing import TypeVar

import numpy as np
import scipy.sparse as sp

from khabar.types import Floats, Ints

Matrix = TypeVar("Matrix", Floats, sp.csr_array)


def document_frequencies(counts: sp.csr_array) -> Ints:
    """How many articles hold each term."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def idf_weights(counts: sp.csr_array, at_least: int = 0) -> Floats:
    """Inverse document frequencies, as if there were at least that many articles."""
    return np.log((max(counts.shape[0], at_least) + 1) / np.maximum(document_frequencies(counts), 1)).astype(np.float32)


def weigh(counts: sp.csr_array, rarity: Floats | None = None) -> sp.csr_array:
    rarity = idf_weights(counts) if rarity is None else rarity
    return sp.csr_array(
        ((1 + np.log(counts.data)) * rarity[counts.indices], counts.indices, counts.indptr), counts.shape
    )


def unit_rows(matrix: Matrix) -> Matrix:
    """Rows of length one; a row of zeros stays as it is."""
    if isinstance(matrix, np.ndarray):
        return matrix / np.maximum(np.sqrt(np.einsum("ij,ij->i", matrix, matrix)), 1e-12)[:, None]
    lengths = np.maximum(np.sqrt(matrix.power(2).sum(axis=1)), 1e-12)
    return sp.csr_array(
        (matrix.data / np.repeat(lengths, np.diff(matrix.indptr)), matrix.indices, matrix.indptr), matrix.shape
    )
