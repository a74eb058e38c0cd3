"""The default method: take the sentences that are expected to share most with a summary that a person would make.

Each sentence gets a chance of being in that summary. Those chances give every n-gram, a word or a pair of words, an
expected count. A sentence is worth the chance that each of its n-grams is wanted once more, so a repeat adds little.
"""

import numpy as np
from scipy.special import pdtrc

from khabar.summaries.options import Length
from khabar.summaries.sentences import Sentences, stable_order
from khabar.summaries.tuning import TUNING
from khabar.text.words import running_total
from khabar.types import Flags, Ints


class ExpectedOverlap:
    """The `Worth` of the default method.

    Most n-grams are used once in their group, and are worth the same whatever is taken. Only the uses of the others
    are listed. The lists are views of arrays, since a view gives a few numbers far more quickly than its array does.

    Attributes:
        values: A slot for each use, n-gram by n-gram. An n-gram's slots hold the chance that it is wanted more than 0
            times, more than once, and so on. They move up by one whenever the summary takes the n-gram.
        first_slots: For each use, sentence by sentence, the first slot of its n-gram.
        last_slots: For each use, the last slot of its n-gram.
        slots: For each use, its own slot. A second use in one sentence has the second slot.
        lone_gains: For each sentence, the sum of the values of its n-grams that are used once.
        first_gains: For each sentence, the sum of all its values while nothing is taken.
        begun: The groups of which a sentence is taken.
    """

    def __init__(self, sentences: Sentences, length: Length) -> None:
        sizes = sentences.words.lengths
        chances = _chances(sentences, length)
        sentence_of_use, is_new_ngram = _recurring_ngrams(sentences)
        numbers = np.arange(len(sentence_of_use), dtype=np.int32)
        first_slots = np.maximum.accumulate(numbers * is_new_ngram)
        is_new_in_sentence = is_new_ngram | (np.diff(sentence_of_use, prepend=-1) != 0)
        slots = first_slots + numbers - np.maximum.accumulate(numbers * is_new_in_sentence)
        expected = np.bincount(first_slots, chances[sentence_of_use])[first_slots]
        values = _poisson_tails(numbers - first_slots, expected)

        use_counts = np.bincount(sentence_of_use, minlength=len(sentences))
        ngram_counts = (2 * sizes - 1).clip(0)
        lone_gains = (ngram_counts - use_counts) * -np.expm1(-chances)
        by_sentence = stable_order(sentence_of_use)
        self.values = values.data
        self.first_slots = first_slots[by_sentence].data
        self.last_slots = (first_slots + np.bincount(first_slots)[first_slots] - 1)[by_sentence].data
        self.slots = slots[by_sentence].data
        self.first_uses = running_total(use_counts).tolist()
        self.lone_gains = lone_gains.tolist()
        self.first_gains = (np.bincount(sentence_of_use, values[slots], len(sentences)) + lone_gains).tolist()
        self.groups = sentences.groups.tolist()
        self.begun: set[int] = set()
        overhead = TUNING.overhead_in_sentences if length.in_sentences else TUNING.overhead_words
        self.costs = (sizes + overhead).tolist()

    def of(self, sentences: list[int]) -> float:
        gain = 0.0
        cost = 0
        for sentence in sentences:
            gain += self._gain(sentence) if self.groups[sentence] in self.begun else self.first_gains[sentence]
            cost += self.costs[sentence]
        return gain / cost

    def take(self, sentence: int) -> None:
        self.begun.add(self.groups[sentence])
        uses = slice(self.first_uses[sentence], self.first_uses[sentence + 1])
        values = self.values
        for first, last in zip(self.first_slots[uses], self.last_slots[uses], strict=True):
            values[first:last] = values[first + 1 : last + 1]

    def _gain(self, sentence: int) -> float:
        slots = self.slots[self.first_uses[sentence] : self.first_uses[sentence + 1]]
        return sum(map(self.values.__getitem__, slots)) + self.lone_gains[sentence]


def _recurring_ngrams(sentences: Sentences) -> tuple[Ints, Flags]:
    """List the sentence of each use of an n-gram that recurs in its group, n-gram by n-gram. Flag each one's first."""
    terms = sentences.group_term_ids
    rows = sentences.words.rows
    recurs = (np.bincount(terms) > 1)[terms]
    words = sentences.words_by_term[recurs[sentences.words_by_term]]
    is_new_word = np.diff(terms[words], prepend=-1) != 0

    # A pair can recur only if both its words do. The pairs start out in the order of their second words.
    follows_recurring = np.roll(recurs, 1) & (np.diff(rows, prepend=-1) == 0)
    pairs = words[follows_recurring[words]] - 1
    pairs = pairs[stable_order(terms[pairs])]
    is_new_pair = (np.diff(terms[pairs], prepend=-1) != 0) | (np.diff(terms[pairs + 1], prepend=-1) != 0)
    pair_recurs = ~(is_new_pair & np.roll(is_new_pair, -1))
    return rows[np.concatenate([words, pairs[pair_recurs]])], np.concatenate([is_new_word, is_new_pair[pair_recurs]])


def _poisson_tails(counts: Ints, expected: np.ndarray) -> np.ndarray:
    """Give the chance that a thing with each expected count comes more than so many times."""
    # Most counts are 0 or 1, whose formula is far quicker than the general one.
    tails = -np.expm1(-expected) - counts * expected * np.exp(-expected)
    higher = np.flatnonzero(counts > 1)
    tails[higher] = pdtrc(counts[higher], expected[higher])
    return tails


def _chances(sentences: Sentences, length: Length) -> np.ndarray:
    """Estimate each sentence's chance of being in a person's summary of that length."""
    sizes = sentences.words.lengths
    weights = _weights(sentences)
    wanted = length.budget(sentences.sum_over_group(sizes))
    offered = sentences.sum_over_group(weights if length.in_sentences else weights * sizes)
    return np.minimum(weights * wanted / np.maximum(offered, 1e-12), 1)


def _weights(sentences: Sentences) -> np.ndarray:
    """Favour the early sentences, and those whose words recur or are in the title or the opening."""
    is_fit = sentences.table["is_fit"].to_numpy()
    fit_before = np.cumsum(is_fit) - is_fit
    ranks = fit_before - fit_before[np.arange(len(sentences)) - sentences.table["order"].to_numpy()]
    content = np.flatnonzero(sentences.is_content)
    terms = sentences.group_term_ids[content]
    rows = sentences.words.rows[content]
    uses = np.bincount(terms)
    in_opening = np.zeros(len(uses), bool)
    in_opening[terms[(ranks == 0)[rows]]] = True
    title_words = np.bincount(rows, sentences.in_title[content], len(sentences))
    opening_words = np.bincount(rows, in_opening[terms], len(sentences))
    recurrence_sums = np.bincount(rows, np.log(uses[terms]), len(sentences))
    recurrence = recurrence_sums / (sentences.words.lengths + TUNING.overhead_words)
    return (
        (ranks + 1.0) ** -TUNING.position_decay
        * (1 + TUNING.title_weight * sentences.share_of_best(title_words))
        * (1 + TUNING.opening_weight * sentences.share_of_best(opening_words))
        * np.sqrt(TUNING.least_recurrence + sentences.share_of_best(recurrence))
        * np.where(is_fit, 1, TUNING.unfit_weight)
    )
