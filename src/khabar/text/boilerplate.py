"""Boilerplate: the runs of words that an outlet puts around its news, such as share bars and datelines.

A run is boilerplate when many articles repeat it, it is long or keeps to one end of the text, and those
articles have little else in common. The last test spares quotations, names and copies of one story.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp
from numpy.lib.stride_tricks import sliding_window_view

from khabar.text.tuning import BOILERPLATE
from khabar.text.weights import unit_rows, weigh
from khabar.text.words import Words, are_among, ranges, repeated
from khabar.types import Flags, Floats, Ints

LONG_RUN = 8
OPENERS = 0


@dataclass(frozen=True)
class Boilerplate:
    """The boilerplate of a corpus, as saved models store it.

    Attributes:
        runs: The hashes of the runs, by their length. Under `OPENERS` are those of the words that open bodies.
    """

    runs: dict[int, Ints]

    @classmethod
    def find(cls, words: Words, outlets: Ints) -> "Boilerplate":
        """Learn the boilerplate of some articles.

        Args:
            words: The articles, with each text once.
            outlets: The number of each article's outlet. All unknown outlets share one number.
        """
        suspects, is_suspect = _suspects(words, outlets)
        if not is_suspect.any():
            return cls({length: np.zeros(0, np.uint64) for length in [*suspects, OPENERS]})
        rest = words.without(is_suspect)
        has_news = rest.lengths >= np.minimum(BOILERPLATE.news_words, words.lengths / 2)
        news = unit_rows(weigh(rest.counts()))
        runs = {length: _unrelated(pairs, news, has_news, length) for length, pairs in suspects.items()}
        return cls(runs | {OPENERS: _openers(words, cls(runs).covers(words))})

    def covers(self, words: Words) -> Flags:
        """Flag each word that is boilerplate. An article that is boilerplate and nothing else keeps its words."""
        covered = np.zeros(len(words.term_ids), bool)
        for length, runs in self.runs.items():
            if length != OPENERS and len(runs):
                covered[_positions(words.run_hashes(length), runs)[:, None] + np.arange(length)] = True
        has_more = words.sums(covered) < words.lengths
        return covered & np.repeat(has_more, words.lengths)

    def heads(self, words: Words, positions: Ints) -> Flags:
        """Flag each passage of these covered words if it is near the top of a body, and mostly of openers."""
        passages = number_passages(words, positions)
        is_near_top = (words.fields[positions] % 2 == 1) & (words.depths_at(positions) < BOILERPLATE.caption_words)
        is_opener = is_near_top & np.isin(words.run_hashes_at(positions, 1), self.runs.get(OPENERS, ()))
        return 2 * np.bincount(passages, is_opener) > np.bincount(passages)


def number_passages(words: Words, positions: Ints) -> Ints:
    """Give the covered words at these positions one number for as long as no word or end of a field parts them."""
    return np.cumsum((np.diff(positions, prepend=-2) > 1) | (words.depths_at(positions) == 0)) - 1


def _openers(words: Words, covered: Flags) -> Ints:
    """Hash the words that are often in a passage of boilerplate with which a body starts."""
    positions = np.flatnonzero(covered)
    passages = number_passages(words, positions)
    opens_body = (words.depths_at(positions) == 0) & (words.fields[positions] % 2 == 1)
    return _repeated(words.run_hashes_at(positions[np.isin(passages, passages[opens_body])], 1))


def _suspects(words: Words, outlets: Ints) -> tuple[dict[int, pl.DataFrame], Flags]:
    """List the widespread runs of each length, with their articles, and flag the words of those runs."""
    is_figure = words.terms.str.contains(r"^\d+$").to_numpy().take(words.term_ids)
    near = _edges(words, BOILERPLATE.edge_words)
    far = _edges(words, BOILERPLATE.top_words)
    # A word or two may keep to the top by chance, and a lone figure always does.
    edges_by_length = {LONG_RUN: far, 3: far, 2: near, 1: near * ~is_figure}
    term_uses = np.bincount(words.term_ids)
    is_suspect = np.zeros(len(is_figure), bool)
    suspects = {}
    for length, word_edges in edges_by_length.items():  # longest first, or a share bar would condemn each of its words
        hashes = words.run_hashes(length)
        is_new = ~(is_suspect | np.roll(is_suspect, 1 - length)) & (hashes > 0)
        edges = word_edges * (word_edges == np.roll(word_edges, 1 - length))
        runs = _repeated(hashes[is_new]) if length == LONG_RUN else _at_one_end(hashes, edges, is_new)
        starts = _positions(hashes, runs)
        new = starts[is_new[starts]]
        uses = pl.DataFrame({"run": hashes[new], "row": words.fields[new] >> 1, "at_edge": edges[new] != 0})
        uses = uses.with_columns(term_uses=term_uses[words.term_ids[new]])
        uses = uses.with_columns(is_long_opening=_open_at_length(words, new) & (length == LONG_RUN))
        widespread = _widespread(uses, outlets)
        suspects[length] = _without_spills(widespread, hashes, starts, length)
        starts = starts[_positions(hashes[starts], suspects[length]["run"])]
        is_suspect[starts[:, None] + np.arange(length)] = True
    return suspects, is_suspect


def _open_at_length(words: Words, starts: Ints) -> Flags:
    """Flag the runs near the top that overlap in a passage too long for any name. Even a rare one is then a habit."""
    passages = np.cumsum(np.diff(starts, prepend=-2) > 1)
    sizes = np.bincount(passages)[passages] + LONG_RUN - 1
    return (sizes >= BOILERPLATE.passage_words) & (words.depths_at(starts) < BOILERPLATE.top_words)


def _edges(words: Words, top_words: int) -> Ints:
    """Mark each word with 1 near the start of its field, with -1 near the end, and else with 0."""
    sizes = np.diff(words.field_starts)
    starts = words.field_starts[:-1][sizes > 0]
    ends = words.field_starts[1:][sizes > 0]
    # In a headline, only a short clause at either end counts.
    breaks = np.concatenate([[0], np.flatnonzero(words.after_break), [len(words.after_break)]])
    first_clause = breaks[breaks.searchsorted(starts, "right")] - starts
    last_clause = ends - breaks[breaks.searchsorted(ends) - 1]
    tag_words = np.minimum(BOILERPLATE.tag_words, ends - starts - 1)
    is_body = ends - starts > 2 * BOILERPLATE.edge_words
    quarters = (ends - starts - 1) // 4
    top = np.where(is_body, quarters.clip(max=top_words), first_clause * (first_clause <= tag_words))
    bottom = np.where(is_body, quarters.clip(max=BOILERPLATE.edge_words), last_clause * (last_clause <= tag_words))
    edges = np.zeros(len(words.after_break), np.int8)
    edges[ranges(starts, top)] = 1
    edges[ranges(ends - bottom, bottom)] = -1
    return edges


def _positions(hashes: Ints, runs: Ints | pl.Series) -> Ints:
    return np.flatnonzero(are_among(hashes, runs))


def _repeated(hashes: Ints) -> Ints:
    return repeated(hashes, BOILERPLATE.min_articles)


def _at_one_end(hashes: Ints, edges: Ints, is_counted: Flags) -> Ints:
    """List the repeated runs that are nearly always at the start, or nearly always at the end."""
    runs = _repeated(hashes[is_counted & (edges != 0)])

    def count(is_wanted: Flags) -> Ints:
        ordered = np.sort(hashes[is_counted & is_wanted])
        return ordered.searchsorted(runs, "right") - ordered.searchsorted(runs)

    at_one_end = np.maximum(count(edges == 1), count(edges == -1))
    return runs[at_one_end / count(are_among(hashes, runs)) >= BOILERPLATE.edge_share]


def _widespread(uses: pl.DataFrame, outlets: Ints) -> pl.DataFrame:
    """List the (`run`, `row`) pairs of the runs that enough of the corpus, or of one outlet, repeats.

    A run `is_fixed` if its first word is used nowhere but in it, and only at an edge.
    """
    is_fixed = pl.sum("at_edge") == pl.first("term_uses")
    opens_many = pl.sum("is_long_opening") >= BOILERPLATE.fixed_articles
    runs = uses.group_by("run").agg(is_fixed=is_fixed, opens_many=opens_many)
    pairs = uses.select("run", "row").sort("run", maintain_order=True)  # the uses come in the order of their rows
    pairs = pairs.filter(pl.any_horizontal(pl.all().ne_missing(pl.all().shift())))
    by_outlet = pairs.group_by("run", outlet=pl.Series(outlets).gather(pairs["row"])).len()
    needed = np.maximum(BOILERPLATE.min_articles, BOILERPLATE.outlet_share * np.bincount(outlets))
    is_habit = pl.col("len") >= pl.Series(needed).gather(by_outlet["outlet"])
    spread = by_outlet.with_columns(is_habit=is_habit).group_by("run").agg(pl.any("is_habit"), pl.sum("len"))
    is_common = pl.col("len") >= BOILERPLATE.corpus_share * len(outlets)
    widespread = runs.join(spread, on="run").filter(pl.col("is_habit") | is_common | pl.col("opens_many"))
    return pairs.join(widespread.select("run", "is_fixed"), on="run", maintain_order="left")


def _without_spills(pairs: pl.DataFrame, hashes: Ints, starts: Ints, length: int) -> pl.DataFrame:
    """Drop runs that overlap a much commoner one: a share bar's end with the word that most often follows it."""
    if pairs.is_empty():
        return pairs
    uses = pl.DataFrame({"run": hashes[starts], "start": starts}).join(pairs["run"].value_counts(), on="run")
    counts = np.zeros(len(hashes), np.uint32)
    counts[uses["start"]] = uses["count"]
    commonest = sliding_window_view(np.pad(counts, length - 1), 2 * length - 1)[uses["start"].to_numpy()].max(axis=1)
    shares = uses.select("run", spills=pl.Series(commonest) > 2 * uses["count"]).group_by("run").mean()
    return pairs.join(shares.filter(pl.col("spills") > 0.5), on="run", how="anti", maintain_order="left")


def _unrelated(pairs: pl.DataFrame, news: sp.csr_array, has_news: Flags, length: int) -> Ints:
    """List the runs whose articles are about different things."""
    pairs = pairs.filter(has_news[pairs["row"].to_numpy()])
    runs, run_ids, sizes = np.unique(pairs["run"].to_numpy(), return_inverse=True, return_counts=True)
    ones = np.ones(len(pairs), np.float32)
    members = sp.csr_array((ones, (run_ids, pairs["row"].to_numpy())), (len(runs), len(has_news)))
    everyone = sp.csr_array(has_news[None, :].astype(np.float32))
    excess = _mean_cosine(members, news) - _mean_cosine(everyone, news)
    is_fixed = np.bincount(run_ids, pairs["is_fixed"].to_numpy()) > 0
    is_formula = (length == LONG_RUN) | ((length > 2) & (sizes >= BOILERPLATE.fixed_articles) & is_fixed)
    most_excess = np.where(is_formula, BOILERPLATE.one_event, BOILERPLATE.one_subject)
    return runs[(sizes >= BOILERPLATE.min_articles) & (excess < most_excess)]


def _mean_cosine(members: sp.csr_array, vectors: sp.csr_array) -> Floats:
    sizes = members.sum(axis=1)
    return ((members @ vectors).power(2).sum(axis=1) - sizes) / np.maximum(sizes * (sizes - 1), 1)
