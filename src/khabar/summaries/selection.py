"""Greedy choice of sentences, under the rules that hold for every method.

A method says only what sentences are worth. `choose` keeps to the length, leaves out repeats, contradictions and
sentences that are not fit to quote, and brings along the context that a sentence needs. Sentences go by their numbers
in `Sentences`.
"""

import heapq
from collections import Counter
from collections.abc import Iterator
from typing import Protocol

import numpy as np
import polars as pl

from khabar.summaries.clashes import Clashes
from khabar.summaries.options import Length
from khabar.summaries.sentences import Sentences
from khabar.summaries.tuning import TUNING
from khabar.text.words import running_total


class Worth(Protocol):
    """What sentences would add to their group's summary. One object serves all the groups of one `Sentences`."""

    def of(self, sentences: list[int]) -> float:
        """Rate a sentence together with the context that it would bring along. The highest is taken first.

        The worth of the same sentences may fall as others are taken, but must never grow: `choose` rates again only
        the best candidate. A low worth does not keep a sentence out of a summary that still has room.
        """

    def take(self, sentence: int) -> None:
        """Note that the sentence is in the summary."""


class Scores:
    """The `Worth` of a method that scores each sentence once."""

    def __init__(self, scores: np.ndarray) -> None:
        self.scores = scores.tolist()

    def of(self, sentences: list[int]) -> float:
        return sum(map(self.scores.__getitem__, sentences)) / len(sentences)

    def take(self, sentence: int) -> None:
        """Do nothing, since taking one sentence changes no other's score."""


def choose(sentences: Sentences, worth: Worth, length: Length) -> Iterator[list[int]]:
    """Choose the sentences of each group's summary.

    Args:
        sentences: The candidates.
        worth: The method's opinion of them. It is told of each sentence that is taken while the summary has room.
        length: How long each summary is.

    Returns:
        For each of `sentences.bounds`, the numbers of its sentences, in order. Only a story may have none.
    """
    chooser = _Chooser(sentences, worth, length)
    return (chooser.summary(range(start, end)) for start, end in sentences.bounds)


class _Chooser:
    def __init__(self, sentences: Sentences, worth: Worth, length: Length) -> None:
        self.sentences = sentences
        self.worth = worth
        self.length = length
        self.sizes = sentences.words.lengths.tolist()
        self.is_fit = sentences.table["is_fit"].to_list()
        self.articles = sentences.table["article"].to_list()
        self.priorities = sentences.table["priority"].to_list()
        self.clashes = Clashes(sentences)
        self.repeats = _Repeats(sentences)
        self.taken: set[int] = set()
        self.most_together = TUNING.most_together
        ties = pl.DataFrame(sentences.ties, {"sentence": pl.Int64, "needed": pl.Int64}, orient="row")
        needs = ties.group_by("sentence").agg("needed")
        self.needs: dict[int, list[int]] = dict(zip(needs["sentence"], needs["needed"].to_list(), strict=True))

    def summary(self, group: range) -> list[int]:
        budget = self.length.budget(sum(self.sizes[group.start : group.stop]))
        self.most_together = TUNING.most_together
        heap = self._rated(group)
        openings = {self.articles[sentence]: (rating, sentence) for rating, sentence in reversed(heap)}
        self.repeats.begin({sentence for _, sentence in openings.values()})
        required = sorted(filter(self.priorities.__getitem__, group), key=self.priorities.__getitem__)
        if len(openings) > 1 and not required:  # several articles have no one order, so the best opening begins
            required = [min(openings.values())[1]]
        heapq.heapify(heap)
        chosen: list[int] = []
        overlong: list[list[int]] = []
        while passage := self._pop_required(required) or self._pop_best(heap):
            cost = self._cost(passage)
            # A count of words is approached from either side, so half of the last passage may overrun it.
            if (cost if self.length.in_sentences else cost / 2) > budget:
                overlong.append(passage)
            elif not self._is_vetoed(passage):
                budget -= cost
                chosen += passage
                if budget <= 0:
                    break
                if self.length.in_sentences:  # a passage that has no room left need not be rated
                    self.most_together = min(self.most_together, budget)
                self._take(passage, group, heap)
            if chosen and len(overlong) >= TUNING.most_misses and not self.length.in_sentences:
                break
        if chosen or overlong:
            return sorted(chosen) or min(overlong[: TUNING.most_misses], key=self._cost)
        if self.sentences.is_story:
            return []
        return [max(group, key=lambda sentence: (self.is_fit[sentence], self.sizes[sentence] > 0))]

    def _is_vetoed(self, passage: list[int]) -> bool:
        """Refuse a contradiction, and a repeat unless it has priority: a new toll is news in the same old words."""
        is_repeat = self.repeats.are_among(passage) and not any(self.priorities[sentence] for sentence in passage)
        return is_repeat or self.clashes.are_among(passage)

    def _rated(self, sentences: range | list[int]) -> list[tuple[float, int]]:
        """Make an entry of the heap for each sentence that can be quoted. The best has the lowest rating."""
        return [
            (-self.worth.of(passage), sentence)
            for sentence in sentences
            if self.is_fit[sentence] and (passage := self._with_context(sentence))
        ]

    def _pop_required(self, required: list[int]) -> list[int]:
        """Remove the last of the required sentences that can be had, and give it with its context."""
        while required:
            if passage := self._with_context(required.pop()):
                return passage
        return []

    def _pop_best(self, heap: list[tuple[float, int]]) -> list[int]:
        """Remove the best sentence from the heap, and give it with its context. Ratings there may be out of date."""
        while heap:
            _, sentence = heapq.heappop(heap)
            if passage := self._with_context(sentence):
                rating = -self.worth.of(passage)
                if not heap or rating <= heap[0][0]:
                    return passage
                heapq.heappush(heap, (rating, sentence))
        return []

    def _with_context(self, sentence: int) -> list[int]:
        """List the sentence and all that it needs, less those taken. The list is empty if any cannot be had."""
        passage = [] if sentence in self.taken else [sentence]
        if sentence not in self.needs:
            return passage
        for member in passage:  # it grows as this goes
            for needed in self.needs.get(member, ()):
                if needed not in self.taken and needed not in passage:
                    passage.append(needed)
                    is_quotable = self.is_fit[needed] or self._is_quoted_scrap(needed, member)
                    if len(passage) > self.most_together or not is_quotable:
                        return []
        return sorted(passage)

    def _is_quoted_scrap(self, sentence: int, neighbour: int) -> bool:
        return neighbour in self.needs.get(sentence, ()) and self.sizes[sentence] < TUNING.fewest_words

    def _cost(self, passage: list[int]) -> int:
        return len(passage) if self.length.in_sentences else sum(self.sizes[sentence] for sentence in passage)

    def _take(self, passage: list[int], group: range, heap: list[tuple[float, int]]) -> None:
        self.repeats.take(passage)
        self.clashes.take(passage)
        for sentence in passage:
            self.taken.add(sentence)
            self.worth.take(sentence)
        # The sentences that need these as their context now come cheaper.
        following = range(passage[0] + 1, min(group.stop, passage[-1] + TUNING.most_together))
        for entry in self._rated([sentence for sentence in following if sentence in self.needs]):
            heapq.heappush(heap, entry)


class _Repeats:
    """Finds the sentences of a group that say again what a taken one says, by the content words that they share.

    Attributes:
        terms: The content terms of the sentences, end to end. A sentence that has none gives all its terms.
        articles: The article of each sentence.
        openings: The first sentence that can be quoted of each article of the group.
        contents: The content terms of each of its sentences that has been looked at.
    """

    def __init__(self, sentences: Sentences) -> None:
        words = sentences.words
        content_counts = sentences.sum_over_words(sentences.is_content).astype(int)
        is_compared = sentences.is_content | np.repeat(content_counts == 0, words.lengths)
        self.terms = words.term_ids[is_compared].data
        self.first_terms = running_total(np.where(content_counts, content_counts, words.lengths)).tolist()
        self.articles = sentences.table["article"].to_list()
        self.begin(set())

    def begin(self, openings: set[int]) -> None:
        """Go on to the next group."""
        self.openings = openings
        self.contents: dict[int, set[int]] = {}
        self.taken_with_term: dict[int, list[int]] = {}

    def are_among(self, passage: list[int]) -> bool:
        """Tell whether any sentence of the passage repeats a taken one, or an earlier one of the passage."""
        for index, sentence in enumerate(passage):
            content = self._content(sentence)
            sharers = [other for term in self.taken_with_term.keys() & content for other in self.taken_with_term[term]]
            for earlier in passage[:index]:
                sharers += [earlier] * len(content & self.contents[earlier])
            fewest = max(1, min(len(content), TUNING.few_words) * TUNING.repeat_across_articles)
            if len(sharers) >= fewest:
                for other, count in Counter(sharers).items():
                    if count >= fewest and self._is_repeat(sentence, other, count):
                        return True
        return False

    def take(self, passage: list[int]) -> None:
        for sentence in passage:
            for term in self._content(sentence):
                self.taken_with_term.setdefault(term, []).append(sentence)

    def _content(self, sentence: int) -> set[int]:
        if sentence not in self.contents:
            self.contents[sentence] = set(self.terms[self.first_terms[sentence] : self.first_terms[sentence + 1]])
        return self.contents[sentence]

    def _is_repeat(self, sentence: int, other: int, shared_count: int) -> bool:
        share = TUNING.repeat_across_articles
        if self.articles[sentence] == self.articles[other]:
            share = TUNING.repeat_in_article
        elif {sentence, other} <= self.openings and 2 * shared_count > TUNING.few_words:
            share = TUNING.repeat_in_openings
        other_size = max(len(self.contents[other]), TUNING.few_words)
        return shared_count >= share * min(len(self.contents[sentence]), other_size)
