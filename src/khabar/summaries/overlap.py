"""The default method: take the sentences that are expected to share most with a summary that a person would make.

Each sentence gets a chance of being in that summary. Those chances give every n-gram, a word or a pair of words, an
expected count. A sentence is worth the chance that each of its n-grams is wanted once more, so a repeat adds little.
"""

import numpy as np
from scipy.special import pdtrc

from khabar.summaries.options import Length
from khabar.summaries.sentences import Sentences
from khabar.summaries.tuning import TUNING
from khabar.types import Flags, Ints

MEASURED_TOGETHER = 300  # in a group of more sentences, measuring all after each choice is slower than one at a time


class ExpectedOverlap:
    """The `Worth` of the default method. Each word makes two uses of n-grams: itself, and the pair that it begins.

    Attributes:
        values: A slot for each use, n-gram by n-gram. An n-gram's slots hold the chance that it is wanted more than 0
            times, more than once, and so on.
        first_slots: For each use, the first slot of its n-gram.
        slots: For each use, its slot while nothing is taken. A second use in one sentence has the second slot.
        taken: At an n-gram's first slot, how often the summary has it.
        gains: The sum of the values of each sentence that has been measured since the last was taken.
    """

    def __init__(self, sentences: Sentences, length: Length) -> None:
        words = sentences.words
        self.sentence_of_use = np.repeat(np.arange(len(words)), 2 * words.lengths)
        order, is_new_ngram = _sort_ngrams(sentences)
        chances = _chances(sentences, length)[self.sentence_of_use]
        chances[2 * np.cumsum(words.lengths[words.lengths > 0]) - 1] = 0  # a sentence's last word begins no pair
        numbers = np.arange(len(order))
        first_slots = np.maximum.accumulate(numbers * is_new_ngram)
        expected = np.bincount(first_slots, chances[order])[first_slots]
        self.values = -np.expm1(-expected)  # Poisson's tail from 0, which is far quicker than the general one
        later = np.flatnonzero(~is_new_ngram)
        self.values[later] = pdtrc(later - first_slots[later], expected[later])
        self.first_slots = np.empty_like(order)
        self.first_slots[order] = first_slots
        is_new_in_sentence = is_new_ngram | (np.diff(self.sentence_of_use[order], prepend=-1) != 0)
        self.slots = np.empty_like(order)
        self.slots[order] = first_slots + numbers - np.maximum.accumulate(numbers * is_new_in_sentence)
        self.taken = np.zeros_like(order)
        self.gains: dict[int, float] = {}
        self.first_uses = (2 * words.field_starts[::2]).tolist()
        self.group_bounds = [(start, end) for start, end in sentences.bounds for _ in range(start, end)]
        overhead = TUNING.overhead_in_sentences if length.in_sentences else TUNING.overhead_words
        self.costs = (words.lengths + overhead).tolist()

    def of(self, sentences: list[int]) -> float:
        gain = 0.0
        cost = 0
        for sentence in sentences:
            if sentence not in self.gains:
                self._measure(sentence)
            gain += self.gains[sentence]
            cost += self.costs[sentence]
        return gain / cost

    def take(self, sentence: int) -> None:
        np.add.at(self.taken, self.first_slots[self.first_uses[sentence] : self.first_uses[sentence + 1]], 1)
        self.gains.clear()

    def _measure(self, sentence: int) -> None:
        start, end = self.group_bounds[sentence]
        measured = range(start, end) if end - start <= MEASURED_TOGETHER else range(sentence, sentence + 1)
        uses = slice(self.first_uses[measured.start], self.first_uses[measured.stop])
        # Only a sentence that is already taken can run past its slots, and its gain is never asked for.
        values = self.values.take(self.slots[uses] + self.taken[self.first_slots[uses]], mode="clip")
        gains = np.bincount(self.sentence_of_use[uses] - measured.start, values, len(measured))
        self.gains.update(zip(measured, gains.tolist(), strict=True))


def _sort_ngrams(sentences: Sentences) -> tuple[Ints, Flags]:
    """Order the uses by n-gram, group and sentence. In that order, flag each n-gram's first use in a group."""
    words = sentences.words
    alone = len(words.terms)  # two numbers that no term has stand in for a second word
    past_the_end = alone + 1
    term_ids = words.term_ids.astype(np.min_scalar_type(past_the_end))  # 16 bits sort several times as quickly
    firsts = np.repeat(term_ids, 2)
    seconds = np.full_like(firsts, alone)
    seconds[1::2] = np.where(np.diff(words.rows, append=-1) == 0, np.roll(term_ids, -1), past_the_end)
    order = np.lexsort((seconds, firsts))
    keys = (np.repeat(sentences.group_term_ids, 2) * (past_the_end + 1) + seconds)[order]
    return order, np.diff(keys, prepend=-1) != 0


def _chances(sentences: Sentences, length: Length) -> np.ndarray:
    """Estimate each sentence's chance of being in a person's summary of that length."""
    sizes = sentences.words.lengths
    weights = _weights(sentences)
    wanted = length.budget(sentences.sum_over_group(sizes))
    offered = sentences.sum_over_group(weights if length.in_sentences else weights * sizes)
    return np.minimum(weights * wanted / np.maximum(offered, 1e-12), 1)


def _weights(sentences: Sentences) -> np.ndarray:
    """Favour the early sentences, and those whose words recur or are in the title or the opening."""
    terms = sentences.group_term_ids
    is_fit = sentences.table["is_fit"].to_numpy()
    fit_before = np.cumsum(is_fit) - is_fit
    ranks = fit_before - fit_before[np.arange(len(sentences)) - sentences.table["order"].to_numpy()]
    in_opening = (np.bincount(terms, (ranks == 0)[sentences.words.rows]) > 0)[terms]
    title_words = sentences.sum_over_words(sentences.in_title & sentences.is_content)
    opening_words = sentences.sum_over_words(in_opening & sentences.is_content)
    recurrence = sentences.sum_over_words(np.log(np.bincount(terms))[terms] * sentences.is_content)
    recurrence = recurrence / (sentences.words.lengths + TUNING.overhead_words)
    return (
        (ranks + 1.0) ** -TUNING.position_decay
        * (1 + TUNING.title_weight * sentences.share_of_best(title_words))
        * (1 + TUNING.opening_weight * sentences.share_of_best(opening_words))
        * np.sqrt(TUNING.least_recurrence + sentences.share_of_best(recurrence))
        * np.where(is_fit, 1, TUNING.unfit_weight)
    )
