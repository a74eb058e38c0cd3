"""One pass over the articles, a batch at a time, for all that the filters need to know of their words."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from khabar.parallel import thread_map
from khabar.progress import task
from khabar.text.boilerplate import Boilerplate
from khabar.text.cleaning import BATCH
from khabar.text.copies import signatures
from khabar.text.noise import without_html
from khabar.text.tokeniser import split_words
from khabar.text.words import Words
from khabar.types import Ints

FURNITURE_SAMPLE = 3000
TEASER_BYTES = 200
CLAUSE_WORDS = 6  # on end, without punctuation: more than a name or a term has
# Japanese and Korean are written in several of Unicode's scripts at once. The ones left out count as one more.
_SCRIPTS = ["Latin", "Arabic", "Cyrillic", "Greek", "Hebrew", "Devanagari", "Bengali", "Han Hiragana Katakana Hangul"]


@dataclass(frozen=True)
class Measures:
    """A value, or a row of them, for each article."""

    words: Ints  # in the body, or in the title where there is no body
    foreign_words: Ints  # outside the script that most of the article's words are in
    foreign_clause_words: Ints  # those of them that stand in clauses
    fingerprints: Ints  # equal for the same words in the same order
    signatures: Ints  # of what is not boilerplate
    boilerplate: Boilerplate


def compared_words(articles: pl.DataFrame) -> Words:
    """Outlets give a copy their own title, so a title counts only where the body is too short to tell by."""
    titles = articles.select(pl.when(pl.col("text").str.len_bytes() < TEASER_BYTES).then("title").otherwise(pl.lit("")))
    return split_words(without_html(titles.to_series()), without_html(articles["text"]))


def measure(articles: pl.DataFrame) -> Measures:
    sample = articles.sample(min(len(articles), FURNITURE_SAMPLE), seed=0).unique("text", maintain_order=True)
    boilerplate = Boilerplate.find(compared_words(sample), sample["source"].fill_null("").rank("dense").to_numpy())

    def measure_batch(batch: pl.DataFrame) -> tuple[Ints, ...]:
        words = compared_words(batch)
        in_title, in_body = np.diff(words.field_starts).reshape(-1, 2).T
        news = words.without(boilerplate.covers(words))
        found = np.where(in_body, in_body, in_title), *_foreign_words(words), _fingerprints(words), signatures(news)
        advance(len(batch))
        return found

    with task("Reading the words", len(articles)) as advance:
        parts = thread_map(measure_batch, articles.iter_slices(BATCH))
    words, foreign_words, in_clauses, fingerprints, minima = map(np.concatenate, zip(*parts, strict=True))
    return Measures(words, foreign_words, in_clauses, fingerprints, minima, boilerplate)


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
    in_clauses = foreign[np.bincount(runs)[runs] >= CLAUSE_WORDS]
    return np.bincount(rows[foreign], minlength=len(words)), np.bincount(rows[in_clauses], minlength=len(words))


def _fingerprints(words: Words) -> Ints:
    starts = words.field_starts[::2]
    places = (np.arange(len(words.term_ids)) - starts[words.rows]).astype(np.uint64)
    totals = np.cumsum(pl.Series(words.run_hashes(1) + places).hash().to_numpy())
    return np.diff(np.concatenate([np.zeros(1, np.uint64), totals])[starts])
