"""Time `khabar clean` on a CSV recombined from a corpus's sentences, and count the planted copies that it finds.

Usage: python benchmarks/cleaning.py CORPUS [ROWS [OPTION...]]
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from timing import KHABAR, timed

from khabar.corpus.read import read_corpus
from khabar.text.sentences import sentence_spans

SECONDS = 60
BYTES = 3e9
RECALL = 0.95
COPIES = ("dateline", "last paragraph", "both")
DECOYS = ("same event", "boilerplate")


def sentences_of(corpus: str) -> list[str]:
    texts = read_corpus(corpus).articles["text"].head(5000)
    sentences = (" ".join(text[start:end].split()) for text in texts for start, end in sentence_spans(text))
    return [sentence for sentence in dict.fromkeys(sentences) if 12 <= len(sentence.split()) <= 60]


def invent(sentences: list[str], rows: int) -> Iterator[dict[str, object]]:
    """A tenth of the rows are copies and a tenth are decoys. Rows of one `family` are copies of each other."""
    dice = random.Random(0)

    def paragraphs(fewest: int, most: int) -> list[str]:
        return [" ".join(dice.sample(sentences, dice.randint(2, 4))) for _ in range(dice.randint(fewest, most))]

    def dateline() -> str:
        return f"{' '.join(dice.choice(sentences).split()[:2])} ({dice.randint(1, 28)}/{dice.randint(1, 12)}/2024): "

    boilerplates = ["\n".join(paragraphs(4, 4)) for _ in range(max(1, rows // 250))]
    body = paragraphs(3, 7)
    opening = dateline()
    family = 0
    for row in range(rows):
        kind = "original" if row % 5 < 4 else dice.choice(DECOYS if row % 10 == 4 else COPIES)
        if kind == "original":
            body = paragraphs(3, 7)
        elif kind == "same event":  # quotes half of the other report
            body = body[: len(body) // 2] + paragraphs(2, 3)
        elif kind == "boilerplate":  # three quarters of its words, under an outlet too small to be learnt
            body = [*paragraphs(1, 1), dice.choice(boilerplates)]
        elif kind != "dateline":
            body = body[:-1]
        opening = opening if kind == "last paragraph" else dateline()
        family = family if kind in COPIES else row
        title = " ".join(dice.choice(sentences).split()[:9])
        yield {"id": row, "title": title, "text": opening + "\n".join(body), "kind": kind, "family": family}


def main() -> int:
    rows = int(sys.argv[2]) if len(sys.argv) > 2 else 100_000
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "articles.csv")
        out = Path(folder, "clean.csv")
        articles = pl.DataFrame(invent(sentences_of(sys.argv[1]), rows)).sample(fraction=1, shuffle=True, seed=0)
        articles.select("id", "title", "text", category=pl.col("id") % 6).write_csv(source)
        articles = articles.drop("title", "text")
        print(f"{rows:,} articles, {source.stat().st_size / 1e6:.0f} MB", flush=True)
        seconds, megabytes = timed([KHABAR, "clean", source, "--out", out, *sys.argv[3:]])
        dropped = pl.read_csv(out.with_suffix(".dropped.csv"), columns=["id", "repeats"], infer_schema_length=None)
    rows_seen = articles.join(dropped.cast(pl.Int64).with_columns(dropped=True), on="id", how="left")
    families = articles.select(repeats="id", repeated_family="family")
    merged = rows_seen.join(families, on="repeats")
    found = merged.filter(pl.col("family") == pl.col("repeated_family"))["family"]
    # A pair of which an earlier step took one, as short or code-mixed, has no copy left to find.
    spoilt = rows_seen.filter(pl.col("dropped") & pl.col("repeats").is_null())["family"]
    planted = articles.filter(pl.col("kind").is_in(COPIES), ~pl.col("family").is_in(spoilt.implode()))
    planted = planted.with_columns(found=pl.col("family").is_in(found.implode()))
    for kind, count, share in planted.group_by("kind").agg(pl.len(), pl.col("found").mean()).sort("kind").rows():
        print(f"{kind:16}{share:7.2%} of {count:,} found")
    recall = planted["found"].mean()
    wrong = len(merged) - len(found)
    print(f"{recall:.2%} found, {wrong} distinct articles merged, {seconds:.1f} s, {megabytes / 1000:.2f} GB")
    return int(seconds > SECONDS or megabytes * 1e6 > BYTES or recall < RECALL or wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
