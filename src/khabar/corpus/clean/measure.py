"""What the filters need to know of the articles' words, measured in one pass, and which earlier article each repeats.

A row is dropped on this evidence, so MinHash only proposes the pairs.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from khabar.corpus.clean.tuning import TUNING
from khabar.corpus.fields.date_forms import MONTH
from khabar.parallel import thread_map
from khabar.progress import task
from khabar.text.boilerplate import Boilerplate
from khabar.text.cleaning import BATCH, without_html
from khabar.text.copies import signatures, similar_pairs
from khabar.text.languages import word_list
from khabar.text.normalise import fold
from khabar.text.tokeniser import split_words
from khabar.text.tuning import COPIES
from khabar.text.words import Words
from khabar.types import Flags, Floats, Ints

# Japanese and Korean are written in several of Unicode's scripts at once. The ones left out count as one more.
_SCRIPTS = ["Latin", "Arabic", "Cyrillic", "Greek", "Hebrew", "Devanagari", "Bengali", "Han Hiragana Katakana Hangul"]

_FACT_LANGUAGES = ("en", "ur")
_OPENING = r"^\s*(?:[^\n]{0,25}\n|[^\n]{0,60}(?:[:—–)]| -+ ))"  # a short line, or up to a dateline's closing mark
_DATE_OR_CREDIT = (
    r"(?i)^\s*(?:\S+ ){1,3}\([^()]*\)\s*[:—–-]"  # a place, with its date or agency in brackets
    r"|\d+[-/.]\d+[-/.]\d+|\d+:\d\d"
    rf"|\d+\w{{0,2}} (?:{MONTH})\b(?:[.,،]? \d{{4}})?"
    rf"|\b(?:{MONTH})\.? \d+\w{{0,2}}(?:, \d{{4}})?"
    r"|\([^()]*\p{L}[^()]*\)\s*(?:[:—–-]|$)"  # an agency, whose name may hold a number
)


@dataclass(frozen=True)
class Measures:
    """What is known of each article's words.

    Attributes:
        words: How many are in the body, or in the title where there is no body.
        foreign_words: How many are outside the script that most of them are in.
        foreign_clause_words: How many of those stand in clauses.
        fingerprints: A number that is equal for the same words in the same order.
        signatures: The MinHash signature of what is not boilerplate.
        boilerplate: The outlets' boilerplate, as it was learnt from a sample.
    """

    words: Ints
    foreign_words: Ints
    foreign_clause_words: Ints
    fingerprints: Ints
    signatures: Ints
    boilerplate: Boilerplate


def compared_words(articles: pl.DataFrame) -> Words:
    """Split articles into words. Outlets give a copy their own title, so that counts only beside a short body."""
    titles = articles["title"].set(articles["text"].str.len_bytes() >= TUNING.teaser_bytes, "")
    return split_words(without_html(titles), without_html(articles["text"]))


def measure(articles: pl.DataFrame) -> Measures:
    """Learn the boilerplate from a sample, and then measure every article."""
    sample = articles.sample(min(len(articles), TUNING.boilerplate_sample), seed=0).unique("text", maintain_order=True)
    boilerplate = Boilerplate.find(compared_words(sample), sample["source"].fill_null("").rank("dense").to_numpy())

    def measure_batch(batch: pl.DataFrame) -> tuple[Ints, ...]:
        words = compared_words(batch)
        in_title, in_body = np.diff(words.field_starts).reshape(-1, 2).T
        news = words.without(boilerplate.covers(words))
        lengths = np.where(in_body, in_body, in_title)
        advance(len(batch))
        return lengths, *_foreign_words(words), _fingerprints(words), signatures(news)

    with task("Reading the words", len(articles)) as advance:
        parts = thread_map(measure_batch, articles.iter_slices(BATCH))
    lengths, foreign_words, in_clauses, fingerprints, min_hashes = map(np.concatenate, zip(*parts, strict=True))
    return Measures(lengths, foreign_words, in_clauses, fingerprints, min_hashes, boilerplate)


def _foreign_words(words: Words) -> tuple[Ints, Ints]:
    """Count each article's words outside its main script: all of them, and those in clauses."""
    script = words.terms.str.contains(r"\p{L}").to_numpy().astype(np.int8)  # 0 for a number, which has none
    for number, names in enumerate(_SCRIPTS, 2):
        letters = "|".join(rf"\p{{{name}}}" for name in names.split())
        script[words.terms.str.contains(letters).to_numpy()] = number
    width = len(_SCRIPTS) + 2
    rows = words.rows
    scripts = script[words.term_ids]
    counts = np.bincount(rows * width + scripts, minlength=len(words) * width)
    main_script = 1 + counts.reshape(-1, width)[:, 1:].argmax(axis=1)
    is_native = scripts == main_script[rows]
    foreign = np.flatnonzero(~is_native & (scripts > 0))
    runs = np.cumsum(is_native | words.after_break)[foreign]
    in_clauses = foreign[np.bincount(runs)[runs] >= TUNING.clause_words]
    return np.bincount(rows[foreign], minlength=len(words)), np.bincount(rows[in_clauses], minlength=len(words))


def _fingerprints(words: Words) -> Ints:
    """Add up a hash of each word with its position, for each article."""
    starts = words.field_starts[::2]
    positions = (np.arange(len(words.term_ids)) - starts[words.rows]).astype(np.uint64)
    totals = np.cumsum(pl.Series(words.run_hashes(1) + positions).hash().to_numpy())
    return np.diff(np.concatenate([np.zeros(1, np.uint64), totals])[starts])


def exact_repeats(measures: Measures, rows: Ints) -> dict[int, int]:
    """Map each of `rows` that has the words of an earlier one to that row."""
    _, firsts, groups = np.unique(measures.fingerprints[rows], return_index=True, return_inverse=True)
    return {row: first for row, first in zip(rows.tolist(), rows[firsts[groups]].tolist(), strict=True) if row != first}


def near_repeats(articles: pl.DataFrame, measures: Measures, rows: Ints) -> dict[int, int]:
    """Map each of `rows` that is a copy of an earlier one that stays to that row."""
    rows = rows[measures.words[rows] >= TUNING.copy_words]
    candidates = similar_pairs(measures.signatures[rows], TUNING.proposed_share)
    proposed = pl.DataFrame(candidates, ["later", "earlier", "common"], orient="row")
    best = proposed.sort("later", "common", "earlier", descending=[False, True, False])
    pairs = rows[best.filter(pl.int_range(pl.len()).over("later") < TUNING.proposals).drop("common").to_numpy()]
    batches = [pairs[start : start + BATCH // 2] for start in range(0, len(pairs), BATCH // 2)]
    with task("Comparing likely copies"):
        confirmed = thread_map(lambda batch: batch[_are_copies(articles, batch, measures.boilerplate)], batches)
    repeats: dict[int, int] = {}
    for later, earlier in (pair for batch in confirmed for pair in batch.tolist()):
        if earlier not in repeats:  # no chains: a round-up of two reports must not make one a copy of the other
            repeats.setdefault(later, earlier)
    return repeats


def _are_copies(articles: pl.DataFrame, pairs: Ints, boilerplate: Boilerplate) -> Flags:
    """Flag the pairs in which one article adds nothing to the other, and corrects nothing in it."""
    later, earlier = _news_of(articles, pairs, boilerplate, pl.col("text"))
    are_copies = _adds_nothing(later, earlier) | _adds_nothing(earlier, later)
    if are_copies.any():
        sides = _news_of(articles, pairs[are_copies], boilerplate, _without_dateline_figures(pl.col("text")))
        are_copies[are_copies.nonzero()] = ~_are_corrections(*sides)
    return are_copies


def _news_of(articles: pl.DataFrame, pairs: Ints, boilerplate: Boilerplate, text: pl.Expr) -> list[Words]:
    """Split each side of the pairs into words, without the outlets' boilerplate."""
    rows, positions = np.unique(pairs, return_inverse=True)
    words = compared_words(articles[rows].with_columns(text=text))
    news = words.without(boilerplate.covers(words))
    return [news.take(side) for side in positions.reshape(-1, 2).T]


def _shared_runs(words: Words, partners: Words) -> Flags:
    """Flag each word that starts a run which the article's partner has too."""
    runs = words.run_hashes(COPIES.shingle)
    partner_runs = pl.Series(partners.run_hashes(COPIES.shingle) + partners.rows.astype(np.uint64))
    return (runs > 0) & pl.Series(runs + words.rows.astype(np.uint64)).is_in(partner_runs.implode()).to_numpy()


def _adds_nothing(words: Words, partners: Words) -> Flags:
    """Tell whether each article shares most of its runs with its partner, and has no passage of its own."""

    def per_article(flags: Flags) -> Ints:
        return np.bincount(words.rows[flags], minlength=len(words))

    unshared_runs = (words.run_hashes(COPIES.shingle) > 0) & ~_shared_runs(words, partners)
    positions = np.arange(len(unshared_runs))
    stretch_so_far = positions - np.maximum.accumulate(np.where(unshared_runs, -1, positions))
    shares_most = per_article(unshared_runs) <= (1 - TUNING.shared_runs) * words.lengths
    return shares_most & (per_article(stretch_so_far >= TUNING.passage_words) == 0)


def _are_corrections(later: Words, earlier: Words) -> Flags:
    """Tell whether each pair differs in a fact. One that merely comes or goes with a whole paragraph does not count."""
    added = _shortest_new_fact(later, earlier)
    removed = _shortest_new_fact(earlier, later)
    return (added < TUNING.passage_words) | (removed <= COPIES.shingle) | (np.isfinite(added) & np.isfinite(removed))


def _shortest_new_fact(words: Words, partners: Words) -> Floats:
    """Count the words of each article's shortest stretch that states a fact and is not in its partner, or infinity."""
    shared_starts = np.flatnonzero(_shared_runs(words, partners))
    is_unshared = np.ones(len(words.term_ids), bool)
    for step in range(COPIES.shingle):
        is_unshared[shared_starts + step] = False
    stretches = np.cumsum(~is_unshared) + words.fields
    facts = is_unshared & _are_facts(words.terms)[words.term_ids]
    shortest = np.full(len(words), np.inf)
    np.minimum.at(shortest, words.rows[facts], np.bincount(stretches[is_unshared])[stretches[facts]])
    return shortest


def _are_facts(terms: pl.Series) -> Flags:
    """Flag the folded words that a correction changes: figures, in digits or spelt out, and negations."""
    return (terms.str.contains(r"\p{N}") | terms.is_in(_fact_words())).to_numpy()


def _without_dateline_figures(text: pl.Expr) -> pl.Expr:
    """Drop the date and the credit of a dateline, since each outlet gives a copy its own."""
    opening = text.str.extract(_OPENING, 0).fill_null("")
    return opening.str.replace_all(_DATE_OR_CREDIT, " ") + text.str.strip_prefix(opening)


@cache
def _fact_words() -> list[str]:
    lists = [word_list(language, name) for language in _FACT_LANGUAGES for name in ("facts", "amounts")]
    return fold(pl.Series([word for words in lists for word in words])).to_list()
