"""How many translations are each other's nearest neighbour in the space that joins stories across languages.

Usage: python benchmarks/translations.py CORPUS LANGUAGE LANGUAGE, where CORPUS has `text`, `lang` and `sentence`.
"""

import sys

import numpy as np
import polars as pl

from khabar.analysis.documents import Documents
from khabar.corpus.read import read_corpus
from khabar.story_model.bridge import gather_clues, shared_space
from khabar.story_model.find import embed, language_flags
from khabar.story_model.options import StoryOptions

pairs = read_corpus(sys.argv[1]).original.filter(pl.col("lang").is_in(sys.argv[2:4])).sort("lang", "sentence")
articles = read_corpus(pairs.select("text")).articles
half = len(pairs) // 2
documents = Documents.fit(articles)
rows = pl.int_range(len(documents), eager=True)
embeddings = embed(documents, rows, StoryOptions(), language_flags(documents))
clues, embeddings = shared_space(gather_clues(documents, rows), embeddings, np.arange(len(pairs)))
similarity = ((clues @ clues.T).toarray() + embeddings @ embeddings.T)[:half, half:]
is_mutual = (similarity.argmax(axis=0) == np.arange(half)) & (similarity.argmax(axis=1) == np.arange(half))
print(f"{is_mutual.mean():.1%} of {half:,} pairs")
