"""The sum of a sentence's TF-IDF vector, at unit length. The sentences of its article are the documents."""

import numpy as np
import scipy.sparse as sp

from khabar.summaries.sentences import Sentences
from khabar.text.weights import document_frequencies, unit_rows, weigh


def score(sentences: Sentences) -> np.ndarray:
    return vectors(sentences).sum(axis=1)


def vectors(sentences: Sentences) -> sp.csr_array:
    """Sentences by content words. No two groups share a column."""
    spaced = sentences.segmented
    rows, kinds = spaced.words.rows[spaced.is_content], spaced.kinds[spaced.is_content]
    counts = sp.csr_array((np.ones(len(rows), np.float32), (rows, kinds)), (len(spaced), kinds.max(initial=0) + 1))
    documents = np.ones(counts.shape[1])
    documents[kinds] = spaced.total(np.ones(len(spaced)))[rows]
    return unit_rows(weigh(counts, 1 + np.log((documents + 1) / (document_frequencies(counts) + 1))))
