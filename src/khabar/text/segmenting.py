"""Urdu word segmentation: restore missing spaces and close stray ones, trusting the writer where in doubt.

A CRF says where words start in a run of letters, and rules decide which of its answers to act on.
"""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from math import inf, log
from pathlib import Path

import regex

from khabar.errors import InputError
from khabar.text.crf import Crf, Features, ModelFile
from khabar.text.languages import word_list
from khabar.text.languages.stems import stem_urdu
from khabar.text.languages.stopwords import stop_words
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

SHIPPED = Path(str(files("khabar.text.languages"))) / "ur"

_CHUNK = regex.compile(r"(?:https?://|www\.)\S+(*SKIP)(*FAIL)|([\p{L}\p{N}%٪][\p{L}\p{M}\p{N}\p{Cf}%٪]*)")
_ENDS_A_WORD = "ےں"
_GAP_AFTER = "اآدڈذرڑزژوؤ"  # these never join the next letter, so a missing space does not show
_NUMBER_ENDINGS = ("ء", "ئ", "ھ", "واں", "ویں")  # years and ordinals
_CASE_MARKS = ("کا", "کی", "کے", "کو", "نے", "سے", "میں", "پر")
_CONFIDENT = 0.9
_WINDOW = 2000  # letters decoded at a time, which bounds the memory that an endless line takes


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


def segment(text: str, model: Segmenter | str | Path | None = None) -> str:
    """Restore the spaces that are missing between Urdu words, and close those that stand inside a word.

    Args:
        text: One Urdu text. All Arabic script is taken for Urdu. Numbers, Latin words and links are never cut.
        model: A segmenter to use in place of khabar's own: the folder that `khabar train segmenter` wrote, or the
            result of `load_segmenter`. A folder is read again at every call.

    Returns:
        The same text, with nothing changed but its spaces.
    """
    if not isinstance(text, str):
        raise InputError(f"Only text can be segmented, not {type(text).__name__}: give one string at a time.")
    if not isinstance(model, Segmenter):
        model = _shipped() if model is None else load_segmenter(model)
    pieces = ["", "", *_CHUNK.split(text), "", ""]  # chunks are at the odd indices, with what parts them between
    for index in range(3, len(pieces) - 2, 2):
        before = pieces[index - 2].rpartition(" ")[2] if pieces[index - 1] == " " else ""
        after = pieces[index + 2] if pieces[index + 1] == " " else ""
        if after and _is_broken(model, before, pieces[index], after):
            pieces[index : index + 3] = "", "", pieces[index] + after
        elif not _is_known(model, symbols(pieces[index])):
            pieces[index] = " ".join(_split(model, symbols(before), pieces[index], symbols(after)))
    return "".join(pieces)


def load_segmenter(path: str | Path) -> Segmenter:
    """Load a trained segmenter once, to use it on many texts.

    Args:
        path: The folder that `khabar train segmenter` wrote, or the `segmenter.zip` in it.

    Returns:
        A segmenter to pass to `khabar.segment`.

    Raises:
        ModelError: If the file is missing, is damaged, or comes from a later khabar.
    """
    file = ModelFile.find(path, "segmenter")
    crf, about = file.read()
    counts = about.get("words")
    if not isinstance(counts, dict) or not all(type(count) is int and count > 0 for count in counts.values()):
        raise file.damaged()
    return Segmenter(crf, Vocabulary(counts))


@cache
def _shipped() -> Segmenter:
    return load_segmenter(SHIPPED)


@cache
def _listed() -> frozenset[str]:
    names = ("stopwords", "tag_words", "nouns", "adjectives", "verbs", "irregular", "initials")
    words = [symbols(word) for name in names for entry in word_list("ur", name) for word in regex.split("[>,]", entry)]
    return frozenset([*words, *map(stem_urdu, words)])


@lru_cache(1 << 16)
def _is_known(model: Segmenter, letters: str) -> bool:
    forms = (letters, stem_urdu(letters)) if len(letters) <= LONGEST_WORD else ()
    return not letters.strip(NOT_URDU) or any(form in model.vocabulary.counts or form in _listed() for form in forms)


def _is_broken(model: Segmenter, before: str, first: str, second: str) -> bool:
    """Tell whether the space between two chunks lies inside a word."""
    left = symbols(first)
    right = symbols(second)
    if not (left and right) or left + right not in model.vocabulary.counts or set(left + right) & set(NOT_URDU):
        return False
    if all(len(half) > 1 and _is_known(model, half) for half in (left, right)) or "و" in (left, right):
        return False
    context = symbols(before)[-LONGEST_WORD:]
    label, chance = model.label(context + left + right)[len(context + left)]
    return label == INSIDE and chance > _CONFIDENT


def _split(model: Segmenter, before: str, chunk: str, after: str) -> list[str]:
    """Cut a chunk that is no known word into words, given the `symbols` on either side of it."""
    marked = [(letter.start(), symbols(letter[0])) for letter in regex.finditer(r"\P{M}\p{M}*", chunk)]
    letters = "".join(folded for _, folded in marked)
    origins = [start for start, folded in marked for _ in folded]
    chances = {}
    for cut, chance in _word_starts(model, before[-LONGEST_WORD:], letters, after[:LONGEST_WORD]):
        can_part = cut and origins[cut - 1] != origins[cut] and chunk[origins[cut] - 1] not in "\u200c\u200d"
        if can_part and (letters[cut - 1] not in NOT_URDU or letters[cut] not in NOT_URDU):
            chances[cut] = chance
    cuts = list(chances) if len(letters) > LONGEST_WORD else _beyond_doubt(model, letters, chances)
    return [chunk[start:end] for start, end in pairwise([0, *(origins[cut] for cut in cuts), len(chunk)])]


def _word_starts(model: Segmenter, before: str, letters: str, after: str) -> Iterator[tuple[int, float]]:
    whole = before + letters + after
    end = len(before + letters)
    for start in range(len(before), end, _WINDOW):
        opening = max(0, start - 2 * LONGEST_WORD)
        labels = model.label(whole[opening : start + _WINDOW + 2 * LONGEST_WORD])
        for offset, (label, chance) in enumerate(labels, opening):
            if label == WORD and start <= offset < min(start + _WINDOW, end):
                yield offset - len(before), chance


def _beyond_doubt(model: Segmenter, letters: str, chances: dict[int, float]) -> list[int]:
    """Keep only the cuts that give known words, since a short chunk may be a name that the model has never met."""
    words = [letters[start:end] for start, end in pairwise([0, *chances, len(letters)])]
    are_known = all(_is_known(model, word) and (len(word) > 1 or word in NOT_URDU) for word in words)
    kept = []
    for (cut, chance), (left, right) in zip(chances.items(), pairwise(words), strict=True):
        if left[-1] in NOT_URDU or right[0] in NOT_URDU:
            if right not in _NUMBER_ENDINGS:
                kept.append(cut)
        elif are_known and chance > _CONFIDENT and _are_two_words(left, right):
            kept.append(cut)
    return kept


def _are_two_words(left: str, right: str) -> bool:
    """Look for a reason to cut beyond the vocabulary, since names are full of short words: کابل is not کا بل."""
    shorter, longer = sorted((left, right), key=len)
    if left[-1] in _ENDS_A_WORD or len(shorter) > 4:
        return True
    if left[-1] not in _GAP_AFTER:  # the writer saw these letters join, and let them
        return right in _CASE_MARKS and len(left) > 3
    functional = stop_words("ur")
    return len(shorter) > 3 or (shorter in functional and (longer in functional or len(longer) > 3))
