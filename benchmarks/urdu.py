"""Score the shipped Urdu segmenter, the rule tagger and a CRF tagger, each on text that it has not seen.

Usage: python benchmarks/urdu.py SEGMENTATION.txt TRAIN.tsv DEV.conllu
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import regex

from khabar.text.segmenting import segment
from khabar.text.tagging import load_tagger, rule_tagger
from khabar.train.crf import (
    JOINER,
    accuracy,
    boundary_f1,
    hold_out,
    read_spaced,
    read_tagged,
    train_tagger,
    without_spaces,
)

UNSEEN_GAP = "[اآدڈذرڑزژوے]"
MERGED = {"PROPN": "NOUN", "AUX": "VERB"}


def mistyped(line: str, dice: random.Random) -> str:
    """Where a space hardly shows, one in five is dropped, and one is added in one place in fifty."""

    def slip(match: regex.Match) -> str:
        letter, space = match.groups()
        has_space = dice.random() >= 0.2 if space else dice.random() < 0.02
        return letter + " " if has_space else letter

    return regex.sub(rf"({UNSEEN_GAP})( ?)(?=\p{{L}})", slip, line.replace(JOINER, ""))


def score_segmenter(path: Path) -> None:
    _, truths = hold_out(read_spaced(path), path)
    dice = random.Random(0)
    inputs = {
        "no spaces": [without_spaces(line) for line in truths],
        "no spaces or vowel marks": [without_spaces(regex.sub(r"\p{M}", "", line)) for line in truths],
        "mistyped": [mistyped(line, dice) for line in truths],
        "correct": [line.replace(JOINER, "") for line in truths],
    }
    segment(truths[0])
    print(f"{f'{len(truths)} held-out lines':26} F1 before  F1 after  words/CPU s  wall s")
    for name, lines in inputs.items():
        wanted = [regex.sub(r"\p{M}", "", line) for line in truths] if "marks" in name else truths
        cpu = time.process_time()
        wall = time.perf_counter()
        guesses = [segment(line) for line in lines]
        cpu = time.process_time() - cpu
        wall = time.perf_counter() - wall
        scores = f"{boundary_f1(lines, wanted):9.4f} {boundary_f1(guesses, wanted):9.4f}"
        print(f"{name:26} {scores} {sum(len(line.split()) for line in truths) / cpu:12,.0f} {wall:7.2f}")


def score_taggers(training: Path, development: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        taggers = {"rules": rule_tagger("ur"), "CRF": load_tagger(train_tagger(training, folder).path)}
    sentences = read_tagged(development)
    print(f"\n{f'{sum(len(words) for words, _ in sentences):,} words':26}  all tags    merged")
    for name, tagger in taggers.items():
        print(f"{name:26} {accuracy(tagger, sentences):9.4f} {accuracy(tagger, sentences, MERGED):9.4f}")


if __name__ == "__main__":
    spaced, training, development = map(Path, sys.argv[1:])
    score_segmenter(spaced)
    score_taggers(training, development)
