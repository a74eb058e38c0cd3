"""The sum, over a sentence's content words, of how often the article uses each."""

import numpy as np

from khabar.summaries.sentences import Sentences


def score(sentences: Sentences) -> np.ndarray:
    spaced = sentences.segmented
    return spaced.of_best(spaced.count(np.bincount(spaced.kinds)[spaced.kinds] * spaced.is_content))
