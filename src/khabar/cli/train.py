"""The command `khabar train`, for each of its three kinds of model."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import khabar
from khabar.cli.options import Encoding, Inputs, as_keywords
from khabar.cli.terminal import counted, say, show_progress
from khabar.keywords import ReadKeywords
from khabar.summaries.options import DEFAULT_LEARNER, LEARNERS, RANKINGS

ModelFolder = Annotated[Path, Option(metavar="DIR", help="The folder to save the model in.")]
_REFERENCES = "The summaries; or a column for each rater, as a,b,c, with summaries or with 1 and 0 for sentences."
_RANKING = f"Keep the 11 best of the 15 features by {', '.join(RANKINGS)}."


def tagger(
    file: Annotated[Path, Argument(metavar="FILE", help="CoNLL-U, or a word and its tag on each line.")],
    out: ModelFolder,
    encoding: Encoding = None,
) -> None:
    """Fit a part-of-speech tagger on a treebank."""
    _train_crf(khabar.train_tagger, file, out, encoding)


def segmenter(
    file: Annotated[Path, Argument(metavar="FILE", help="A correctly spaced Urdu sentence on each line.")],
    out: ModelFolder,
    encoding: Encoding = None,
) -> None:
    """Fit an Urdu word segmenter on correctly spaced text."""
    _train_crf(khabar.train_segmenter, file, out, encoding)


def summarizer(
    inputs: Inputs,
    out: ModelFolder,
    reference_column: Annotated[str, Option(metavar="COLUMNS", help=_REFERENCES)] = "summary",
    group_by: Annotated[str | None, Option(metavar="COLUMN", help="Rows that share this share a summary.")] = None,
    method: Annotated[str, Option(metavar="NAME", help=f"{', '.join(LEARNERS)}.")] = DEFAULT_LEARNER,
    ranking: Annotated[str | None, Option(metavar="NAME", help=_RANKING)] = None,
    tagger: Annotated[Path | None, Option(metavar="DIR", help="A trained tagger, in place of the rules.")] = None,
    seed: Annotated[int, Option(metavar="N", help="The seed of the split and the training.")] = 0,
    *,
    reading: ReadKeywords,
) -> None:
    """Fit a summariser on extracts, raters' votes or free-written summaries."""
    options = as_keywords(locals(), "inputs")
    with show_progress():
        result = khabar.train_summarizer(inputs, **options)
    scores = ", ".join(f"{name} {value:.3f}" for name, value in result.scores.items())
    say(f"Trained {method} on {counted(result.trained_on, 'article')}")
    say(f"Per sentence, on {counted(result.held_out, 'held-out article')}: {scores}")
    say(f"Wrote {out}")


def _train_crf(train: Callable, file: Path, out: Path, encoding: str | None) -> None:
    with show_progress():
        result = train(file, out, encoding=encoding)
    say(f"Trained on {counted(result.trained_on, 'sentence')}")
    say(f"Held-out {result.measure} on the last {counted(result.held_out, 'sentence')}: {result.score:.3f}")
    say(f"Wrote {result.path}")
