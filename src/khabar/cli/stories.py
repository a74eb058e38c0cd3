from typing import TYPE_CHECKING

from khabar.cli.options import Inputs, OutFile, with_option_groups
from khabar.cli.overwrite import Overwrite
from khabar.corpus.options import ReadOptions
from khabar.keywords import ReadKeywords
from khabar.parallel.hardware import Hardware
from khabar.story_model.options import StoryOptions

if TYPE_CHECKING:
    import polars as pl


@with_option_groups
def stories(
    inputs: Inputs,
    out: OutFile = None,
    overwrite: Overwrite = False,
    *,
    method: StoryOptions,
    reading: ReadKeywords,
    hardware: Hardware,
) -> None:
    """Group the reports of each event."""
    from khabar.cli.terminal import say, show_progress
    from khabar.corpus.output.write import check_output, write_table
    from khabar.corpus.read import read_corpus
    from khabar.story_model.result import find_stories

    if out:
        check_output(out, inputs, overwrite)
    with show_progress():
        found = find_stories(read_corpus(inputs, ReadOptions(**reading)), method)
    if out:
        write_table(found.articles, out)
    summarise_stories(found.stories, 5 if out else 30)
    if out:
        say(f"Wrote {out}")


def summarise_stories(table: "pl.DataFrame", shown: int) -> None:
    from khabar.cli.terminal import counted, say, show_table

    say(f"{counted(len(table), 'story', 'stories')}{', the biggest:' if len(table) > shown else ''}")
    show_table(["Story", "Articles", "Headline"], table.head(shown).select("story", "articles", "headline").rows())
