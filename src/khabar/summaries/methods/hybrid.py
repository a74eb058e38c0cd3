"""TF-IDF plus numerals, nouns and word ratio. The study gives no weights, so each is a share of the article's best."""

import numpy as np

from khabar.summaries.features import sentence_features
from khabar.summaries.methods import tfidf
from khabar.summaries.sentences import Sentences


def score(sentences: Sentences) -> np.ndarray:
    parts = [tfidf.score(sentences), *sentence_features(sentences).select("numerals", "nouns", "words").to_numpy().T]
    return np.mean([sentences.of_best(part) for part in parts], axis=0)
