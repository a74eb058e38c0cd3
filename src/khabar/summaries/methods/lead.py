"""The opening sentences: the baseline that a news summariser has to beat."""

import numpy as np

from khabar.summaries.sentences import Sentences


def score(sentences: Sentences) -> np.ndarray:
    return -sentences.table["order"].to_numpy().astype(float)
