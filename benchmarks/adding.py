"""Score the stories of a dated corpus that is added in batches by date, beside those of one batch.

Usage: python benchmarks/adding.py CORPUS STORY_COLUMN [BATCHES]
"""

import math
import sys

from fit_stories import scores

import khabar
from khabar.corpus.read import read_corpus

TOLERANCE = 0.03


def main(path: str, story_column: str, batches: str = "5") -> int:
    corpus = read_corpus(path)
    articles = corpus.articles.with_columns(truth=corpus.original[story_column]).sort("date", maintain_order=True)
    truth = articles["truth"].to_numpy()
    articles = articles.select("id", "title", "text", "date", "source")
    first, *later = articles.iter_slices(math.ceil(len(articles) / int(batches)))
    digest = khabar.digest(first)
    for batch in later:
        digest.add(batch)
    whole = scores(truth, khabar.stories(articles).labels)
    added = scores(truth, digest.articles["story"].to_numpy())
    print(f"In one batch: {whole}\nIn {batches} batches: {added}")
    return int(added["B-cubed F1"] < whole["B-cubed F1"] - TOLERANCE or added["pair F1"] < whole["pair F1"] - TOLERANCE)


if __name__ == "__main__":
    raise SystemExit(main(*sys.argv[1:]))
