"""The command line: the only code that prints or exits. Each command imports its work when it runs."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from khabar import __version__
from khabar.cli import bench, clean, collect, digest, evaluate, read, sections, serve, stories, summarize, topics, train
from khabar.cli.memory import share_freed_memory
from khabar.cli.options import as_command
from khabar.cli.terminal import complain
from khabar.errors import KhabarError
from khabar.text.language_model import JOBS_WITH_LANGUAGES, language_model

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    digest.digest,
    digest.add,
    digest.report,
    serve.serve,
    sections.sections,
    topics.topics,
    stories.stories,
    summarize.summarize,
    read.read,
    clean.clean,
    evaluate.evaluate,
    collect.collect,
    bench.bench,
):
    app.command(command.__name__)(as_command(command))

trainers = typer.Typer(help="Fit a model on your own annotated text.", no_args_is_help=True, rich_markup_mode=None)
for trainer in (train.tagger, train.segmenter, train.summarizer):
    trainers.command(trainer.__name__)(as_command(trainer))
app.add_typer(trainers, name="train")


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"khabar {__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Turn a pile of news, in any language, into topics, stories, summaries and a report."""


def _set_up_process() -> None:
    """Change the settings that belong to the whole process, which khabar as a library must leave alone."""
    # Idle BLAS threads spin for 2 ** N clock ticks before they sleep. The usual N costs each core a tenth of a second.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    share_freed_memory()
    gc.set_threshold(10_000)  # the usual 700 has the collector search the imported modules again and again
    atexit.register(gc.freeze)  # or it would search them once more, just before the system takes the memory back
    for stream in (sys.stdout, sys.stderr):
        # Windows would write to a file or a pipe in its own code page, which lacks most scripts.
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="replace")


def main() -> None:
    _set_up_process()
    if sys.argv[1:] and sys.argv[1] in JOBS_WITH_LANGUAGES and "--help" not in sys.argv:
        language_model()  # it unpacks while the command's imports run
    try:
        app(windows_expand_args=False)  # `--match flood*` is not about files, and khabar expands its inputs itself
    except (KhabarError, OSError) as error:
        complain(str(error))
        sys.exit(1)
