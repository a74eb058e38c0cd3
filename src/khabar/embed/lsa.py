"""The leading directions of a matrix. scikit-learn has these too, but importing it would take a third of a run."""

import numpy as np
import scipy.sparse as sp

from khabar.types import Floats


def latent_semantics(weights: sp.csr_array, dimensions: int) -> Floats:
    """Project the rows on the leading singular vectors, by subspace iteration (Halko, Martinsson and Tropp, 2011)."""
    size = weights.shape[0]
    basis = np.random.RandomState(0).standard_normal((size, min(size, dimensions + 10))).astype(np.float32)
    for _ in range(3):
        basis, _ = np.linalg.qr(weights @ (weights.T @ basis))
    terms = weights.T @ basis
    eigenvalues, eigenvectors = np.linalg.eigh(terms.T @ terms)
    return _coordinates(eigenvalues, basis @ eigenvectors, dimensions)


def principal_components(vectors: Floats, dimensions: int) -> Floats:
    """Project the rows on the directions in which they vary most."""
    centred = vectors - vectors.mean(axis=0)
    if len(centred) < centred.shape[1]:  # the rows' products with each other then make the smaller matrix
        return _coordinates(*np.linalg.eigh(centred @ centred.T), dimensions)
    _, eigenvectors = np.linalg.eigh(centred.T @ centred)
    return centred @ eigenvectors[:, ::-1][:, :dimensions].copy()


def _coordinates(eigenvalues: Floats, eigenvectors: Floats, dimensions: int) -> Floats:
    """Place the rows, given the eigenvectors of their products with each other, least first."""
    return np.ascontiguousarray((eigenvectors * np.sqrt(eigenvalues.clip(0)))[:, ::-1][:, :dimensions])
