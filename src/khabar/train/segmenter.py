"""Fit the word segmenter's CRF on correctly spaced Urdu."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, cycle
from pathlib import Path

import regex

from khabar.errors import InputError
from khabar.paths import user_path
from khabar.text.crf import Features, fit_crf
from khabar.text.segmenting import segment
from khabar.text.segmenting.boundaries import INSIDE, PART, URDU_LETTER, WORD, Segmenter, Vocabulary, symbols
from khabar.train.fitting import Trained, hold_out, model_destination, read_lines, save_model
from khabar.train.tuning import TUNING

JOINER = "\u200c"


def train_segmenter(file: str | Path, out: str | Path, *, encoding: str | None = None) -> Trained:
    """Train an Urdu word segmenter on correctly spaced text, and save it for `khabar.segment`.

    Args:
        file: A sentence on each line, ten or more in all. A space ends a word, and a zero-width non-joiner ends a
            part of a compound.
        out: The folder to save `segmenter.zip` in.
        encoding: The file's encoding, such as cp1256. Without it, it is found from the file.

    Returns:
        The model's path, and its boundary F1 on the last tenth of the sentences, which it did not learn from.
    """
    source = user_path(file)
    target = model_destination(out, "segmenter", source)
    training, held_out = hold_out(read_spaced(source, encoding), source)
    sentences = [list(_parts(line)) for line in training]
    folds = TUNING.vocabulary_folds
    fold_counts = [Counter(part for parts in sentences[fold::folds] for part, _ in parts) for fold in range(folds)]
    total = sum(fold_counts, Counter[str]())
    # Each sentence is read with the words of the other folds, or the CRF would learn that every word is known.
    vocabularies = [Vocabulary(total - counts) for counts in fold_counts]
    crf = fit_crf(map(_example, sentences, cycle(vocabularies)), *TUNING.segmenter_crf)
    model = Segmenter(crf, Vocabulary(total))
    score = boundary_f1([segment(without_spaces(line), model) for line in held_out], held_out)
    result = Trained(target.path, len(training), len(held_out), "boundary F1", score)
    return save_model(target, crf, result, words=total)


def read_spaced(path: Path, encoding: str | None = None) -> list[str]:
    """Read the lines that have Urdu in them, with single spaces."""
    lines = [" ".join(line.split()) for line in read_lines(path, encoding) if regex.search(URDU_LETTER, line, regex.V1)]
    if not any(" " in line for line in lines):
        raise InputError(f"{path} has no spaced Urdu text: give a sentence on each line, with a space after each word.")
    return lines


def without_spaces(line: str) -> str:
    return line.replace(" ", "").replace(JOINER, "")


def boundary_f1(guesses: Sequence[str], truths: Sequence[str]) -> float:
    """Score the spaces inside the lines. A space between the parts of a compound is an error."""
    guessed = set(_boundaries(guesses))
    true = set(_boundaries(truths))
    return 2 * len(guessed & true) / (len(guessed) + len(true)) if guessed or true else 1.0


def _boundaries(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Locate each space, by its line and by the number of letters before it."""
    for row, line in enumerate(lines):
        yield from ((row, end) for end in accumulate(map(len, line.replace(JOINER, "").split()[:-1])))


def _parts(line: str) -> Iterator[tuple[str, str]]:
    """List the parts of each word, each with the label of its first letter."""
    for word in line.split():
        for position, part in enumerate(filter(None, map(symbols, word.split(JOINER)))):
            yield part, PART if position else WORD


def _example(parts: list[tuple[str, str]], vocabulary: Vocabulary) -> tuple[Features, list[str]]:
    labels = [label for part, first in parts for label in [first] + [INSIDE] * (len(part) - 1)]
    return vocabulary.features("".join(part for part, _ in parts)), labels
