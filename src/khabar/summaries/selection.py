"""Greedy choice of sentences, under the rules that hold for every method."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Protocol

import numpy as np

from khabar.summaries.options import Length
from khabar.summaries.sentences import Sentences

MOST_TOGETHER = 8  # a sentence that would bring more along is left out
# The share of content words that makes a sentence a repeat. An author seldom says a thing twice; two outlets do,
# above all in their first sentences.
SAME_ARTICLE, OTHER_ARTICLE, TWO_OPENINGS = 0.75, 0.5, 0.3
FEW_WORDS = 6  # fewer than this, found again inside a longer sentence, are no repeat
MISSES = 5  # how many sentences that overrun the length are passed over before the summary ends


class Worth(Protocol):
    """What sentences would add to their group's summary, given those already taken. It never grows as more are."""

    def of(self, sentences: list[int]) -> float: ...

    def take(self, sentence: int) -> None: ...


class Scores:
    """The worth of sentences that a method scores one by one."""

    def __init__(self, scores: np.ndarray) -> None:
        self.scores = scores.tolist()

    def of(self, sentences: list[int]) -> float:
        return sum(self.scores[sentence] for sentence in sentences) / len(sentences)

    def take(self, sentence: int) -> None:
        """Taking one sentence changes no other's score."""


def choose(sentences: Sentences, worth: Worth, length: Length) -> Iterator[list[int]]:
    """The sentences of the summary, for each of `sentences.bounds`."""
    chooser = _Chooser(sentences, worth, length)
    return (chooser.summary(range(*bounds)) for bounds in sentences.bounds)


class _Chooser:
    def __init__(self, sentences: Sentences, worth: Worth, length: Length) -> None:
        self.worth, self.length, self.words = worth, length, sentences.words
        self.sizes = sentences.words.lengths.tolist()
        self.costs = [1] * len(sentences) if length.in_sentences else self.sizes
        self.is_fit, self.rows = sentences.table["is_fit"].to_list(), sentences.table["row"].to_list()
        self.is_stop_term = sentences.is_stop_term
        self.needs: dict[int, list[int]] = defaultdict(list)
        for sentence, needed in sentences.ties.tolist():
            self.needs[sentence].append(needed)

    def summary(self, group: range) -> list[int]:
        budget = self.length.budget(sum(self.sizes[group.start : group.stop]))
        self.taken: dict[int, int] = {}  # how many content words each has
        self.holders: dict[int, list[int]] = defaultdict(list)
        heap = [(-self.worth.of(new), first) for first in group if self.is_fit[first] and (new := self._company(first))]
        # Several articles have no one order, so their summary begins with the best of their openings.
        openings = {self.rows[first]: (value, first) for value, first in reversed(heap)}
        opening = min(openings.values())[1] if len(openings) > 1 else None
        self.openings = {first for _, first in openings.values()}
        heap += [] if opening is None else [(-np.inf, opening)]
        heapq.heapify(heap)
        spent, misses, overlong = 0, 0, []
        while heap and spent < budget and (misses < MISSES or not self.taken):
            if not (new := self._company(first := heapq.heappop(heap)[1])):
                continue
            if heap and first != opening and (value := self.worth.of(new)) < -heap[0][0]:
                heapq.heappush(heap, (-value, first))
                continue
            cost = sum(self.costs[sentence] for sentence in new)
            if spent + (cost if self.length.in_sentences else cost / 2) > budget:
                overlong.append((cost, new))
                misses += not self.length.in_sentences
            elif not self._repeat(new, contents := list(map(self._content, new))):
                spent += cost
                self._take(new, contents)
                # Those that lean on the new ones now come cheaper.
                for later in range(new[0] + 1, min(group.stop, new[-1] + MOST_TOGETHER)):
                    if later in self.needs and self.is_fit[later] and (rest := self._company(later)):
                        heapq.heappush(heap, (-self.worth.of(rest), later))
        if self.taken:
            return sorted(self.taken)
        if overlong:
            return min(overlong[:MISSES], key=lambda found: found[0])[1]
        return [max(group, key=lambda sentence: (self.is_fit[sentence], self.sizes[sentence] > 0, -sentence))]

    def _company(self, sentence: int) -> list[int]:
        """The sentence and all that it needs, less those taken. Empty if they cannot all be had."""
        company = [] if sentence in self.taken else [sentence]
        if sentence not in self.needs:
            return company
        for member in company:
            for needed in self.needs.get(member, ()):
                if needed not in self.taken and needed not in company:
                    company.append(needed)
                    is_quoted_on = member in self.needs.get(needed, ()) and self.sizes[needed] < 3
                    if len(company) > MOST_TOGETHER or not (self.is_fit[needed] or is_quoted_on):
                        return []
        return sorted(company)

    def _content(self, sentence: int) -> set[int]:
        terms = self.words.term_ids[slice(*self.words.field_starts[2 * sentence + 1 : 2 * sentence + 3])]
        return set(terms[~self.is_stop_term[terms]].tolist() or terms.tolist())

    def _repeat(self, new: list[int], contents: list[set[int]]) -> bool:
        """Whether any of them says again what a taken sentence says, or an earlier one among them."""
        for place, (sentence, content) in enumerate(zip(new, contents, strict=True)):
            shared = Counter(chain.from_iterable(self.holders.get(term, ()) for term in content))
            others = [
                (other, n, self.taken[other]) for other, n in shared.items() if 2 * n >= min(len(content), FEW_WORDS)
            ]
            others += [(new[earlier], len(content & own), len(own)) for earlier, own in enumerate(contents[:place])]
            for other, count, size in others:
                share = TWO_OPENINGS if {sentence, other} <= self.openings and 2 * count > FEW_WORDS else OTHER_ARTICLE
                share = SAME_ARTICLE if self.rows[other] == self.rows[sentence] else share
                if count and count >= share * min(len(content), max(size, FEW_WORDS)):
                    return True
        return False

    def _take(self, new: list[int], contents: list[set[int]]) -> None:
        for sentence, content in zip(new, contents, strict=True):
            self.worth.take(sentence)
            self.taken[sentence] = len(content)
            for term in content:
                self.holders[term].append(sentence)
