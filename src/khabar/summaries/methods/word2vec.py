"""The cosine of a sentence's mean word vector to its article's. The vectors are learnt from the input itself."""

import numpy as np
import scipy.sparse as sp

from khabar.extras import require
from khabar.summaries.sentences import Sentences
from khabar.text.weights import unit_rows


def score(sentences: Sentences) -> np.ndarray:
    require("classic", "The method word2vec", "gensim")
    from gensim.models import Word2Vec

    words = sentences.segmented.words.without(~sentences.segmented.is_content)
    if not len(words.term_ids):
        return np.zeros(len(sentences))
    texts = [list(map(str, terms)) for terms in np.split(words.term_ids, words.field_starts[2:-1:2])]
    learnt = Word2Vec(texts, min_count=1, epochs=10, workers=1, seed=0).wv  # a second worker would not repeat
    sums = words.counts()[:, list(map(int, learnt.index_to_key))] @ learnt.vectors
    members = sp.csr_array((np.ones(len(sums), np.float32), (sentences.groups, np.arange(len(sums)))))
    return (unit_rows(sums) * unit_rows(members @ sums)[sentences.groups]).sum(axis=1)
