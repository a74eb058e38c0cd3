"""Which earlier article each one repeats. A row is dropped on this evidence, so MinHash only proposes the pairs."""

import numpy as np
import polars as pl

from khabar.corpus.clean.facts import states_fact, without_dateline_figures
from khabar.corpus.clean.measure import Measures, compared_words
from khabar.parallel import thread_map
from khabar.progress import task
from khabar.text.boilerplate import Boilerplate
from khabar.text.cleaning import BATCH
from khabar.text.copies import SHINGLE, alike_pairs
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
        confirmed = thread_map(lambda batch: batch[_are_copies(articles, batch, measures.boilerplate)], batches)
    repeats: dict[int, int] = {}
    for later, earlier in (pair for batch in confirmed for pair in batch.tolist()):
        if earlier not in repeats:  # no chains: a round-up of two reports must not make one a copy of the other
            repeats.setdefault(later, earlier)
    return repeats


def _are_copies(articles: pl.DataFrame, pairs: Ints, boilerplate: Boilerplate) -> Flags:
    later, earlier = _news_of(articles, pairs, boilerplate, pl.col("text"))
    are_copies = _adds_nothing(later, earlier) | _adds_nothing(earlier, later)
    if are_copies.any():
        sides = _news_of(articles, pairs[are_copies], boilerplate, without_dateline_figures(pl.col("text")))
        are_copies[are_copies.nonzero()] = ~_are_corrections(*sides)
    return are_copies


def _news_of(articles: pl.DataFrame, pairs: Ints, boilerplate: Boilerplate, text: pl.Expr) -> list[Words]:
    """Split each side of the pairs into words, without the outlets' boilerplate."""
    rows, places = np.unique(pairs, return_inverse=True)
    words = compared_words(articles[rows].with_columns(text=text))
    news = words.without(boilerplate.covers(words))
    return [news.take(side) for side in places.reshape(-1, 2).T]


def _shared_runs(words: Words, partners: Words) -> Flags:
    """Flag each word that starts a run which the article's partner has too."""
    runs = words.run_hashes(SHINGLE)
    theirs = pl.Series(partners.run_hashes(SHINGLE) + partners.rows.astype(np.uint64))
    return (runs > 0) & pl.Series(runs + words.rows.astype(np.uint64)).is_in(theirs.implode()).to_numpy()


def _adds_nothing(words: Words, partners: Words) -> Flags:
    """Tell whether each article shares most of its runs with its partner, and has no passage of its own."""

    def per_article(flags: Flags) -> Ints:
        return np.bincount(words.rows[flags], minlength=len(words))

    own_runs = (words.run_hashes(SHINGLE) > 0) & ~_shared_runs(words, partners)
    places = np.arange(len(own_runs))
    own_so_far = places - np.maximum.accumulate(np.where(own_runs, -1, places))
    return (per_article(own_runs) <= (1 - SHARED_RUNS) * words.lengths) & (per_article(own_so_far >= OWN_PASSAGE) == 0)


def _are_corrections(later: Words, earlier: Words) -> Flags:
    """Tell whether each pair differs in a fact. One that merely comes or goes with a whole paragraph does not count."""
    added = _shortest_own_fact(later, earlier)
    removed = _shortest_own_fact(earlier, later)
    return (added < OWN_PASSAGE) | (removed <= SHINGLE) | (np.isfinite(added) & np.isfinite(removed))


def _shortest_own_fact(words: Words, partners: Words) -> Floats:
    """Count the words of each article's shortest stretch that states a fact and is not in its partner, or infinity."""
    shared_starts = np.flatnonzero(_shared_runs(words, partners))
    is_own = np.ones(len(words.term_ids), bool)
    for step in range(SHINGLE):
        is_own[shared_starts + step] = False
    stretches = np.cumsum(~is_own) + words.fields
    facts = is_own & states_fact(words.terms)[words.term_ids]
    shortest = np.full(len(words), np.inf)
    np.minimum.at(shortest, words.rows[facts], np.bincount(stretches[is_own])[stretches[facts]])
    return shortest
