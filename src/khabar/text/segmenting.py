"""Urdu word segmentation: restore missing spaces and close stray ones, trusting the writer where in doubt."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import regex

from khabar.errors import InputError
from khabar.text.boundaries import (
    DIGIT,
    FOREIGN,
    INSIDE,
    LONGEST_WORD,
    PERCENT,
    WORD,
    Segmenter,
    Vocabulary,
    symbols,
)
from khabar.text.crf import ModelFile
from khabar.text.languages import word_list
from khabar.text.stems import stem_urdu
from khabar.text.stopwords import stop_words

SHIPPED = Path(__file__).parent / "languages" / "ur"

_CHUNK = regex.compile(r"(?:https?://|www\.)\S+(*SKIP)(*FAIL)|([\p{L}\p{N}%٪][\p{L}\p{M}\p{N}\p{Cf}%٪]*)")
_NOT_URDU = DIGIT + FOREIGN + PERCENT
_ENDS_A_WORD = "ےں"
_GAP_AFTER = "اآدڈذرڑزژوؤ"  # these never join the next letter, so a missing space does not show
_NUMBER_ENDINGS = ("ء", "ئ", "ھ", "واں", "ویں")  # years and ordinals
_CASE_MARKS = ("کا", "کی", "کے", "کو", "نے", "سے", "میں", "پر")
_SURE = 0.9
_WINDOW = 2000  # letters decoded at a time, which bounds the memory that an endless line takes


def segment(text: str, model: Segmenter | str | Path | None = None) -> str:
    """The same text, with spaces added or removed. `model` may be a `khabar train segmenter` folder."""
    if not isinstance(text, str):
        raise InputError(f"Only text can be segmented, not {type(text).__name__}: give one string at a time.")
    if not isinstance(model, Segmenter):
        model = _shipped() if model is None else load_segmenter(model)
    pieces = ["", "", *_CHUNK.split(text), "", ""]  # chunks are at the odd places, with what parts them between
    for place in range(3, len(pieces) - 2, 2):
        before = pieces[place - 2].rpartition(" ")[2] if pieces[place - 1] == " " else ""
        after = pieces[place + 2] if pieces[place + 1] == " " else ""
        if after and _is_broken(model, before, pieces[place], after):
            pieces[place : place + 3] = "", "", pieces[place] + after
        elif not _is_known(model, symbols(pieces[place])):
            pieces[place] = " ".join(_split(model, symbols(before), pieces[place], symbols(after)))
    return "".join(pieces)


def load_segmenter(path: str | Path) -> Segmenter:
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
    if len(letters) > LONGEST_WORD:
        return not letters.strip(_NOT_URDU)
    forms = (letters, stem_urdu(letters))
    return not letters.strip(_NOT_URDU) or any(form in model.vocabulary.counts or form in _listed() for form in forms)


def _is_broken(model: Segmenter, before: str, first: str, second: str) -> bool:
    """Whether the space between two chunks lies inside a word."""
    left, right = symbols(first), symbols(second)
    if not (left and right) or left + right not in model.vocabulary.counts or set(left + right) & set(_NOT_URDU):
        return False
    if all(len(half) > 1 and _is_known(model, half) for half in (left, right)) or "و" in (left, right):
        return False
    context = symbols(before)[-LONGEST_WORD:]
    label, chance = model.label(context + left + right)[len(context + left)]
    return label == INSIDE and chance > _SURE


def _split(model: Segmenter, before: str, chunk: str, after: str) -> list[str]:
    marked = [(letter.start(), symbols(letter[0])) for letter in regex.finditer(r"\P{M}\p{M}*", chunk)]
    letters = "".join(folded for _, folded in marked)
    origins = [start for start, folded in marked for _ in folded]
    chances = {
        cut: chance
        for cut, chance in _word_starts(model, before[-LONGEST_WORD:], letters, after[:LONGEST_WORD])
        if cut and origins[cut - 1] != origins[cut] and chunk[origins[cut] - 1] not in "\u200c\u200d"
        if letters[cut - 1] not in _NOT_URDU or letters[cut] not in _NOT_URDU
    }
    cuts = list(chances) if len(letters) > LONGEST_WORD else _beyond_doubt(model, letters, chances)
    return [chunk[start:end] for start, end in pairwise([0, *(origins[cut] for cut in cuts), len(chunk)])]


def _word_starts(model: Segmenter, before: str, letters: str, after: str) -> Iterator[tuple[int, float]]:
    whole, end = before + letters + after, len(before + letters)
    for start in range(len(before), end, _WINDOW):
        opening = max(0, start - 2 * LONGEST_WORD)
        labels = model.label(whole[opening : start + _WINDOW + 2 * LONGEST_WORD])
        for place in range(start, min(start + _WINDOW, end)):
            if labels[place - opening][0] == WORD:
                yield place - len(before), labels[place - opening][1]


def _beyond_doubt(model: Segmenter, letters: str, chances: dict[int, float]) -> list[int]:
    """A short chunk may be a name that the model has never met, so it is cut only into words that it has."""
    words = [letters[start:end] for start, end in pairwise([0, *chances, len(letters)])]
    plain = all(_is_known(model, word) and (len(word) > 1 or word in _NOT_URDU) for word in words)
    kept = []
    for (cut, chance), (left, right) in zip(chances.items(), pairwise(words), strict=True):
        if left[-1] in _NOT_URDU or right[0] in _NOT_URDU:
            if right not in _NUMBER_ENDINGS:
                kept.append(cut)
        elif plain and chance > _SURE and _are_two_words(left, right):
            kept.append(cut)
    return kept


def _are_two_words(left: str, right: str) -> bool:
    """Names and loans are full of short words (کابل is not کا بل), so a cut needs a reason beyond the vocabulary."""
    shorter, longer = sorted((left, right), key=len)
    if left[-1] in _ENDS_A_WORD or len(shorter) > 4:
        return True
    if left[-1] not in _GAP_AFTER:  # the writer saw these letters join, and let them
        return right in _CASE_MARKS and len(left) > 3
    functional = stop_words("ur")
    return len(shorter) > 3 or (shorter in functional and (longer in functional or len(longer) > 3))
