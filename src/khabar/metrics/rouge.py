"""ROUGE-1, -2 and -L (Lin, 2004) in every script, with clipped counts and no stemming, as rouge-score has them."""

from collections import Counter
from collections.abc import Hashable, Sequence

import polars as pl

from khabar.text.normalise import fold
from khabar.text.tokeniser import space_out

KINDS = ("rouge1", "rouge2", "rougeL")
_PARTS = ("_precision", "_recall", "")


def rouge(summaries: Sequence[str] | pl.Series, references: Sequence[str] | pl.Series) -> pl.DataFrame:
    """Score summaries by the words that they share with reference summaries.

    Args:
        summaries: The summaries to score, in any language.
        references: The reference for each summary, in the same order.

    Returns:
        A row for each pair. `rouge1` is the F-measure over single words, with `rouge1_precision` and `rouge1_recall`
        beside it. `rouge2` has the same three columns for pairs of words, and `rougeL` for the longest common
        subsequence. All run from 0 to 1.
    """
    rows = []
    for summary, reference in zip(rouge_words(summaries), rouge_words(references), strict=True):
        row: list[float] = []
        for size in (1, 2):
            given = runs(summary, size)
            wanted = runs(reference, size)
            row += _measures((given & wanted).total(), given.total(), wanted.total())
        rows.append([*row, *_measures(_longest_common(summary, reference), len(summary), len(reference))])
    return pl.DataFrame(rows, {kind + part: pl.Float64 for kind in KINDS for part in _PARTS}, orient="row")


def rouge_words(texts: Sequence[str] | pl.Series) -> list[list[str]]:
    """Split texts into words that part at apostrophes and include links, so that English scores match others'."""
    spaced = space_out(fold(pl.Series(texts, dtype=pl.String).fill_null("")))
    return spaced.str.extract_all(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*").to_list()


def runs(words: Sequence[Hashable], size: int) -> Counter[tuple]:
    """Count the n-grams of that size."""
    return Counter(zip(*(words[step:] for step in range(size)), strict=False))


def _measures(shared: int, given: int, wanted: int) -> tuple[float, float, float]:
    return shared / max(given, 1), shared / max(wanted, 1), 2 * shared / max(given + wanted, 1)


def _longest_common(first: Sequence[str], second: Sequence[str]) -> int:
    """Measure the longest common subsequence, with a whole row of its table in the bits of one integer."""
    bits: dict[str, int] = {}
    for position, word in enumerate(first):
        bits[word] = bits.get(word, 0) | 1 << position
    full = (1 << len(first)) - 1
    row = full
    for word in second:
        matched = row & bits.get(word, 0)
        row = (row + matched | row - matched) & full
    return len(first) - row.bit_count()
