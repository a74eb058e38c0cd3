"""One pass over the articles, a batch at a time, for all that the filters need to know of their words."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from khabar.corpus.clean.tuning import TUNING
from khabar.parallel import thread_map
from khabar.progress import task
from khabar.text.boilerplate import Boilerplate
from khabar.text.cleaning import BATCH
from khabar.text.cleaning.noise import without_html
from khabar.text.copies import signatures
from khabar.text.tokeniser import split_words
from khabar.text.words import Words
from khabar.types import Ints

# Japanese and Korean are written in several of Unicode's scripts at once. The ones left out count as one more.
_SCRIPTS = ["Latin", "Arabic", "Cyrillic", "Greek", "Hebrew", "Devanagari", "Bengali", "Han Hiragana Katakana Hangul"]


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
