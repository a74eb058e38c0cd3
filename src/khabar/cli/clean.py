"""The command `khabar clean`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import khabar
from khabar.cli.options import Inputs, as_keywords
from khabar.cli.terminal import counted, say, show_progress, show_table
from khabar.corpus.clean.options import REQUIRABLE, ROW_FILTERS
from khabar.keywords import ReadKeywords
from khabar.text.cleaning_options import NOISE

SHOWN_CATEGORIES = 20
_REMOVE = f"Also remove these, as a,b. Rows: {', '.join(ROW_FILTERS)}. In the text: {', '.join(NOISE)}."
_REQUIRE = f"Drop rows that lack any of these, as a,b: {', '.join(REQUIRABLE)}."
_MIN_WORDS = "Drop shorter articles. Without it: 85, unless most texts are shorter."


def clean(
    inputs: Inputs,
    out: Annotated[Path, Option(metavar="FILE", help="A .csv, .xlsx, .jsonl or .parquet file. More go beside it.")],
    paper: Annotated[int | None, Option(metavar="1..4", help="Start from this paper's cleaning.")] = None,
    remove: Annotated[list[str] | None, Option(metavar="NAMES", help=_REMOVE)] = None,
    keep: Annotated[list[str] | None, Option(metavar="NAMES", help="Do not remove these; the same names.")] = None,
    lower: Annotated[bool | None, Option("--lower/--no-lower", help="Put the text in lower case.")] = None,
    roots: Annotated[str | None, Option(metavar="KIND", help="Reduce words to stems or lemmas, or keep words.")] = None,
    language: Annotated[str | None, Option(metavar="CODE", help="The texts' language, such as ur.")] = None,
    min_words: Annotated[int | None, Option(metavar="N", help=_MIN_WORDS)] = None,
    require: Annotated[list[str] | None, Option(metavar="NAMES", help=_REQUIRE)] = None,
    label_column: Annotated[str | None, Option(metavar="NAME", help="The column with each article's category.")] = None,
    balance: Annotated[bool, Option("--balance", help="Keep as many articles of each category.")] = False,
    size: Annotated[int | None, Option(metavar="N", help="Keep N articles, stratified by category.")] = None,
    rater_sample: Annotated[int | None, Option(metavar="N", help="Draw N of each category for raters.")] = None,
    seed: Annotated[int, Option(metavar="N", help="The seed of the subset and the sample.")] = 0,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a sheet for raters, or others' files.")] = False,
    *,
    reading: ReadKeywords,
) -> None:
    """Build a research corpus: drop copies and unfit rows, and clean the text."""
    options = as_keywords(locals(), "inputs")
    from khabar.corpus.clean.build import beside

    with show_progress():
        result = khabar.clean(inputs, **options)
    show_table(["Step", "Dropped", "Changed", "Left"], result.steps.rows())
    if result.categories["category"].count():
        say("")
        show_table(["Category", "Articles", "Words"], result.categories[:SHOWN_CATEGORIES, :3].rows())
    say("")
    say(f"Wrote {counted(len(result.articles), 'article')} to {out}")
    say(f"Wrote {counted(len(result.dropped), 'dropped row')} to {beside(out, 'dropped')}")
    if result.raters is not None:
        say(f"Wrote {counted(len(result.raters), 'item')} to {beside(out, 'raters')}; its key is {beside(out, 'key')}")
