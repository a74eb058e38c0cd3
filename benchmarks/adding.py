"""Score the stories of a dated corpus that is added in five batches by date, beside those of one batch.

Usage: python benchmarks/adding.py CORPUS STORY_COLUMN
"""

import math
import sys

import numpy as np
from sklearn.metrics.cluster import contingency_matrix

import khabar
from khabar.corpus.read import read_corpus

BATCHES = 5
TOLERANCE = 0.03


def b_cubed(truth: list, predicted: list) -> float:
    table = contingency_matrix(truth, predicted, sparse=True).tocoo()
    precision, recall = (
        (table.data**2 / np.bincount(side, table.data)[side]).sum() / len(truth) for side in (table.col, table.row)
    )
    return 2 * precision * recall / (precision + recall)


def main() -> int:
    corpus = read_corpus(sys.argv[1])
    articles = corpus.articles.with_columns(truth=corpus.original[sys.argv[2]]).sort("date", maintain_order=True)
    truth = articles["truth"].to_list()
    articles = articles.select("id", "title", "text", "date", "source")
    first, *later = articles.iter_slices(math.ceil(len(articles) / BATCHES))
    digest = khabar.digest(first)
    for batch in later:
        digest.add(batch)
    whole = b_cubed(truth, khabar.stories(articles).labels)
    added = b_cubed(truth, digest.articles["story"].to_list())
    print(f"B-cubed F1: {whole:.3f} in one batch, {added:.3f} in {BATCHES}")
    return int(added < whole - TOLERANCE)


if __name__ == "__main__":
    raise SystemExit(main())
