"""What the tagger's and the segmenter's training share: reading a file, holding a part out, and saving."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from khabar.corpus.options import ReadOptions
from khabar.corpus.output.write import atomic_path
from khabar.corpus.readers.files import opened
from khabar.errors import InputError, OutputError
from khabar.text.crf import Crf, ModelFile

Sentence = TypeVar("Sentence")

FEWEST_SENTENCES = 10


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


def model_destination(out: str | Path, kind: str, source: Path) -> ModelFile:
    """Name the model's file in the folder `out`, and check that it can be written."""
    file = ModelFile.inside(out, kind)
    check_writable(file.path, source)
    return file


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
