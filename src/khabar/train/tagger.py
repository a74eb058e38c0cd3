"""Fit a part-of-speech CRF on a treebank."""

from collections.abc import Sequence
from pathlib import Path

from khabar.errors import InputError
from khabar.paths import user_path
from khabar.text.crf import fit_crf
from khabar.text.tagging import CrfTagger, Tagger, word_features
from khabar.train.fitting import Trained, destination, hold_out, read_lines, save

Tagged = tuple[list[str], list[str]]

_CONLLU_COLUMNS = 10
_MOST_TAGS = 500  # training time grows with the square of this


def train_tagger(file: str | Path, out: str | Path, *, encoding: str | None = None) -> Trained:
    """Learn from CoNLL-U, or from a word and its tag on each line, and save `tagger.zip` in the folder `out`."""
    source = user_path(file)
    target = destination(out, "tagger", source)
    training, held_out = hold_out(read_tagged(source, encoding), source)
    if not 1 < (count := len({tag for _, tags in training for tag in tags})) <= _MOST_TAGS:
        raise InputError(f"{source} has {count:,} distinct tags: give 2 to {_MOST_TAGS}, each after its word.")
    crf = fit_crf(((word_features(words), tags) for words, tags in training), l1=0.1, l2=0.3, rounds=80)
    score = accuracy(CrfTagger(crf), held_out)
    return save(target, crf, Trained(target.path, len(training), len(held_out), "accuracy", score))


def read_tagged(path: Path, encoding: str | None = None) -> list[Tagged]:
    """Sentences, which blank lines part. CoNLL-U's comments, multiword ranges and empty nodes are passed over."""
    sentences: list[Tagged] = [([], [])]
    for number, line in enumerate(read_lines(path, encoding), 1):
        cells = [cell.strip() for cell in line.strip().split("\t" if "\t" in line else None)]
        if not any(cells):
            sentences.append(([], []))
        elif len(cells) == _CONLLU_COLUMNS and "\t" in line and cells[0][:1].isdecimal():
            if cells[0].isdecimal():
                _append(sentences[-1], [cells[1], cells[3]], path, number)
        elif not line.startswith("#") or (len(cells) == 2 and "\t" in line and not line.startswith("# ")):
            _append(sentences[-1], cells, path, number)
    return [sentence for sentence in sentences if sentence[0]]


def accuracy(tagger: Tagger, sentences: Sequence[Tagged], same: dict[str, str] | None = None) -> float:
    """The share of words tagged rightly. `same` maps a tag to the one that it counts as."""
    merged = same or {}
    pairs = [pair for words, tags in sentences for pair in zip(tagger.tag(words), tags, strict=True)]
    return sum(merged.get(guess, guess) == merged.get(tag, tag) for guess, tag in pairs) / len(pairs)


def _append(sentence: Tagged, cells: list[str], path: Path, number: int) -> None:
    if len(cells) != 2 or cells[1] in ("", "_") or not cells[1].isprintable():
        raise InputError(
            f"Line {number:,} of {path} is not a word with a tag: give CoNLL-U with its UPOS column filled, "
            "or a word, a tab and a tag on each line."
        )
    sentence[0].append(cells[0])
    sentence[1].append(cells[1])
