"""The command `khabar stories`."""

from typing import TYPE_CHECKING

import khabar
from khabar.cli.options import Inputs, OutFile, Overwrite
from khabar.cli.terminal import counted, say, show_progress, show_table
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
    from khabar.corpus.output.write import check_output, write_table

    if out:
        check_output(out, inputs, overwrite)
    with show_progress():
        result = khabar.stories(inputs, **method, **reading, **hardware)
    if out:
        write_table(result.articles, out)
    print_stories(result.stories, result.affairs, 5 if out else 30)
    if out:
        say(f"Wrote {out}")


def print_stories(table: "pl.DataFrame", affairs: "pl.DataFrame", shown: int) -> None:
    from khabar.story_model.table import biggest_first

    counts = f"{counted(len(table), 'story', 'stories')} and {counted(len(affairs), 'affair')}"
    say(f"{counts}. The biggest stories, by number of articles:")
    biggest = biggest_first(table).head(shown)
    show_table(["Story", "Articles", "Headline"], biggest.select("story", "articles", "headline").rows())
