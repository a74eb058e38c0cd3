"""The command line: the only code that prints or exits. Each command imports its work when it runs."""

import io
import sys
from typing import Annotated

import typer

from khabar import __version__
from khabar.cli import add, bench, clean, collect, digest, evaluate, report, stories, summarize, topics, train
from khabar.cli.options import with_home_folder
from khabar.errors import KhabarError
from khabar.text.language_model import language_model

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    digest.digest,
    add.add,
    report.report,
    topics.topics,
    stories.stories,
    summarize.summarize,
    clean.clean,
    evaluate.evaluate,
    collect.collect,
    bench.bench,
):
    app.command()(command)
app.add_typer(train.app, name="train")
for registered in (*app.registered_commands, *train.app.registered_commands):
    registered.callback = registered.callback and with_home_folder(registered.callback)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"khabar {__version__}")
        raise typer.Exit


@app.callback()
def _about(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Turn a pile of news, in any language, into topics, stories, summaries and a report."""
    if context.invoked_subcommand in ("digest", "add", "topics", "stories", "bench") and "--help" not in sys.argv:
        language_model()  # it unpacks while the command's imports run


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Windows would write to a file or a pipe in its own code page, which lacks most scripts.
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(windows_expand_args=False)  # `--match flood*` is not about files, and khabar expands its inputs itself
    except (KhabarError, OSError) as error:
        from khabar.cli.terminal import complain

        complain(str(error))
        sys.exit(1)
