"""Which earlier article each one repeats. A row is dropped on this evidence, so MinHash only proposes the pairs."""

import numpy as np
import polars as pl

from khabar.corpus.clean.measure import Measures, compared_words
from khabar.parallel import thread_map
from khabar.progress import task
from khabar.text.cleaning import BATCH
from khabar.text.copies import SHINGLE, alike_pairs
from khabar.text.furniture import Furniture
from khabar.text.words import Words
from khabar.types import Flags, Ints

PROPOSED_SHARE, PROPOSALS = 0.25, 3
FEWEST_WORDS = 25  # in a headline, one changed word is other news
SHARED_RUNS = 0.7
OWN_PASSAGE = 15  # words on end: more than a dateline, and less than a report under a shared boilerplate
OWN_NUMBERS = 2  # today's prices in yesterday's sentences are not a copy


def exact_repeats(measures: Measures, rows: Ints) -> dict[int, int]:
    """Each of `rows` that has the words of an earlier one, with that row."""
    _, firsts, groups = np.unique(measures.fingerprints[rows], return_index=True, return_inverse=True)
    return {row: first for row, first in zip(rows.tolist(), rows[firsts[groups]].tolist(), strict=True) if row != first}


def near_repeats(articles: pl.DataFrame, measures: Measures, rows: Ints) -> dict[int, int]:
    """Each of `rows` that is a copy of an earlier one that stays, with that row."""
    rows = rows[measures.words[rows] >= FEWEST_WORDS]
    proposed = pl.DataFrame(
        alike_pairs(measures.signatures[rows], PROPOSED_SHARE), ["later", "earlier", "common"], orient="row"
    )
    best = proposed.sort("later", "common", "earlier", descending=[False, True, False])
    pairs = rows[best.filter(pl.int_range(pl.len()).over("later") < PROPOSALS).drop("common").to_numpy()]
    batches = [pairs[start : start + BATCH // 2] for start in range(0, len(pairs), BATCH // 2)]
    with task("Comparing likely copies"):
        confirmed = thread_map(lambda batch: batch[_are_copies(articles, batch, measures.furniture)], batches)
    repeats: dict[int, int] = {}
    for later, earlier in (pair for batch in confirmed for pair in batch.tolist()):
        if earlier not in repeats:  # no chains: a round-up of two reports must not make one a copy of the other
            repeats.setdefault(later, earlier)
    return repeats


def _are_copies(articles: pl.DataFrame, pairs: Ints, furniture: Furniture) -> Flags:
    rows, places = np.unique(pairs, return_inverse=True)
    words = compared_words(articles[rows])
    news = words.without(furniture.covers(words))
    later, earlier = (news.take(side) for side in places.reshape(-1, 2).T)
    return _adds_nothing(later, earlier) | _adds_nothing(earlier, later)


def _adds_nothing(words: Words, others: Words) -> Flags:
    """Whether each article has no passage and no figures that its partner in `others` lacks."""

    def is_own(length: int) -> Flags:
        runs = words.run_hashes(length)
        theirs = pl.Series(others.run_hashes(length) + others.rows.astype(np.uint64))
        return (runs > 0) & ~pl.Series(runs + words.rows.astype(np.uint64)).is_in(theirs.implode()).to_numpy()

    def per_article(flags: Flags) -> Ints:
        return np.bincount(words.rows[flags], minlength=len(words))

    own_runs, places = is_own(SHINGLE), np.arange(len(words.term_ids))
    own_so_far = places - np.maximum.accumulate(np.where(own_runs, -1, places))
    past_dateline = places - words.field_starts[words.fields] >= OWN_PASSAGE // 2
    is_number = words.terms.str.contains(r"\d").to_numpy()[words.term_ids]
    return (
        (per_article(own_runs) <= (1 - SHARED_RUNS) * words.lengths)
        & (per_article(own_so_far >= OWN_PASSAGE) == 0)
        & (per_article(is_number & past_dateline & is_own(1)) < OWN_NUMBERS)
    )
