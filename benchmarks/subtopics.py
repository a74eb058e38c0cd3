"""Score khabar's subtopics beside BERTopic's topics: NPMI coherence and diversity of ten keywords each.

Both are scored on khabar's tokens, and BERTopic picks its keywords from those tokens, without stop words. It clusters
vectors from its own multilingual encoder, which khabar computes to save time.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from race import peers_environment

import khabar
from khabar.analysis.documents import Documents
from khabar.embed.encoder import MULTILINGUAL, Encoder
from khabar.metrics.clusters import npmi_coherence
from khabar.text.normalise import tidy
from khabar.text.tokeniser import split_words

BERTOPIC = """
import json, numpy, pathlib, bertopic, umap
from sklearn.feature_extraction.text import CountVectorizer
reducer = umap.UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=0)
model = bertopic.BERTopic(language="multilingual", umap_model=reducer, vectorizer_model=CountVectorizer())
topics, _ = model.fit_transform(json.loads(pathlib.Path("tokens.json").read_text()), numpy.load("vectors.npy"))
keywords = [[int(w[1:]) for w, _ in words if w] for topic, words in model.get_topics().items() if topic >= 0]
print(json.dumps([keywords, topics.count(-1) / len(topics)]))
"""


def diversity(keywords):
    """Find the share of all the topics' keywords that are distinct."""
    listed = [column for columns in keywords for column in columns]
    return len(set(listed)) / max(len(listed), 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--peers", metavar="PYTHON", help="a Python that has the peers (default: make .venv-peers)")
    options = parser.parse_args()

    topics = khabar.topics(options.corpus)
    documents = Documents(topics.corpus.articles.filter(pl.col("reason").is_null()), topics.model.analyser)
    words = documents.words
    terms = words.terms
    content = words.without((documents.is_stop_term | ~terms.str.contains(r"\p{L}.").to_numpy())[words.term_ids])
    tokens = [" ".join(f"t{term}" for term in row) for row in np.split(content.term_ids, content.field_starts[2:-1:2])]
    with tempfile.TemporaryDirectory() as folder:
        whole = tidy(documents.articles["title"] + " " + documents.articles["text"]).to_list()
        np.save(Path(folder, "vectors.npy"), Encoder(MULTILINGUAL).encode(whole).values)
        Path(folder, "tokens.json").write_text(json.dumps(tokens))
        printed = subprocess.check_output([options.peers or peers_environment(), "-c", BERTOPIC], cwd=folder)
    peer_keywords, outliers = json.loads(printed)

    lines = topics.subtopics["keywords"].list.head(10).list.join(" ")
    said = split_words(lines, pl.Series([""] * len(lines)))
    columns = terms.search_sorted(said.terms).to_numpy()[said.term_ids]
    ours = [row.tolist() for row in np.split(columns, said.field_starts[2:-1:2])]
    scores = {}
    print(f"{'':10}{'topics':>8}{'NPMI':>8}{'diversity':>11}{'outliers':>10}")
    for name, keywords, unplaced in (("khabar", ours, 0), ("BERTopic", peer_keywords, outliers)):
        scores[name] = npmi_coherence(words.counts(), keywords), diversity(keywords)
        print(f"{name:10}{len(keywords):8}{scores[name][0]:8.3f}{scores[name][1]:11.3f}{unplaced:10.0%}")
    return int(np.less(scores["khabar"], scores["BERTopic"]).any())


if __name__ == "__main__":
    raise SystemExit(main())
