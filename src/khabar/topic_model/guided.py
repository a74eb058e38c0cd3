"""Topics drawn around a user's seeds, with the rest of the corpus left to form its own."""

import numpy as np

from khabar.cluster.consensus import Views
from khabar.cluster.kmeans import membership, settle
from khabar.text.weights import unit_rows
from khabar.topic_model.space import Features
from khabar.topic_model.views import MEANING_IN_GRAPH, walk
from khabar.types import Floats, Ints

ANCHOR_SHARE = 0.3  # of an average topic
SEED_WEIGHT = 0.4  # beside the views, which weigh 1: more, and a passing mention outweighs the subject


def seed_affinity(features: Features, seeds: Features, topic_of_seed: Ints) -> Floats:
    """Articles by guided topics: how much each article says what the seeds say."""
    likeness = (features.words @ seeds.words.T).toarray()
    likeness += MEANING_IN_GRAPH**2 * (features.meaning @ seeds.meaning.T).clip(0) ** 2
    return (membership(topic_of_seed, topic_of_seed.max() + 1) @ np.sqrt(likeness).T).T


def steer(views: Views, unguided: Ints, affinity: Floats, count: int | None) -> Ints:
    """Labels with the guided topics first. Unguided topics that no seed lays claim to live on after them."""
    size, guided = affinity.shape
    # An article whose neighbours have the seeds too is about them; one that stands alone may only mention them.
    spread = (affinity + 2 * walk(views.graph) @ affinity) / 3
    spread /= spread.std(axis=0) + 1e-9
    lead = spread - (np.partition(spread, -2, axis=1)[:, -2:-1] if guided > 1 else 0)
    most = max(1, round(ANCHOR_SHARE * size / max(unguided.max() + 1, guided)))
    ranked = [np.argsort(-lead[:, topic], kind="stable") for topic in range(guided)]
    anchors = [rows[affinity[rows, topic] > 0][:most] for topic, rows in enumerate(ranked)]

    claims = np.array([np.bincount(unguided[rows], minlength=unguided.max() + 1) / len(rows) for rows in anchors])
    is_claimed = np.isin(np.arange(claims.shape[1]), claims.argmax(axis=1))
    freest = np.argsort(is_claimed + claims.max(axis=0), kind="stable")
    others = freest[: count - guided if count else np.count_nonzero(~is_claimed)]
    starts = anchors + [np.flatnonzero(unguided == topic) for topic in others]

    pull = SEED_WEIGHT * unit_rows((spread - spread.mean(axis=0)).astype(np.float32)) * (guided > 1)
    votes = np.zeros((size, len(starts)))
    for view in views.narrowed(len(starts)):
        vectors = np.hstack([view, pull])
        votes[np.arange(size), settle(vectors, np.array([vectors[rows].mean(axis=0) for rows in starts]))[0]] += 1
    labels = votes.argmax(axis=1)
    for topic, rows in enumerate(anchors):
        labels[rows[: (len(rows) + 2) // 3]] = topic  # the clearest stay, so that a named topic cannot drift away
    return labels
