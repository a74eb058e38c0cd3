"""Score the Urdu stemmer against a treebank's lemmas, beside leaving words as they are.

Usage: python benchmarks/stemming.py TREEBANK.conllu
"""

import sys
from pathlib import Path

import polars as pl

from khabar.text.languages.stems import stem_urdu
from khabar.text.normalise import fold

CONTENT = ["NOUN", "PROPN", "VERB", "ADJ", "ADV"]


def read_words(path: Path) -> pl.DataFrame:
    lines = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    rows = [cells[1:4] for cells in lines if cells[0].isdecimal() and cells[3] not in ("PUNCT", "NUM", "SYM")]
    words = pl.DataFrame(rows, ["word", "lemma", "tag"], orient="row")
    return words.with_columns(fold(words["word"]), fold(words["lemma"]))


def scores(words: pl.DataFrame, guess: str) -> tuple[float, ...]:
    """Words that get their lemma exactly; then B-cubed over distinct words, which asks only what is put together."""
    both = pl.len().over(guess, "lemma")
    distinct = words.unique(["word", "lemma"])
    precision, recall = (distinct.select((both / pl.len().over(side)).mean()).item() for side in (guess, "lemma"))
    return (words[guess] == words["lemma"]).mean(), precision, recall, 2 * precision * recall / (precision + recall)


def main() -> None:
    words = read_words(Path(sys.argv[1]))
    words = words.with_columns(stem=fold(words["word"].map_elements(stem_urdu, pl.String)))
    print(f"{'':40}   exact precision  recall      F1")
    for name, part in {"all words": words, "content words": words.filter(pl.col("tag").is_in(CONTENT))}.items():
        for method, guess in {"no stemming": "word", "stemmer": "stem"}.items():
            print(f"{f'{len(part):,} {name}, {method}':40}", *(f"{score:8.3f}" for score in scores(part, guess)))


if __name__ == "__main__":
    main()
