"""How many translations are each other's nearest neighbour in the space that joins stories across languages.

Usage: python benchmarks/translations.py CORPUS LANGUAGE LANGUAGE, where CORPUS has `text`, `lang` and `sentence`.
"""

import sys

import numpy as np
import polars as pl

from khabar.analysis.documents import Documents
from khabar.corpus.read import read_corpus
from khabar.embed.choice import choose_encoder
from khabar.story_model.bridge import shared_space
from khabar.story_model.evidence import Evidence

pairs = read_corpus(sys.argv[1]).original.filter(pl.col("lang").is_in(sys.argv[2:4])).sort("lang", "sentence")
articles = read_corpus(pairs.select("text")).articles
half = len(pairs) // 2
documents = Documents.fit(articles)
evidence = Evidence.gather(documents, choose_encoder("auto", "int8", documents.analyser.languages, is_short=True))
space = shared_space(evidence, np.arange(len(pairs)))
similarity = ((space.words @ space.words.T).toarray() + space.meaning @ space.meaning.T)[:half, half:]
is_mutual = (similarity.argmax(axis=0) == np.arange(half)) & (similarity.argmax(axis=1) == np.arange(half))
print(f"{is_mutual.mean():.1%} of {half:,} pairs")
