"""Race `khabar summarize` against sumy's LexRank as whole processes, and time one text of 5,000 sentences.

Exits with 1 if a target is missed.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import polars as pl
from race import peers_environment, read_articles
from timing import KHABAR, timed

from khabar.text.sentences import sentence_spans

RATIO = 0.2
LONG_TEXT = 5000
TIMES_SUMY = 5
LONG_SECONDS = 2
# sumy has no tokeniser for Urdu, so it is handed the sentences, and spared the work of finding them.
LEXRANK = f"""
import json, re, sys, types
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.summarizers.lex_rank import LexRankSummarizer
tokenizer = types.SimpleNamespace(to_words=re.compile(r"\\w+").findall)
for line in open(sys.argv[1], encoding="utf-8"):
    sentences = [Sentence(text, tokenizer) for text in json.loads(line)["sentences"]]
    LexRankSummarizer()(ObjectDocumentModel([Paragraph(sentences)]), max(1, round({RATIO} * len(sentences))))
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="any file or folder that khabar reads")
    parser.add_argument("--peers", metavar="PYTHON", help="a Python that has sumy (default: make .venv-peers)")
    options = parser.parse_args()
    articles = read_articles(options.corpus, None)[0]
    split = [[text[start:end].strip() for start, end in sentence_spans(text)] for text in articles["text"]]
    long = list(dict.fromkeys(sentence for sentences in split for sentence in sentences))[:LONG_TEXT]
    with tempfile.TemporaryDirectory() as name:
        table, lines, text, out = (Path(name, file) for file in ("in.parquet", "in.jsonl", "in.txt", "out.jsonl"))
        articles.write_parquet(table)
        pl.DataFrame({"sentences": split}).write_ndjson(lines)
        text.write_text(" ".join(long), "utf-8")
        ours, alone = (seconds(KHABAR, "summarize", file, "--ratio", RATIO, "--out", out) for file in (table, text))
        theirs = seconds(options.peers or peers_environment(), "-c", LEXRANK, lines)
    print(f"{len(articles):,} articles: khabar {ours:.2f} s, LexRank {theirs:.2f} s, {theirs / ours:.1f} times as fast")
    print(f"One text of {len(long):,} sentences: {alone:.2f} s")
    return int(theirs < TIMES_SUMY * ours or alone > LONG_SECONDS)


def seconds(*command: object) -> float:
    before = sum(os.times()[2:4])
    took, _ = timed([str(word) for word in command])
    print(f"{Path(str(command[0])).name} took {sum(os.times()[2:4]) - before:.2f} s of CPU")
    return took


if __name__ == "__main__":
    sys.exit(main())
