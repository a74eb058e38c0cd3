"""Every row against every other."""

import warnings
from itertools import combinations_with_replacement
from typing import Literal, get_args

import numpy as np
import scipy.sparse as sp

from khabar.cluster.base import Values, check_pairs_fit, for_scikit_learn
from khabar.types import Floats

Measure = Literal["jaccard", "dice", "cosine", "euclidean", "manhattan"]
Metric = Literal[Measure, "cityblock", "sqeuclidean", "chebyshev", "correlation", "canberra", "braycurtis", "hamming"]
SIMILARITIES = ("jaccard", "dice", "cosine")
MATRIX_BYTES = 20
DENSE_BLOCK = 512


def pair_matrix(values: Values, measure: Measure) -> Floats:
    """Compare all pairs of rows: by similarity under Jaccard, Dice and cosine, and by distance under the other two."""
    check_pairs_fit(values.shape[0], MATRIX_BYTES)
    square = distances(values, measure)
    return (np.subtract(1, square, out=square) if measure in SIMILARITIES else square).astype(np.float32)


def distances(values: Values, metric: Metric) -> np.ndarray:
    """Measure all pairs of rows, as a symmetric square of float64 with zeros on its diagonal."""
    from sklearn.metrics import pairwise_distances

    values = for_scikit_learn(values.astype(float))
    if metric in ("jaccard", "dice"):
        square = _overlap_distances(values, metric)
    elif metric in (*get_args(Measure), "cityblock"):
        square = pairwise_distances(values, metric=metric)
    else:
        square = _scipy_distances(values, metric)
    for row in range(len(square)):  # in place: a transposed copy would double the memory
        square[row, :row] = square[:row, row]
        square[row, row] = 0
    return square


def _overlap_distances(values: Values, metric: str) -> np.ndarray:
    """Take sparse rows as sets of words. Dense ones get the same formula on dot products, as Tanimoto has it."""
    from sklearn.utils.extmath import row_norms, safe_sparse_dot

    values = (values != 0).astype(float) if sp.issparse(values) else values
    square = safe_sparse_dot(values, values.T, dense_output=True)
    sizes = row_norms(values, squared=True)
    for shared, size in zip(square, sizes, strict=True):
        whole = size + sizes - shared if metric == "jaccard" else (size + sizes) / 2
        shared[:] = (1 - shared / np.maximum(whole, 1e-12)).clip(0)
    return square


def _scipy_distances(values: Values, metric: str) -> np.ndarray:
    """Unpack sparse rows a block at a time, since SciPy takes only dense ones."""
    from scipy.spatial.distance import cdist

    def dense(block: slice) -> np.ndarray:
        return values[block].toarray() if sp.issparse(values) else values[block]

    square = np.zeros((values.shape[0],) * 2)
    blocks = [slice(start, start + DENSE_BLOCK) for start in range(0, len(square), DENSE_BLOCK)]
    with warnings.catch_warnings(action="ignore"):  # a constant row has no correlation
        for rows, columns in combinations_with_replacement(blocks, 2):
            square[rows, columns] = np.nan_to_num(cdist(dense(rows), dense(columns), metric), nan=1).clip(0)
    return square
