"""Whether each topic's keywords belong together, and whether topics differ from each other."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp


def npmi_coherence(counts: sp.csr_array, keywords: Sequence[Sequence[int]]) -> float:
    """Mean normalised pointwise mutual information of each topic's keyword pairs, by the articles that hold them.

    `counts` is articles by terms, and `keywords` has each topic's columns. A pair that never meets scores -1.
    """
    holds, scores = (counts > 0).astype(np.float64).tocsc(), []
    for columns in keywords:
        if len(columns) > 1:
            together = (holds[:, list(columns)].T @ holds[:, list(columns)]).toarray() / counts.shape[0]
            first, second = np.triu_indices(len(columns), 1)
            both, apart = together[first, second], together[first, first] * together[second, second]
            with np.errstate(divide="ignore", invalid="ignore"):
                pairs = np.log(both / apart) / -np.log(both)
            scores.append(np.select([both == 0, both == 1], [-1, 1], pairs).mean())
    return float(np.mean(scores)) if scores else float("nan")


def diversity(keywords: Sequence[Sequence[int]]) -> float:
    """The share of all the topics' keywords that are distinct."""
    listed = [column for columns in keywords for column in columns]
    return len(set(listed)) / max(len(listed), 1)
