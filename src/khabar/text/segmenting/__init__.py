"""Urdu word segmentation: restore missing spaces and close stray ones, trusting the writer where in doubt."""

from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

import regex

from khabar.errors import InputError
from khabar.text.crf import ModelFile
from khabar.text.languages import word_list
from khabar.text.languages.stems import stem_urdu
from khabar.text.languages.stopwords import stop_words
from khabar.text.segmenting.boundaries import INSIDE, LONGEST_WORD, NOT_URDU, WORD, Segmenter, Vocabulary, symbols

SHIPPED = Path(str(files("khabar.text.languages"))) / "ur"

_CHUNK = regex.compile(r"(?:https?://|www\.)\S+(*SKIP)(*FAIL)|([\p{L}\p{N}%٪][\p{L}\p{M}\p{N}\p{Cf}%٪]*)")
_ENDS_A_WORD = "ےں"
_GAP_AFTER = "اآدڈذرڑزژوؤ"  # these never join the next letter, so a missing space does not show
_NUMBER_ENDINGS = ("ء", "ئ", "ھ", "واں", "ویں")  # years and ordinals
_CASE_MARKS = ("کا", "کی", "کے", "کو", "نے", "سے", "میں", "پر")
_CONFIDENT = 0.9
_WINDOW = 2000  # letters decoded at a time, which bounds the memory that an endless line takes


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
