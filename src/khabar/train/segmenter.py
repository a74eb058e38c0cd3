"""Fit the word segmenter's CRF on correctly spaced Urdu."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import regex

from khabar.errors import InputError
from khabar.paths import user_path
from khabar.text.boundaries import INSIDE, PART, URDU_LETTER, WORD, Segmenter, Vocabulary, symbols
from khabar.text.crf import Features, fit_crf
from khabar.text.segmenting import segment
from khabar.train.fitting import Trained, destination, hold_out, read_lines, save

JOINER = "\u200c"
_FOLDS = 10


def train_segmenter(file: str | Path, out: str | Path, *, encoding: str | None = None) -> Trained:
    """Learn from a sentence on each line, and save `segmenter.zip` in the folder `out`.

    A space ends a word, and a zero-width non-joiner a part of a compound.
    """
    source = user_path(file)
    target = destination(out, "segmenter", source)
    training, held_out = hold_out(read_spaced(source, encoding), source)
    sentences = [list(_parts(line)) for line in training]
    counts = [Counter(part for parts in sentences[fold::_FOLDS] for part, _ in parts) for fold in range(_FOLDS)]
    total = sum(counts, Counter[str]())
    # Each sentence is read with the words of the other folds, or the CRF would learn that every word is known.
    others = [Vocabulary(total - own) for own in counts]
    examples = (_example(parts, others[place % _FOLDS]) for place, parts in enumerate(sentences))
    crf = fit_crf(examples, l1=0.25, l2=0.3, rounds=100)
    model = Segmenter(crf, Vocabulary(total))
    score = boundary_f1([segment(without_spaces(line), model) for line in held_out], held_out)
    return save(target, crf, Trained(target.path, len(training), len(held_out), "boundary F1", score), words=total)


def read_spaced(path: Path, encoding: str | None = None) -> list[str]:
    lines = [" ".join(line.split()) for line in read_lines(path, encoding) if regex.search(URDU_LETTER, line, regex.V1)]
    if not any(" " in line for line in lines):
        raise InputError(f"{path} has no spaced Urdu text: give a sentence on each line, with a space after each word.")
    return lines


def without_spaces(line: str) -> str:
    return line.replace(" ", "").replace(JOINER, "")


def boundary_f1(guesses: Sequence[str], truths: Sequence[str]) -> float:
    """Over the spaces inside the lines. A space between the parts of a compound is an error."""
    found, wanted = (
        {
            (row, end)
            for row, line in enumerate(lines)
            for end in accumulate(map(len, line.replace(JOINER, "").split()[:-1]))
        }
        for lines in (guesses, truths)
    )
    return 2 * len(found & wanted) / (len(found) + len(wanted)) if found or wanted else 1.0


def _parts(line: str) -> Iterator[tuple[str, str]]:
    for word in line.split():
        for place, part in enumerate(filter(None, map(symbols, word.split(JOINER)))):
            yield part, PART if place else WORD


def _example(parts: list[tuple[str, str]], vocabulary: Vocabulary) -> tuple[Features, list[str]]:
    labels = [label for part, first in parts for label in [first] + [INSIDE] * (len(part) - 1)]
    return vocabulary.features("".join(part for part, _ in parts)), labels
