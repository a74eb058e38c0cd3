"""Where words start in a run of letters with no spaces: what the segmenter's CRF sees, and what it answers."""

import unicodedata
from dataclasses import dataclass
from functools import cache
from math import inf, log

import regex

from khabar.text.crf import Crf, Features
from khabar.text.normalise import fold_letter

WORD = "W"  # the label of a letter that starts a word
PART = "P"  # of one that starts a later part of a compound
INSIDE = "I"  # of any other
NOT_URDU = "0%a"  # the symbols for a digit, for a per cent sign, and for a letter of another script
URDU_LETTER = r"[\p{Arabic}&&\p{L}]"
LONGEST_WORD = 14

_SPANS = [(start, start + size) for size in (1, 2, 3, 4) for start in range(-max(size, 2), 1 + (size == 1))]
_MARGIN = 4
_UNSEEN_LETTER_COST = 2.5  # about the entropy of a letter, in nats


@cache
def _symbols_of(letter: str) -> str:
    return "".join(map(_symbol, fold_letter(letter)))


def _symbol(folded: str) -> str:
    kinds = {URDU_LETTER: folded, r"\p{N}": "0", "[%٪]": "%", r"\p{L}": "a"}
    return next((symbol for kind, symbol in kinds.items() if regex.match(kind, folded, regex.V1)), "")


def symbols(text: str) -> str:
    """Keep a text's Urdu letters, folded, and put one of `NOT_URDU` for each digit, per cent sign or other letter."""
    return "".join(map(_symbols_of, unicodedata.normalize("NFC", text)))


class Vocabulary:
    """How often each word, or part of a compound, occurs. A word's cost is minus the log of its share."""

    def __init__(self, counts: dict[str, int]) -> None:
        self.counts = counts
        self._rarest = log(1 + sum(counts.values()))
        self._costs = {word: self._rarest - log(count) for word, count in counts.items()}

    def features(self, letters: str) -> Features:
        """List what the CRF sees at each letter. Saved segmenters depend on these strings."""
        padded = "^" * _MARGIN + letters + "$" * _MARGIN
        return [
            [f"{kind}:{padded[offset + start : offset + end]}" for kind, (start, end) in enumerate(_SPANS)] + reading
            for offset, reading in enumerate(self._readings(letters), _MARGIN)
        ]

    def _readings(self, letters: str) -> Features:
        """Say at each letter how a model of single words would read the text with a break there, and without one."""
        size = len(letters)
        spans = [
            (start, end, self._costs.get(letters[start:end], self._rarest + _UNSEEN_LETTER_COST * (end - start)))
            for start in range(size)
            for end in range(start + 1, min(start + LONGEST_WORD, size) + 1)
        ]
        # For each offset: the cost of the cheapest reading before, after or across it, and that reading's word there.
        before = [(0.0, "^")] + [(inf, "")] * size
        after = [(inf, "")] * size + [(0.0, "$")]
        across = [(inf, "")] * size
        for start, end, cost in spans:
            if before[start][0] + cost < before[end][0]:
                before[end] = before[start][0] + cost, letters[start:end]
        for start, end, cost in reversed(spans):
            if after[end][0] + cost < after[start][0]:
                after[start] = after[end][0] + cost, letters[start:end]
        for start, end, cost in spans:
            whole = before[start][0] + cost + after[end][0]
            for offset in range(start + 1, end):
                if whole < across[offset][0]:
                    across[offset] = whole, letters[start:end]
        readings = []
        for (cost_before, left), (cost_after, right), (unbroken, word) in zip(before, after, across, strict=False):
            gain = round(max(-16, min(16, unbroken - cost_before - cost_after)) / 2)
            known = "".join(str(min(len(piece), 4)) if piece in self._costs else "0" for piece in (left, right, word))
            words = [f"l:{left}", f"r:{right}", f"p:{left} {right}"] if gain > -3 else []
            readings.append([f"g:{gain}", f"k:{known}", f"s:{known}{gain > 0}", *words])
        return readings


@dataclass(frozen=True, eq=False)
class Segmenter:
    """A trained model of where Urdu words start, to pass to `khabar.segment`."""

    crf: Crf
    vocabulary: Vocabulary

    def label(self, letters: str) -> list[tuple[str, float]]:
        """Label each of some `symbols` as `WORD`, `PART` or `INSIDE`, with the probability of that label."""
        return self.crf.label(self.vocabulary.features(letters))
