"""Which earlier article each one repeats. A row is dropped on this evidence, so MinHash only proposes the pairs."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from khabar.corpus.clean.facts import states_fact, without_dateline_figures
from khabar.corpus.clean.measure import Measures, compared_words
from khabar.parallel import thread_map
from khabar.progress import task
from khabar.text.cleaning import BATCH
from khabar.text.copies import SHINGLE, alike_pairs
from khabar.text.furniture import Furniture
from khabar.text.words import Words
from khabar.types import Flags, Floats, Ints

PROPOSED_SHARE, PROPOSALS = 0.25, 3
FEWEST_WORDS = 25  # in a headline, one changed word is other news
SHARED_RUNS = 0.7
OWN_PASSAGE = 15  # words on end: more than a dateline, and less than a report under a shared boilerplate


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
    words = compared_words(articles[rows].with_columns(text=without_dateline_figures(pl.col("text"))))
    news = words.without(furniture.covers(words))
    later_words, earlier_words = (news.take(side) for side in places.reshape(-1, 2).T)
    later = _Difference.of(later_words, earlier_words)
    earlier = _Difference.of(earlier_words, later_words)
    # A fact that comes or goes with a whole paragraph is a matter of length. Any other is a correction.
    is_corrected = (
        (later.shortest_with_fact < OWN_PASSAGE)
        | (earlier.shortest_with_fact <= SHINGLE)
        | (np.isfinite(later.shortest_with_fact) & np.isfinite(earlier.shortest_with_fact))
    )
    return (later.adds_nothing | earlier.adds_nothing) & ~is_corrected


@dataclass(frozen=True)
class _Difference:
    """What each article has that its partner lacks."""

    adds_nothing: Flags  # most of its runs of words are shared, and it has no passage of its own
    shortest_with_fact: Floats  # the words in its shortest own stretch that states a fact, or infinity

    @classmethod
    def of(cls, words: Words, partners: Words) -> "_Difference":
        rows = words.rows
        runs = words.run_hashes(SHINGLE)
        theirs = pl.Series(partners.run_hashes(SHINGLE) + partners.rows.astype(np.uint64))
        is_found = pl.Series(runs + rows.astype(np.uint64)).is_in(theirs.implode()).to_numpy()
        own_runs = (runs > 0) & ~is_found
        places = np.arange(len(runs))
        own_so_far = places - np.maximum.accumulate(np.where(own_runs, -1, places))
        is_mostly_shared = np.bincount(rows[own_runs], minlength=len(words)) <= (1 - SHARED_RUNS) * words.lengths
        passages = np.bincount(rows[own_so_far >= OWN_PASSAGE], minlength=len(words))

        is_own = np.ones(len(runs), bool)
        for step in range(SHINGLE):
            is_own[np.flatnonzero((runs > 0) & is_found) + step] = False
        stretches = np.cumsum(~is_own) + words.fields
        facts = is_own & states_fact(words.terms)[words.term_ids]
        shortest = np.full(len(words), np.inf)
        np.minimum.at(shortest, rows[facts], np.bincount(stretches[is_own])[stretches[facts]])
        return cls(is_mostly_shared & (passages == 0), shortest)
