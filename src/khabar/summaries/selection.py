"""Greedy choice of sentences, under the rules that hold for every method.

A method says only what sentences are worth. `choose` keeps to the length, leaves out repeats, contradictions and
sentences that are not fit to quote, and brings along the context that a sentence needs. Sentences go by their numbers
in `Sentences`.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Protocol

import numpy as np

from khabar.summaries.clashes import Clashes
from khabar.summaries.options import Length
from khabar.summaries.sentences import Sentences
from khabar.summaries.tuning import TUNING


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
        return sum(self.scores[sentence] for sentence in sentences) / len(sentences)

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
        self.taken: set[int] = set()
        self.needs: dict[int, list[int]] = defaultdict(list)
        for sentence, needed in sentences.ties.tolist():
            self.needs[sentence].append(needed)

    def summary(self, group: range) -> list[int]:
        budget = self.length.budget(sum(self.sizes[group.start : group.stop]))
        heap = self._rated(group)
        openings = {self.articles[sentence]: (rating, sentence) for rating, sentence in reversed(heap)}
        repeats = _Repeats(self.sentences, self.articles, {sentence for _, sentence in openings.values()})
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
            elif not self._is_vetoed(passage, repeats):
                budget -= cost
                chosen += passage
                if budget <= 0:
                    break
                repeats.take(passage)
                self.clashes.take(passage)
                self._take(passage, group, heap)
            if chosen and len(overlong) >= TUNING.most_misses and not self.length.in_sentences:
                break
        if chosen or overlong:
            return sorted(chosen) or min(overlong[: TUNING.most_misses], key=self._cost)
        if self.sentences.is_story:
            return []
        return [max(group, key=lambda sentence: (self.is_fit[sentence], self.sizes[sentence] > 0))]

    def _is_vetoed(self, passage: list[int], repeats: "_Repeats") -> bool:
        """Refuse a contradiction, and a repeat unless it has priority: a new toll is news in the same old words."""
        has_priority = any(self.priorities[sentence] for sentence in passage)
        return (repeats.are_among(passage) and not has_priority) or self.clashes.are_among(passage)

    def _rated(self, sentences: range | list[int]) -> list[tuple[float, int]]:
        """Make an entry of the heap for each sentence that can be quoted. The best has the lowest rating."""
        passages = ((sentence, self._with_context(sentence)) for sentence in sentences if self.is_fit[sentence])
        return [(-self.worth.of(passage), sentence) for sentence, passage in passages if passage]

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
                    is_quoted_scrap = member in self.needs.get(needed, ()) and self.sizes[needed] < TUNING.fewest_words
                    if len(passage) > TUNING.most_together or not (self.is_fit[needed] or is_quoted_scrap):
                        return []
        return sorted(passage)

    def _cost(self, passage: list[int]) -> int:
        return len(passage) if self.length.in_sentences else sum(self.sizes[sentence] for sentence in passage)

    def _take(self, passage: list[int], group: range, heap: list[tuple[float, int]]) -> None:
        for sentence in passage:
            self.taken.add(sentence)
            self.worth.take(sentence)
        # The sentences that need these as their context now come cheaper.
        following = range(passage[0] + 1, min(group.stop, passage[-1] + TUNING.most_together))
        for entry in self._rated([sentence for sentence in following if sentence in self.needs]):
            heapq.heappush(heap, entry)


@dataclass
class _Repeats:
    """Finds the sentences of one group that say again what a taken one says, by the content words that they share.

    Attributes:
        articles: The article of each sentence.
        openings: The first sentence that can be quoted of each article.
        contents: The content terms of each sentence that has been looked at.
    """

    sentences: Sentences
    articles: list[int]
    openings: set[int]
    contents: dict[int, set[int]] = field(default_factory=dict)
    taken_with_term: dict[int, list[int]] = field(default_factory=dict)

    def are_among(self, passage: list[int]) -> bool:
        """Tell whether any sentence of the passage repeats a taken one, or an earlier one of the passage."""
        for index, sentence in enumerate(passage):
            content = self.contents[sentence] = self._content(sentence)
            shared = Counter(chain.from_iterable(filter(None, map(self.taken_with_term.get, content))))
            for earlier in passage[:index]:
                shared[earlier] = len(content & self.contents[earlier])
            fewest = max(1, min(len(content), TUNING.few_words) * TUNING.repeat_across_articles)
            if any(self._is_repeat(sentence, other, count) for other, count in shared.items() if count >= fewest):
                return True
        return False

    def take(self, passage: list[int]) -> None:
        for sentence in passage:
            if sentence not in self.contents:  # one with priority is taken although it repeats
                self.contents[sentence] = self._content(sentence)
            for term in self.contents[sentence]:
                self.taken_with_term.setdefault(term, []).append(sentence)

    def _content(self, sentence: int) -> set[int]:
        words = self.sentences.words
        positions = slice(words.field_starts[2 * sentence], words.field_starts[2 * sentence + 2])
        terms = words.term_ids[positions]
        return set(terms[self.sentences.is_content[positions]].tolist() or terms.tolist())

    def _is_repeat(self, sentence: int, other: int, shared_count: int) -> bool:
        share = TUNING.repeat_across_articles
        if self.articles[sentence] == self.articles[other]:
            share = TUNING.repeat_in_article
        elif {sentence, other} <= self.openings and 2 * shared_count > TUNING.few_words:
            share = TUNING.repeat_in_openings
        other_size = max(len(self.contents[other]), TUNING.few_words)
        return shared_count >= share * min(len(self.contents[sentence]), other_size)
