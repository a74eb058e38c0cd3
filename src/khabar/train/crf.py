"""Fit a CRF on a user's file: a part-of-speech tagger on a treebank, or a word segmenter on correctly spaced Urdu."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, cycle
from pathlib import Path
from typing import Any, TypeVar

import regex

from khabar.corpus.options import ReadOptions
from khabar.corpus.output.write import atomic_path
from khabar.corpus.readers.files import opened
from khabar.errors import InputError, OutputError
from khabar.paths import user_path
from khabar.text.crf import Crf, Features, ModelFile, fit_crf
from khabar.text.segmenting import INSIDE, PART, URDU_LETTER, WORD, Segmenter, Vocabulary, segment, symbols
from khabar.text.tagging import CrfTagger, Tagger, word_features
from khabar.train.tuning import TUNING

Sentence = TypeVar("Sentence")

FEWEST_SENTENCES = 10

Tagged = tuple[list[str], list[str]]  # a sentence's words, and their tags

_CONLLU_COLUMNS = 10
_MOST_TAGS = 500  # training time grows with the square of this

JOINER = "\u200c"


@dataclass(frozen=True)
class Trained:
    """A tagger or segmenter that has been trained and saved.

    Attributes:
        path: The model's file.
        trained_on: How many sentences it learnt from.
        held_out: How many sentences, the last tenth of the input, were kept from it for scoring.
        measure: The name of the score: "accuracy" for a tagger, and "boundary F1" for a segmenter.
        score: The saved model's score on the held-out sentences, from 0 to 1.
    """

    path: Path
    trained_on: int
    held_out: int
    measure: str
    score: float


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    try:
        with opened(path, ReadOptions(encoding=encoding)) as file:
            return file.whole.text.replace("\r\n", "\n").replace("\r", "\n").split("\n") if file.size else []
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}): give the path of a text file.") from error


def hold_out(sentences: Sequence[Sentence], source: Path) -> tuple[Sequence[Sentence], Sequence[Sentence]]:
    """Split off the last tenth for scoring. Neighbouring sentences share names, so a random tenth would flatter."""
    if len(sentences) < FEWEST_SENTENCES:
        raise InputError(f"{source} has too few sentences ({len(sentences)}): give at least {FEWEST_SENTENCES}.")
    cut = len(sentences) * 9 // 10
    return sentences[:cut], sentences[cut:]


def check_writable(path: Path, *sources: Path) -> None:
    """Refuse now what could not be written after the training."""
    folder = next(parent for parent in path.absolute().parents if os.path.exists(parent))  # noqa: PTH110 - never raises
    if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK) or os.path.isdir(path):  # noqa: PTH112
        raise OutputError(f"{path} cannot be written: give --out a folder that you may write to.")
    if os.path.realpath(path) in map(os.path.realpath, sources):
        raise OutputError(f"{path} is the input: give --out another folder.")


def save_model(file: ModelFile, crf: Crf, result: Trained, **about: Any) -> Trained:
    """Write a CRF with its score and whatever else is known `about` it. An earlier model stays until it is whole."""
    with atomic_path(file.path) as draft:
        ModelFile(draft, file.kind).write(crf, held_out={result.measure: result.score}, **about)
    return result


def train_tagger(file: str | Path, out: str | Path, *, encoding: str | None = None) -> Trained:
    """Train a part-of-speech tagger on a treebank, and save it for `khabar.tag`.

    Args:
        file: CoNLL-U, or a word and its tag on each line with a blank line after each sentence. It needs ten
            sentences or more.
        out: The folder to save `tagger.zip` in.
        encoding: The file's encoding, such as cp1256. Without it, it is found from the file.

    Returns:
        The model's path, and its accuracy on the last tenth of the sentences, which it did not learn from.
    """
    source = user_path(file)
    target = ModelFile.inside(out, "tagger")
    check_writable(target.path, source)
    training, held_out = hold_out(read_tagged(source, encoding), source)
    count = len({tag for _, tags in training for tag in tags})
    if not 1 < count <= _MOST_TAGS:
        raise InputError(f"{source} has {count:,} distinct tags: give 2 to {_MOST_TAGS}, each after its word.")
    crf = fit_crf(((word_features(words), tags) for words, tags in training), *TUNING.tagger_crf)
    score = accuracy(CrfTagger(crf), held_out)
    return save_model(target, crf, Trained(target.path, len(training), len(held_out), "accuracy", score))


def read_tagged(path: Path, encoding: str | None = None) -> list[Tagged]:
    """Read the sentences, which blank lines part. Pass over CoNLL-U's comments, multiword ranges and empty nodes."""
    sentences: list[list[list[str]]] = [[]]
    for number, line in enumerate(read_lines(path, encoding), 1):
        cells = [cell.strip() for cell in line.strip().split("\t" if "\t" in line else None)]
        is_hashtag = len(cells) == 2 and "\t" in line and not line.startswith("# ")
        if not any(cells):
            sentences.append([])
        elif len(cells) == _CONLLU_COLUMNS and "\t" in line and cells[0][:1].isdecimal():
            word_id, word, _, tag, *_ = cells
            if word_id.isdecimal():
                sentences[-1].append(_checked([word, tag], path, number))
        elif is_hashtag or not line.startswith("#"):
            sentences[-1].append(_checked(cells, path, number))
    return [([word for word, _ in pairs], [tag for _, tag in pairs]) for pairs in sentences if pairs]


def accuracy(tagger: Tagger, sentences: Sequence[Tagged], same: dict[str, str] | None = None) -> float:
    """Measure the share of words tagged rightly. `same` maps a tag to the one that it counts as."""
    merged = same or {}
    pairs = [pair for words, tags in sentences for pair in zip(tagger.tag(words), tags, strict=True)]
    return sum(merged.get(guess, guess) == merged.get(tag, tag) for guess, tag in pairs) / len(pairs)


def _checked(cells: list[str], path: Path, number: int) -> list[str]:
    if len(cells) != 2 or cells[1] in ("", "_") or not cells[1].isprintable():
        advice = "give CoNLL-U with its UPOS column filled, or a word, a tab and a tag on each line"
        raise InputError(f"Line {number:,} of {path} is not a word with a tag: {advice}.")
    return cells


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
    target = ModelFile.inside(out, "segmenter")
    check_writable(target.path, source)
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
