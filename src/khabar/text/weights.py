"""TF-IDF, shared by everything that compares texts by their words."""

from typing import TypeVar

import numpy as np
import scipy.sparse as sp

from khabar.types import Floats, Ints

Matrix = TypeVar("Matrix", Floats, sp.csr_array)


def document_frequencies(counts: sp.csr_array) -> Ints:
    """Count the articles that hold each term."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def idf_weights(counts: sp.csr_array, at_least: int = 0) -> Floats:
    """Compute each term's inverse document frequency, as if there were at least that many articles."""
    return np.log((max(counts.shape[0], at_least) + 1) / np.maximum(document_frequencies(counts), 1)).astype(np.float32)


def weigh(counts: sp.csr_array, idf: Floats | None = None) -> sp.csr_array:
    """Turn counts of articles by terms into sublinear TF-IDF. Without `idf`, that is learnt from the counts."""
    idf = idf_weights(counts) if idf is None else idf
    weights = (1 + np.log(counts.data)) * idf[counts.indices]
    return sp.csr_array((weights, counts.indices, counts.indptr), counts.shape)


def unit_rows(matrix: Matrix) -> Matrix:
    """Scale each row to length one. A row of zeros stays as it is."""
    if isinstance(matrix, np.ndarray):
        return matrix / np.maximum(np.sqrt(np.einsum("ij,ij->i", matrix, matrix)), 1e-12)[:, None]
    lengths = np.maximum(np.sqrt(matrix.power(2).sum(axis=1)), 1e-12)
    values = matrix.data / np.repeat(lengths, np.diff(matrix.indptr))
    return sp.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)
