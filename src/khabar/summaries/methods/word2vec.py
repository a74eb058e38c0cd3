"""The cosine of a sentence's mean word vector to its article's. The vectors are learnt from the input itself."""

import numpy as np
import scipy.sparse as sp

from khabar.embed.papers.counts import count_terms
from khabar.embed.papers.word2vec import Word2Vec
from khabar.summaries.sentences import Sentences
from khabar.text.weights import unit_rows


def score(sentences: Sentences) -> np.ndarray:
    words = sentences.segmented.words.without(~sentences.segmented.is_content)
    if not len(words.term_ids):
        return np.zeros(len(sentences))
    learnt = Word2Vec(min_count=1, skip_gram=False).train(words)
    sums = count_terms(words, learnt.vocabulary) @ learnt.word_vectors
    members = sp.csr_array((np.ones(len(sums), np.float32), (sentences.groups, np.arange(len(sums)))))
    return (unit_rows(sums) * unit_rows(members @ sums)[sentences.groups]).sum(axis=1)
