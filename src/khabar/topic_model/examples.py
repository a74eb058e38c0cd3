"""The articles that best show what a topic is."""

import numpy as np

from khabar.analysis.documents import Documents
from khabar.text.normalise import fold
from khabar.topic_model.space import Features
from khabar.types import Ints

EXAMPLES = 5
CANDIDATES = 60
REPEAT_COSINE = 0.6  # of words: a rewrite of the same report
VARIETY = 0.7


def typical_rows(texts: Documents, features: Features, labels: Ints) -> list[list[int]]:
    """For each topic, articles near its centre and unlike each other (maximal marginal relevance)."""
    titles = fold(texts.articles["title"]).to_numpy()
    return [_typical(features, titles, np.flatnonzero(labels == label)) for label in range(labels.max() + 1)]


def _typical(features: Features, titles: np.ndarray, rows: Ints) -> list[int]:
    words, meaning = features.words[rows], features.meaning[rows]
    closeness = words @ words.mean(axis=0) + meaning @ meaning.mean(axis=0) / 2
    nearest = np.argsort(-closeness, kind="stable")[:CANDIDATES]
    rows, words, closeness = rows[nearest], words[nearest], closeness[nearest] / max(closeness.max(), 1e-9)
    likeness = (words @ words.T).toarray()
    likeness[(titles[rows, None] == titles[rows]) & (titles[rows] != "")] = 1
    np.fill_diagonal(likeness, 1)
    chosen = [0]
    while len(chosen) < EXAMPLES and ((repeats := likeness[chosen].max(axis=0)) < REPEAT_COSINE).any():
        chosen.append(int(np.where(repeats < REPEAT_COSINE, closeness - VARIETY * repeats, -np.inf).argmax()))
    return rows[chosen].tolist()
