"""The command `khabar summarize`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from khabar.cli.options import Inputs, OutFile, Overwrite
from khabar.cli.terminal import counted, say, show_progress, show_table
from khabar.corpus.options import ReadOptions
from khabar.keywords import HardwareKeywords, ReadKeywords
from khabar.parallel.hardware import running_on
from khabar.summaries.options import DEFAULT_METHOD, SCORERS, Length

_METHOD = f"{DEFAULT_METHOD} (the default), {', '.join(SCORERS)}."


def summarize(
    inputs: Inputs,
    out: OutFile = None,
    overwrite: Overwrite = False,
    ratio: Annotated[float | None, Option(metavar="R", help="Keep this share of the words, such as 0.2.")] = None,
    words: Annotated[int | None, Option(metavar="N", help="Come as near as possible to N words.")] = None,
    sentences: Annotated[int | None, Option(metavar="N", help="Keep N sentences. Without a length: 3.")] = None,
    group_by: Annotated[str | None, Option(metavar="COLUMN", help="One summary for each value of this column.")] = None,
    method: Annotated[str | None, Option(metavar="NAME", help=_METHOD)] = None,
    model: Annotated[Path | None, Option(metavar="DIR", help="A model made by `khabar train summarizer`.")] = None,
    *,
    reading: ReadKeywords,
    hardware: HardwareKeywords,
) -> None:
    """Summarise a text, each article, or each group of articles, in their own sentences."""
    from khabar.corpus.output.spool import whole_or_chunks
    from khabar.corpus.output.write import check_output, write_table
    from khabar.corpus.read import read_corpus
    from khabar.summaries.methods import find_method
    from khabar.summaries.tables import for_summaries, stream_summaries, summarise_corpus
    from khabar.types import Corpus

    if out:
        check_output(out, inputs, overwrite)
    with running_on(**hardware), show_progress():
        length = Length(ratio, words, sentences)
        summariser = find_method(method, model)
        read = whole_or_chunks if out and group_by is None else read_corpus
        corpus = read(inputs, for_summaries(ReadOptions(**reading)))
        if isinstance(corpus, Corpus):
            summaries = summarise_corpus(corpus, length, group_by, summariser)
            count = summaries.table["reason"].null_count()
            if out:
                write_table(summaries.table, out)
        elif out:
            count = stream_summaries(corpus, length, summariser, out)
    if out:
        say(f"Wrote {counted(count, 'summary', 'summaries')} to {out}")
    elif len(summaries) == 1 and not group_by:
        for line in summaries[0].splitlines():
            say(line)
    else:
        shown = (summary or f"({summary.reason})" for summary in summaries)
        show_table([group_by or "Id", "Summary"], zip(summaries.table["id"], shown, strict=True))
