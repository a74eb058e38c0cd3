from typing import Annotated

import typer

from khabar.cli.options import Inputs, OutFile
from khabar.cli.overwrite import Overwrite


def evaluate(
    inputs: Inputs,
    out: OutFile = None,
    overwrite: Overwrite = False,
    label_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="Score topics against the true categories in this column.")
    ] = None,
    topic_column: Annotated[str, typer.Option(metavar="NAME", help="The topics to score; -1 is noise.")] = "topic",
    raters: Annotated[
        str, typer.Option(metavar="COLUMNS", help="Score how far these columns of labels agree: a,b,c.")
    ] = "",
    reference_column: Annotated[
        str, typer.Option(metavar="COLUMNS", help="Score summaries by ROUGE against this column, or these: a,b.")
    ] = "",
    summary_column: Annotated[str, typer.Option(metavar="NAME", help="The summaries to score.")] = "summary",
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="The files' encoding, such as cp1256.")] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The one sheet to read from a workbook.")] = None,
) -> None:
    """Score labels or summaries made anywhere. The options choose the scores."""
    from khabar.cli.terminal import say, show_progress, show_table
    from khabar.corpus.output.write import check_output, write_table
    from khabar.experiments import evaluation

    if out:
        check_output(out, inputs, overwrite)
    with show_progress():
        scores = evaluation.evaluate(
            inputs,
            label_column=label_column,
            topic_column=topic_column,
            raters=raters,
            reference_column=reference_column,
            summary_column=summary_column,
            encoding=encoding,
            sheet=sheet,
        )
    shown = scores.select(column for column in scores if column.count())
    if not scores.filter(score="noise")["value"].sum():
        shown = shown.filter(~shown["score"].str.ends_with("_kept"))  # they repeat the others
    rows = ((*names, int(it) if it.is_integer() else round(it, 3), items) for *names, it, items in shown.rows())
    show_table([name.capitalize() for name in shown.columns], rows)
    if out:
        write_table(scores, out)
        say(f"Wrote {out}")
