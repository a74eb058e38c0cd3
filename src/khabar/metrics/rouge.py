"""ROUGE-1, -2 and -L (Lin, 2004) in every script, with clipped counts and no stemming, as rouge-score has them."""

from collections import Counter
from collections.abc import Hashable, Sequence

import polars as pl

from khabar.text.normalise import fold
from khabar.text.tokeniser import space_out

KINDS = ("rouge1", "rouge2", "rougeL")
_PARTS = ("_precision", "_recall", "")


def rouge(summaries: Sequence[str] | pl.Series, references: Sequence[str] | pl.Series) -> pl.DataFrame:
    """A row for each pair, with `rouge1` (the F-measure), `rouge1_precision`, `rouge1_recall`, and so for 2 and L."""
    rows = []
    for ours, theirs in zip(rouge_words(summaries), rouge_words(references), strict=True):
        row: list[float] = []
        for size in (1, 2):
            found, wanted = runs(ours, size), runs(theirs, size)
            row += _measures((found & wanted).total(), found.total(), wanted.total())
        rows.append([*row, *_measures(_longest_common(ours, theirs), len(ours), len(theirs))])
    return pl.DataFrame(rows, {kind + part: pl.Float64 for kind in KINDS for part in _PARTS}, orient="row")


def rouge_words(texts: Sequence[str] | pl.Series) -> list[list[str]]:
    """Unlike khabar's own words, these part at apostrophes and keep links, so that English scores match others'."""
    spaced = space_out(fold(pl.Series(texts, dtype=pl.String).fill_null("")))
    return spaced.str.extract_all(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*").to_list()


def runs(words: Sequence[Hashable], size: int) -> Counter[tuple]:
    return Counter(zip(*(words[step:] for step in range(size)), strict=False))


def _measures(shared: int, found: int, wanted: int) -> tuple[float, float, float]:
    return shared / max(found, 1), shared / max(wanted, 1), 2 * shared / max(found + wanted, 1)


def _longest_common(first: Sequence[str], second: Sequence[str]) -> int:
    """The length of the longest common subsequence, with a whole row of its table in the bits of one integer."""
    places: dict[str, int] = {}
    for place, word in enumerate(first):
        places[word] = places.get(word, 0) | 1 << place
    row = full = (1 << len(first)) - 1
    for word in second:
        matched = row & places.get(word, 0)
        row = (row + matched | row - matched) & full
    return len(first) - row.bit_count()
