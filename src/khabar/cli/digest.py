from pathlib import Path
from typing import Annotated

import typer

from khabar.cli.options import Inputs, with_option_groups
from khabar.cli.stories import summarise_stories
from khabar.cli.topics import summarise_topics
from khabar.corpus.options import ReadOptions
from khabar.keywords import ReadKeywords
from khabar.parallel.hardware import Hardware
from khabar.topic_model.options import TopicOptions


@with_option_groups
def digest(
    inputs: Inputs,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the report and its tables.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace a digest, though articles or edits are lost.")
    ] = False,
    *,
    method: TopicOptions,
    reading: ReadKeywords,
    hardware: Hardware,
) -> None:
    """Make a report and tables from news: the main job."""
    from khabar.cli.terminal import say, show_progress
    from khabar.digests.digest import Digest
    from khabar.digests.folder import REPORT

    with show_progress():
        result = Digest.build(inputs, method, ReadOptions(**reading), out, overwrite)
    summarise_topics(result.topics)
    summarise_stories(result.stories, 5)
    say(f"Report: {(out / REPORT).resolve()}")
