from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

if TYPE_CHECKING:
    from khabar.train.fitting import Trained

app = Typer(help="Fit a model on your own annotated text.", no_args_is_help=True, rich_markup_mode=None)

ModelFolder = Annotated[Path, Option(metavar="DIR", help="The folder to save the model in.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The file's encoding, such as cp1256.")]


@app.command()
def tagger(
    file: Annotated[Path, Argument(metavar="FILE", help="CoNLL-U, or a word and its tag on each line.")],
    out: ModelFolder,
    encoding: Encoding = None,
) -> None:
    """Fit a part-of-speech tagger on a treebank."""
    from khabar.cli.terminal import show_progress
    from khabar.train.tagger import train_tagger

    with show_progress():
        result = train_tagger(file, out, encoding=encoding)
    _show(result)


@app.command()
def segmenter(
    file: Annotated[Path, Argument(metavar="FILE", help="A correctly spaced Urdu sentence on each line.")],
    out: ModelFolder,
    encoding: Encoding = None,
) -> None:
    """Fit an Urdu word segmenter on correctly spaced text."""
    from khabar.cli.terminal import show_progress
    from khabar.train.segmenter import train_segmenter

    with show_progress():
        result = train_segmenter(file, out, encoding=encoding)
    _show(result)


def _show(result: "Trained") -> None:
    from khabar.cli.terminal import counted, say

    say(f"Trained on {counted(result.trained_on, 'sentence')}")
    say(f"Held-out {result.measure} on the last {counted(result.held_out, 'sentence')}: {result.score:.3f}")
    say(f"Wrote {result.path}")
