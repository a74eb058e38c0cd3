"""Groups judged by the links of a neighbour graph that stay inside them."""

import numpy as np
import scipy.sparse as sp

from khabar.cluster.kmeans import membership
from khabar.types import Floats, Ints


def link_shares(graph: sp.csr_array, labels: Ints) -> Floats:
    """Find the share of all the links that runs between each two groups."""
    count = labels.max() + 1
    to_groups = sp.csr_array((graph.data, labels.take(graph.indices), graph.indptr), (len(labels), count))
    links = membership(labels, count) @ to_groups.toarray()  # which sums a row's links to one group
    return links / max(links.sum(), 1)


def assortativity(links: Floats) -> float:
    """Compute Newman's coefficient: 1 when every link stays inside a group, 0 when no more do than by chance."""
    chance = (links.sum(axis=0) ** 2).sum()
    return float((np.trace(links) - chance) / max(1 - chance, 1e-6))


def ties(links: Floats) -> Floats:
    """Divide the links between each two groups by what chance would give them. A group's tie to itself is -1."""
    degrees = links.sum(axis=0) + 1e-9
    ratios = links / np.outer(degrees, degrees)
    np.fill_diagonal(ratios, -1)
    return ratios


def merge_down(graph: sp.csr_array, labels: Ints, count: int) -> Ints:
    """Join the two groups with the most links for their size, until `count` are left.

    Returns:
        A new label for each row, from 0 without gaps.
    """
    labels = np.unique(labels, return_inverse=True)[1]
    links = link_shares(graph, labels)
    merged = np.arange(len(links))
    while len(links) > count:
        kept, joined = sorted(divmod(ties(links).argmax(), len(links)))
        new_labels = np.array([*range(joined), kept, *range(joined, len(links) - 1)])
        sums = np.eye(len(links) - 1, dtype=np.float32)[new_labels]
        links = sums.T @ links @ sums
        merged = new_labels[merged]
    return merged[labels]
