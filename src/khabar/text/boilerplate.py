"""Boilerplate: the runs of words that an outlet puts around its news, such as share bars and datelines.

A run is boilerplate when many articles repeat it, it is long or keeps to one end of the text, and those
articles have little else in common. The last test spares quotations, names and copies of one story.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp

from khabar.text.weights import unit_rows, weigh
from khabar.text.words import Words
from khabar.types import Flags, Floats, Ints

LONG_RUN = 8
RUN_LENGTHS = (LONG_RUN, 3, 2, 1)
OPENERS = 0
MIN_ARTICLES = 5
CORPUS_SHARE, OUTLET_SHARE = 0.02, 0.2  # either will do, so that a small outlet's habits count too
EDGE_WORDS, EDGE_SHARE = 20, 0.8
TOP_WORDS = 40  # a repeated headline and a byline may come above a share bar
FIXED_ARTICLES = 10  # in so many articles, a subject's own word would also be used outside its phrase
CAPTION_WORDS = 80  # the most that come above a share bar
TAG_WORDS = 4  # the most in a label that punctuation sets off from a headline: "Video:", "- The Post"
OWN_WORDS = 8  # an article with fewer left over is a copy, not news inside boilerplate
# Mean cosine among a run's articles, above that among any articles. A short run may be a subject's own phrase;
# a long or fixed one that a whole section repeats is still boilerplate, unless its articles report one event.
ONE_SUBJECT, ONE_EVENT = 0.03, 0.1


@dataclass(frozen=True)
class Boilerplate:
    runs: dict[int, Ints]  # hashes of runs, by their length; and under OPENERS, of the words of those that open bodies

    @classmethod
    def find(cls, words: Words, outlets: Ints) -> "Boilerplate":
        """`words` holds each text once; `outlets` numbers their outlets, with one number for all unknown ones."""
        is_figure = words.terms.str.contains(r"^\d+$").to_numpy()[words.term_ids]
        carriers, suspect = {}, np.zeros(len(is_figure), bool)
        near, far = _edges(words, EDGE_WORDS), _edges(words, TOP_WORDS)
        uses = np.bincount(words.term_ids).astype(np.int32)[words.term_ids]
        for length in RUN_LENGTHS:
            hashes = words.run_hashes(length)
            # Longest first, so that a share bar does not condemn each of its words wherever they appear.
            is_new = ~(suspect | np.roll(suspect, 1 - length)) & (hashes > 0)
            # A word or two may lean to the top by chance, and a lone figure always does.
            edges = far if length > 2 else np.where(is_figure & (length == 1), 0, near)
            edge = np.where(edges == np.roll(edges, 1 - length), edges, 0)
            found = pl.DataFrame({"run": hashes, "row": words.rows, "edge": edge, "uses": uses}).filter(is_new)
            carriers[length] = _widespread(_repeated(found) if length == LONG_RUN else _at_one_end(found), outlets)
            carriers[length] = _without_spills(carriers[length], hashes, length)
            suspect |= _covered(hashes, carriers[length]["run"].unique().to_numpy(), length)
        rest = words.without(suspect)
        has_news = rest.lengths >= np.minimum(OWN_WORDS, words.lengths / 2)
        news = unit_rows(weigh(rest.counts()))
        runs = {length: _unrelated(carriers[length], news, has_news, length) for length in RUN_LENGTHS}
        return cls(runs | {OPENERS: _openers(words, cls(runs).covers(words))})

    def covers(self, words: Words) -> Flags:
        """A flag for each word. An article that is boilerplate and nothing else keeps its words."""
        covered = np.zeros(len(words.term_ids), bool)
        for length, runs in self.runs.items():
            if length != OPENERS and len(runs):
                covered |= _covered(words.run_hashes(length), runs, length)
        has_more = np.bincount(words.rows[~covered], minlength=len(words)) > 0
        return covered & has_more[words.rows]

    def heads(self, words: Words, covered: Flags) -> Flags:
        """The covered stretches that are near the top of a body, and mostly of words that open other bodies."""
        stretches, depths = number_passages(words, covered)[covered], words.depths[covered]
        is_opener = np.isin(words.run_hashes(1)[covered], self.runs.get(OPENERS, ())) & (depths < CAPTION_WORDS)
        is_opener &= words.fields[covered] % 2 == 1
        found = covered.copy()
        found[covered] = (2 * np.bincount(stretches, is_opener) > np.bincount(stretches))[stretches]
        return found


def number_passages(words: Words, covered: Flags) -> Ints:
    """Covered words share a number when no other word, and no end of a field, parts them."""
    return np.cumsum(covered & (~np.roll(covered, 1) | (words.depths == 0)))


def _openers(words: Words, covered: Flags) -> Ints:
    if not covered.any():
        return np.zeros(0, np.uint64)
    stretches = number_passages(words, covered)
    opening = covered & np.isin(stretches, stretches[covered & (words.depths == 0) & (words.fields % 2 == 1)])
    hashes, counts = np.unique(words.run_hashes(1)[opening], return_counts=True)
    return hashes[counts >= MIN_ARTICLES]


def _edges(words: Words, top_words: int) -> Ints:
    """For each word: 1 near the start of its field, -1 near the end, else 0."""
    places = np.arange(len(words.term_ids))
    first, last = words.field_starts[words.fields], words.field_starts[words.fields + 1] - 1
    is_body = last - first >= 2 * EDGE_WORDS
    top, bottom = (np.minimum(reach, (last - first) // 4) for reach in (top_words, EDGE_WORDS))
    clauses = np.cumsum(words.after_break)
    is_tag = (np.bincount(clauses)[clauses] <= TAG_WORDS) & (clauses[first] != clauses[last])
    opens = np.where(is_body, places - first < top, is_tag & (clauses == clauses[first]))
    closes = np.where(is_body, last - places < bottom, is_tag & (clauses == clauses[last]))
    return opens.astype(np.int8) - closes


def _covered(hashes: Ints, runs: Ints, length: int) -> Flags:
    starts = np.flatnonzero(pl.Series(hashes).is_in(pl.Series(runs).implode()).to_numpy())
    covered = np.zeros(len(hashes), bool)
    covered[starts[:, None] + np.arange(length)] = True
    return covered


def _repeated(found: pl.DataFrame, among: pl.DataFrame | None = None) -> pl.DataFrame:
    runs = np.sort((found if among is None else among)["run"].to_numpy())
    frequent = runs[MIN_ARTICLES - 1 :][runs[MIN_ARTICLES - 1 :] == runs[: 1 - MIN_ARTICLES]]
    return found.filter(pl.col("run").is_in(pl.Series(frequent).unique().implode()))


def _at_one_end(found: pl.DataFrame) -> pl.DataFrame:
    found = _repeated(found, among=found.filter(pl.col("edge") != 0))
    shares = found.group_by("run").agg(share=pl.max_horizontal((pl.col("edge") == side).mean() for side in (1, -1)))
    return found.join(shares.filter(pl.col("share") >= EDGE_SHARE), on="run", how="semi")


def _widespread(found: pl.DataFrame, outlets: Ints) -> pl.DataFrame:
    """The (run, row) pairs of the runs that enough of the corpus, or of one outlet, repeats.

    A run is fixed if its first word is used nowhere but in it, and only at an edge.
    """
    pairs = found.select("run", "row").unique()
    pairs = pairs.with_columns(outlet=outlets[pairs["row"].to_numpy()])
    counts = pairs.group_by("run", "outlet").len()
    needed = np.maximum(MIN_ARTICLES, OUTLET_SHARE * np.bincount(outlets)[counts["outlet"].to_numpy()])
    counts = counts.with_columns(is_habit=counts["len"] >= pl.Series(needed))
    runs = counts.group_by("run").agg(pl.sum("len"), pl.col("is_habit").any())
    runs = runs.filter(pl.col("is_habit") | (pl.col("len") >= CORPUS_SHARE * len(outlets)))
    fixed = (
        found.join(runs, on="run", how="semi")
        .group_by("run")
        .agg(is_fixed=(pl.col("edge") != 0).sum() == pl.first("uses"))
    )
    return pairs.join(fixed, on="run").sort("run", "row")


def _without_spills(carriers: pl.DataFrame, hashes: Ints, length: int) -> pl.DataFrame:
    """Drop runs that overlap a much commoner one: a share bar's end with the word that most often follows it."""
    if carriers.is_empty() or length == 1:
        return carriers
    found = pl.DataFrame({"run": hashes}).join(
        carriers["run"].value_counts(), on="run", how="left", maintain_order="left"
    )
    commonest = pl.col("count").fill_null(0).rolling_max(2 * length - 1, min_samples=1, center=True)
    spills = found.with_columns(spills=commonest > 2 * pl.col("count")).drop_nulls().group_by("run").mean()
    return carriers.join(spills.filter(pl.col("spills") > 0.5), on="run", how="anti", maintain_order="left")


def _unrelated(carriers: pl.DataFrame, news: sp.csr_array, has_news: Flags, length: int) -> Ints:
    """The runs whose articles are about different things."""
    carriers = carriers.filter(has_news[carriers["row"].to_numpy()])
    runs, run_ids = np.unique(carriers["run"].to_numpy(), return_inverse=True)
    ones = np.ones(len(carriers), np.float32)
    members = sp.csr_array((ones, (run_ids, carriers["row"].to_numpy())), (len(runs), len(has_news)))
    everyone = sp.csr_array(has_news[None, :].astype(np.float32))
    excess = _mean_cosine(members, news) - _mean_cosine(everyone, news)
    sizes, is_fixed = members.sum(axis=1), np.bincount(run_ids, carriers["is_fixed"].to_numpy()) > 0
    is_formula = (length == LONG_RUN) | ((length > 2) & (sizes >= FIXED_ARTICLES) & is_fixed)
    return runs[(sizes >= MIN_ARTICLES) & (excess < np.where(is_formula, ONE_EVENT, ONE_SUBJECT))]


def _mean_cosine(members: sp.csr_array, vectors: sp.csr_array) -> Floats:
    sizes = members.sum(axis=1)
    return ((members @ vectors).power(2).sum(axis=1) - sizes) / np.maximum(sizes * (sizes - 1), 1)
