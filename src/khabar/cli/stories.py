"""The command `khabar stories`."""

from typing import TYPE_CHECKING

import khabar
from khabar.cli.jobs import run_job
from khabar.cli.options import Inputs, OutFile, Overwrite
from khabar.cli.terminal import counted, say, show_table
from khabar.keywords import HardwareKeywords, ReadKeywords, StoryKeywords

if TYPE_CHECKING:
    import polars as pl


def stories(
    inputs: Inputs,
    out: OutFile = None,
    overwrite: Overwrite = False,
    *,
    method: StoryKeywords,
    reading: ReadKeywords,
    hardware: HardwareKeywords,
) -> None:
    """Group the reports of each event."""

    def show(result: "khabar.Stories") -> None:
        print_stories(result.stories, result.affairs, 5 if out else 30)

    run_job(khabar.stories, show, inputs, out, overwrite, **method, **reading, **hardware)


def print_stories(table: "pl.DataFrame", affairs: "pl.DataFrame", shown: int) -> None:
    from khabar.story_model.table import biggest_first

    counts = f"{counted(len(table), 'story', 'stories')} and {counted(len(affairs), 'affair')}"
    say(f"{counts}. The biggest stories, by number of articles:")
    biggest = biggest_first(table).head(shown)
    show_table(["Story", "Articles", "Headline"], biggest.select("story", "articles", "headline").rows())
