"""Groups judged by the links of a neighbour graph that stay inside them."""

import numpy as np
import scipy.sparse as sp

from khabar.cluster.kmeans import membership
from khabar.types import Floats, Ints


def assortativity(graph: sp.csr_array, labels: Ints) -> float:
    """Newman's coefficient: 1 when every link stays inside a group, 0 when no more do than by chance."""
    links = _link_shares(graph, labels)
    chance = (links.sum(axis=0) ** 2).sum()
    return float((np.trace(links) - chance) / max(1 - chance, 1e-6))


def closest_tie(graph: sp.csr_array, labels: Ints) -> float:
    """The links between the two most linked groups, as a share of what chance would give them."""
    return float(_ties(_link_shares(graph, labels)).max())


def merge_down(graph: sp.csr_array, labels: Ints, count: int) -> Ints:
    """Join the two groups with the most links for their size, until `count` are left."""
    labels = np.unique(labels, return_inverse=True)[1]
    links = _link_shares(graph, labels)
    merged = np.arange(len(links))
    while len(links) > count:
        ties = _ties(links)
        kept, joined = sorted(np.unravel_index(ties.argmax(), ties.shape))
        step = np.arange(len(links))
        step[joined], step[joined + 1 :] = kept, step[joined:-1].copy()
        sums = np.eye(len(links) - 1, dtype=np.float32)[step]
        links, merged = sums.T @ links @ sums, step[merged]
    return merged[labels]


def _ties(links: Floats) -> Floats:
    degrees = links.sum(axis=0) + 1e-9
    ties = links / np.outer(degrees, degrees)
    np.fill_diagonal(ties, -1)
    return ties


def _link_shares(graph: sp.csr_array, labels: Ints) -> Floats:
    groups = membership(labels, labels.max() + 1)
    links = groups @ (graph @ groups.T.toarray())
    return links / max(links.sum(), 1)
