"""Whether each topic's keywords belong together, and whether topics differ from each other."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp


def npmi_coherence(counts: sp.csr_array, keywords: Sequence[Sequence[int]]) -> float:
    """Average the normalised pointwise mutual information of each topic's keyword pairs, and then the topics.

    Args:
        counts: Articles by terms. Two keywords meet in an article that holds both, and score -1 if they never do.
        keywords: The columns of each topic's keywords.
    """
    holds = (counts > 0).astype(np.float64).tocsc()
    scores = []
    for columns in (list(columns) for columns in keywords if len(columns) > 1):
        together = (holds[:, columns].T @ holds[:, columns]).toarray() / counts.shape[0]
        first, second = np.triu_indices(len(columns), 1)
        both = together[first, second]
        with np.errstate(divide="ignore", invalid="ignore"):
            pairs = np.log(both / (together[first, first] * together[second, second])) / -np.log(both)
        scores.append(np.select([both == 0, both == 1], [-1, 1], pairs).mean())
    return float(np.mean(scores)) if scores else float("nan")
