"""The default method: take the sentences that are expected to share most with a summary that a person would make.

Each sentence gets a chance of being in that summary. Those chances give every word and pair of words an expected
count, and a sentence is worth the chance that each of its words is wanted once more. So a repeat adds little.
"""

import numpy as np
from scipy.special import pdtrc

from khabar.summaries.options import Length
from khabar.summaries.sentences import Sentences
from khabar.types import Ints

DECAY = 0.2  # how fast the chance falls down the article
TITLE, OPENING = 3, 0.5  # how much it rises with the words of the title, and of the first sentence
# What a sentence costs beside its words. Where only sentences are counted, a long one costs little more than a short.
OVERHEAD, OVERHEAD_IN_SENTENCES = 5, 25


class ExpectedOverlap:
    def __init__(self, sentences: Sentences, length: Length) -> None:
        words, sizes = sentences.words, sentences.words.lengths
        weights = _weights(sentences)
        wanted = np.array([length.budget(size) for size in sentences.total(sizes).tolist()])
        spread = sentences.total(weights * (1 if length.in_sentences else sizes))
        chances = np.minimum(weights * wanted / np.maximum(spread, 1e-12), 1)

        # Each word makes two cells: itself, and the pair that it begins.
        alone, last = len(words.terms), len(words.terms) + 1
        follower = np.where(np.diff(words.rows, append=-1) == 0, np.roll(words.term_ids, -1), last)
        keys = (
            sentences.kinds[:, None] * (last + 1) + np.column_stack([np.full_like(follower, alone), follower])
        ).ravel()
        order = np.argsort(keys, kind="stable")
        keys, owners = keys[order], words.rows[order >> 1]
        opens = np.diff(keys, prepend=-1) != 0
        grams, seen = np.cumsum(opens) - 1, _ranks_in_runs(opens)
        # From a gram's first place on: the chance that it is wanted more than 0 times, more than once, and so on.
        self.values = pdtrc(seen, np.bincount(grams, chances[owners])[grams]) * (keys % (last + 1) != last)
        self.firsts, self.places = np.empty_like(order), np.empty_like(order)
        self.firsts[order] = np.arange(len(order)) - seen
        self.places[order] = _ranks_in_runs(opens | (np.diff(owners, prepend=-1) != 0))
        self.places += self.firsts
        self.used = np.zeros_like(order)
        # Until a group's first sentence is taken, the gains are these, which are far quicker to sum all at once.
        self.gains = sentences.count(self.values[self.places].reshape(-1, 2).sum(axis=1)).tolist()
        self.groups: list[int] = sentences.groups.tolist()
        self.begun: set[int] = set()
        self.starts = (2 * words.field_starts[::2]).tolist()
        self.costs = (sizes + (OVERHEAD_IN_SENTENCES if length.in_sentences else OVERHEAD)).tolist()

    def of(self, sentences: list[int]) -> float:
        gain = cost = 0.0
        for sentence in sentences:
            if self.groups[sentence] in self.begun:
                cells = slice(self.starts[sentence], self.starts[sentence + 1])
                gain += float(self.values[self.places[cells] + self.used[self.firsts[cells]]].sum())
            else:
                gain += self.gains[sentence]
            cost += self.costs[sentence]
        return gain / cost

    def take(self, sentence: int) -> None:
        self.begun.add(self.groups[sentence])
        np.add.at(self.used, self.firsts[self.starts[sentence] : self.starts[sentence + 1]], 1)


def _weights(sentences: Sentences) -> np.ndarray:
    """How likely each sentence is, on no scale: early ones, and those whose words recur or are in the title."""
    words, kinds, is_content = sentences.words, sentences.kinds, sentences.is_content
    is_fit, orders = sentences.table["is_fit"].to_numpy(), sentences.table["order"].to_numpy()
    fit_before = np.cumsum(is_fit) - is_fit
    ranks = fit_before - fit_before[np.arange(len(orders)) - orders]
    in_opening = np.bincount(kinds, (ranks == 0)[words.rows])[kinds] > 0
    recurrence = sentences.count(np.log(np.bincount(kinds))[kinds] * is_content) / (words.lengths + OVERHEAD)
    return (
        (ranks + 1.0) ** -DECAY
        * (1 + TITLE * sentences.of_best(sentences.count(sentences.in_title & is_content)))
        * (1 + OPENING * sentences.of_best(sentences.count(in_opening & is_content)))
        * np.sqrt(0.05 + sentences.of_best(recurrence))
        * np.where(is_fit, 1, 1e-3)
    )


def _ranks_in_runs(opens: np.ndarray) -> Ints:
    places = np.arange(len(opens))
    return places - np.maximum.accumulate(np.where(opens, places, 0))
