"""Where words start in a run of letters with no spaces: what the segmenter's CRF sees, and what it answers."""

import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property
from math import inf, log

import regex

from khabar.text.crf import Crf, Features
from khabar.text.normalise import fold_letter

WORD, PART, INSIDE = "W", "P", "I"  # a letter starts a word, starts a later part of a compound, or neither
DIGIT, FOREIGN, PERCENT = "0", "a", "%"
URDU_LETTER = r"[\p{Arabic}&&\p{L}]"
LONGEST_WORD = 14

_SPANS = [(start, start + size) for size in (1, 2, 3, 4) for start in range(-max(size, 2), 1 + (size == 1))]
_MARGIN = 4
_UNSEEN_LETTER_COST = 2.5  # about the entropy of a letter, in nats


@cache
def _symbols_of(letter: str) -> str:
    """Folded Urdu letters, or one symbol for every digit and another for every letter of another script."""
    kinds = ((URDU_LETTER, None), (r"\p{N}", DIGIT), ("[%٪]", PERCENT), (r"\p{L}", FOREIGN))
    return "".join(
        next((symbol or folded for kind, symbol in kinds if regex.match(kind, folded, regex.V1)), "")
        for folded in fold_letter(letter)
    )


def symbols(text: str) -> str:
    return "".join(map(_symbols_of, unicodedata.normalize("NFC", text)))


@dataclass(frozen=True)
class Vocabulary:
    """How often each word, or part of a compound, occurs."""

    counts: dict[str, int]

    @cached_property
    def _costs(self) -> dict[str, float]:
        return {word: self._rarest - log(count) for word, count in self.counts.items()}

    @cached_property
    def _rarest(self) -> float:
        return log(1 + sum(self.counts.values()))

    def features(self, letters: str) -> Features:
        padded = "^" * _MARGIN + letters + "$" * _MARGIN
        return [
            [f"{kind}:{padded[place + start : place + end]}" for kind, (start, end) in enumerate(_SPANS)] + reading
            for place, reading in enumerate(self._readings(letters), _MARGIN)
        ]

    def _readings(self, letters: str) -> Features:
        """At each letter, how a model of single words would read the text with a break there, and without one."""
        size, costs = len(letters), self._costs
        spans = [
            (start, end, costs.get(letters[start:end], self._rarest + _UNSEEN_LETTER_COST * (end - start)))
            for start in range(size)
            for end in range(start + 1, min(start + LONGEST_WORD, size) + 1)
        ]
        before, after = [(0.0, "^")] + [(inf, "")] * size, [(inf, "")] * size + [(0.0, "$")]
        for start, end, cost in spans:
            if before[start][0] + cost < before[end][0]:
                before[end] = before[start][0] + cost, letters[start:end]
        for start, end, cost in reversed(spans):
            if after[end][0] + cost < after[start][0]:
                after[start] = after[end][0] + cost, letters[start:end]
        across = [(inf, "")] * size
        for start, end, cost in spans:
            whole = before[start][0] + cost + after[end][0]
            for place in range(start + 1, end):
                if whole < across[place][0]:
                    across[place] = whole, letters[start:end]
        readings = []
        for (cost_before, left), (cost_after, right), (unbroken, word) in zip(before, after, across, strict=False):
            gain = round(max(-16, min(16, unbroken - cost_before - cost_after)) / 2)
            known = "".join(str(min(len(piece), 4) * (piece in costs)) for piece in (left, right, word))
            words = [f"l:{left}", f"r:{right}", f"p:{left} {right}"] if gain > -3 else []
            readings.append([f"g:{gain}", f"k:{known}", f"s:{known}{gain > 0}", *words])
        return readings


@dataclass(frozen=True, eq=False)
class Segmenter:
    crf: Crf
    vocabulary: Vocabulary

    def label(self, letters: str) -> list[tuple[str, float]]:
        return self.crf.label(self.vocabulary.features(letters))
