"""The veto on a sentence whose figure contradicts one that the summary already has."""

from collections import defaultdict
from typing import NamedTuple

from khabar.summaries.sentences import Sentences

_Key = tuple[int, str]  # a group and a measure


class _Figure(NamedTuple):
    article: int
    is_toll: bool
    low: float
    high: float


class Clashes:
    """Finds the sentences that give a second value for a figure.

    A toll has one value in a whole summary. Any other word may count several things within one article.
    """

    def __init__(self, sentences: Sentences) -> None:
        self.taken: dict[_Key, list[_Figure]] = defaultdict(list)
        self.figures: dict[int, list[tuple[_Key, _Figure]]] = defaultdict(list)
        table = sentences.figures.hstack(sentences.table.select("group", "article")[sentences.figures["sentence"]])
        for sentence, group, measure, *figure in table.select("sentence", "group", "measure", *_Figure._fields).rows():
            self.figures[sentence].append(((group, measure), _Figure(*figure)))

    def are_among(self, passage: list[int]) -> bool:
        """Tell whether any sentence of the passage contradicts a taken one, or another of the passage."""
        stated = self._stated(passage)
        for key, figure in stated:
            others = self.taken[key] + [other for other_key, other in stated if other_key == key]
            if any(_contradict(figure, other) for other in others):
                return True
        return False

    def take(self, passage: list[int]) -> None:
        for key, figure in self._stated(passage):
            self.taken[key].append(figure)

    def _stated(self, passage: list[int]) -> list[tuple[_Key, _Figure]]:
        return [pair for sentence in passage for pair in self.figures.get(sentence, ())] if self.figures else []


def _contradict(figure: _Figure, other: _Figure) -> bool:
    is_one_count = figure.is_toll or figure.article != other.article
    return is_one_count and (figure.low > other.high or other.low > figure.high)
