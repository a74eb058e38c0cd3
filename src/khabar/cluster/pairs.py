"""Every row against every other."""

import warnings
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
    """Similarities under Jaccard, Dice and cosine; distances under the other two."""
    check_pairs_fit(values.shape[0], MATRIX_BYTES)
    found = distances(values, measure)
    return (np.subtract(1, found, out=found) if measure in SIMILARITIES else found).astype(np.float32)


def distances(values: Values, metric: Metric) -> np.ndarray:
    """A symmetric square of float64, with zeros on its diagonal."""
    from sklearn.metrics import pairwise_distances

    values = for_scikit_learn(values.astype(float))
    if metric in ("jaccard", "dice"):
        found = _overlap_distances(values, metric)
    elif metric in (*get_args(Measure), "cityblock"):
        found = pairwise_distances(values, metric=metric)
    else:
        found = _scipy_distances(values, metric)
    for row in range(len(found)):  # in place: a transposed copy would double the memory
        found[row, :row], found[row, row] = found[:row, row], 0
    return found


def _overlap_distances(values: Values, metric: str) -> np.ndarray:
    """Sparse rows are sets of words. Dense ones get the same formula on dot products, as Tanimoto has it."""
    from sklearn.utils.extmath import row_norms, safe_sparse_dot

    values = (values != 0).astype(float) if sp.issparse(values) else values
    found, sizes = safe_sparse_dot(values, values.T, dense_output=True), row_norms(values, squared=True)
    for shared, size in zip(found, sizes, strict=True):
        whole = size + sizes - shared if metric == "jaccard" else (size + sizes) / 2
        shared[:] = (1 - shared / np.maximum(whole, 1e-12)).clip(0)
    return found


def _scipy_distances(values: Values, metric: str) -> np.ndarray:
    """SciPy takes only dense rows, so sparse ones are unpacked a block at a time."""
    from scipy.spatial.distance import cdist

    def dense(block: slice) -> np.ndarray:
        return values[block].toarray() if sp.issparse(values) else values[block]

    found = np.zeros((values.shape[0],) * 2)
    blocks = [slice(start, start + DENSE_BLOCK) for start in range(0, len(found), DENSE_BLOCK)]
    for place, rows in enumerate(blocks):
        for columns in blocks[place:]:
            with warnings.catch_warnings(action="ignore"):  # a constant row has no correlation
                found[rows, columns] = np.nan_to_num(cdist(dense(rows), dense(columns), metric), nan=1).clip(0)
    return found
