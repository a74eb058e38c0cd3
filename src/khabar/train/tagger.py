"""Fit a part-of-speech CRF on a treebank."""

from collections.abc import Sequence
from pathlib import Path

from khabar.errors import InputError
from khabar.paths import user_path
from khabar.text.crf import fit_crf
from khabar.text.tagging import CrfTagger, Tagger, word_features
from khabar.train.fitting import Trained, hold_out, model_destination, read_lines, save_model
from khabar.train.tuning import TUNING

Tagged = tuple[list[str], list[str]]  # a sentence's words, and their tags

_CONLLU_COLUMNS = 10
_MOST_TAGS = 500  # training time grows with the square of this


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
    target = model_destination(out, "tagger", source)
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
