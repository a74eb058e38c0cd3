from pathlib import Path
from typing import Annotated

import typer

from khabar.cli.options import Inputs, with_option_groups
from khabar.cli.topics import summarise_topics
from khabar.corpus.options import ReadOptions
from khabar.topics.options import TopicOptions


@with_option_groups
def digest(
    inputs: Inputs,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the report and its tables.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a digest that was edited.")] = False,
    *,
    method: TopicOptions,
    reading: ReadOptions,
) -> None:
    """Make a report and tables from news: the main job."""
    from khabar.cli.terminal import say, show_progress
    from khabar.corpus.read import read_corpus
    from khabar.digest.build import build_digest
    from khabar.digest.folder import check_folder

    check_folder(out, overwrite)
    with show_progress():
        result = build_digest(read_corpus(inputs, reading), method)
        report = result.save(out, overwrite)
    summarise_topics(result.topics)
    say(f"Report: {report.resolve()}")
