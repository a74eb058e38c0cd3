"""ARI with and without a guide, with the count chosen and given: `python benchmarks/guided.py CORPUS GUIDE`.

CORPUS has a column `label`. The guides beside this file are model-written, from the names of the classes.
"""

import sys

from sklearn.metrics import adjusted_rand_score

import khabar
from khabar.corpus.read import read_corpus

corpus = read_corpus(sys.argv[1])
labels = corpus.original["label"]
articles = corpus.articles.select("title", "text")
for count in (None, labels.n_unique()):
    plain, guided = (
        adjusted_rand_score(labels, khabar.topics(articles, count, guide=guide).labels) for guide in (None, sys.argv[2])
    )
    print(f"count {count or 'chosen'}: {plain:.3f} without the guide, {guided:.3f} with it")
