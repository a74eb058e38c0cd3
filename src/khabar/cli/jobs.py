"""The steps of a command that labels each article, shows a table of its result, and may write the labels."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from khabar.cli.terminal import say, show_progress


def run_job(
    job: Callable[..., Any],
    show: Callable[[Any], None],
    inputs: list[Path],
    out: Path | None,
    overwrite: bool,
    **options: Any,
) -> None:
    """Run a public function on the inputs, write its result's `articles` to any `out`, and `show` the result."""
    from khabar.corpus.output.write import check_output, write_table

    if out:
        check_output(out, inputs, overwrite)
    with show_progress():
        result = job(inputs, **options)
    if out:
        write_table(result.articles, out)
    show(result)
    if out:
        say(f"Wrote {out}")
