"""Messages, progress bars and tables. Users' text is shown as text, never as markup or control codes.

Rich is imported where it is used, so that `--help` does not wait for it.
"""

import logging
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from khabar import progress

if TYPE_CHECKING:
    from rich.console import Console

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


def _console(stderr: bool = False) -> "Console":
    from rich.console import Console

    if reconfigure := getattr(sys.stderr if stderr else sys.stdout, "reconfigure", None):
        reconfigure(errors="replace")  # a terminal that lacks a script must not end a finished run
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(value: object) -> str:
    """Write a value as one line that holds no control code."""
    if value is None:
        return ""
    return f"{value:,}" if type(value) is int else _CONTROLS.sub(" ", str(value))


def say(message: str) -> None:
    _console().print(plain(message), soft_wrap=True)


def complain(message: str) -> None:
    _console(stderr=True).print(f"Error: {plain(message)}", soft_wrap=True)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.table import Table

    listed = list(rows)
    table = Table(box=None, pad_edge=False)
    for column, heading in enumerate(headings):
        is_number = any(isinstance(row[column], int | float) for row in listed)
        table.add_column(plain(heading), justify="right" if is_number else "left", no_wrap=is_number, overflow="fold")
    for row in listed:
        table.add_row(*map(plain, row))
    _console().print(table)


@contextmanager
def show_progress() -> Iterator[None]:
    """Say what khabar chose, and draw progress bars, for all its work inside a `with` block.

    Both go to standard error, and the bars appear only in a terminal or a notebook. Outside such a block, khabar
    draws nothing, and sends its messages to the logger named `khabar`.
    """
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn

    console = _console(stderr=True)
    label = TextColumn("{task.description}", markup=False)
    columns = (SpinnerColumn(), label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    bars = Progress(*columns, console=console, transient=True, disable=not (console.is_terminal or console.is_jupyter))

    @contextmanager
    def display(description: str, total: int | None) -> Iterator[progress.Advance]:
        task = bars.add_task(plain(description), total=total)
        try:
            yield lambda steps: bars.advance(task, steps)
        finally:
            bars.remove_task(task)

    class Notes(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            style = "dim" if record.levelno < logging.WARNING else None
            console.print(plain(record.getMessage()), style=style, soft_wrap=True)

    notes = Notes()
    earlier_level = progress.log.level
    progress.log.addHandler(notes)
    progress.log.setLevel(logging.INFO)
    try:
        with bars, progress.shown_by(display):
            yield
    finally:
        progress.log.removeHandler(notes)
        progress.log.setLevel(earlier_level)
