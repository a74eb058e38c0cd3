"""A sentence's share of the article's content words (Nawaz et al.)."""

import numpy as np

from khabar.summaries.sentences import Sentences


def score(sentences: Sentences) -> np.ndarray:
    content = sentences.segmented.count(sentences.segmented.is_content)
    return content / np.maximum(sentences.total(content), 1)
