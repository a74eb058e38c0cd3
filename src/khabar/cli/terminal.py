"""Messages, progress bars and tables. Users' text is shown as text, never as markup or control codes."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table

from khabar import progress

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


def _console(stderr: bool = False) -> Console:
    if reconfigure := getattr(sys.stderr if stderr else sys.stdout, "reconfigure", None):
        reconfigure(errors="replace")  # a terminal that lacks a script must not end a finished run
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(value: object) -> str:
    return _CONTROLS.sub(" ", f"{value:,}" if type(value) is int else "" if value is None else str(value))


def say(message: str) -> None:
    _console().print(plain(message), soft_wrap=True)


def complain(message: str) -> None:
    _console(stderr=True).print(f"Error: {plain(message)}", soft_wrap=True)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    listed = list(rows)
    table = Table(box=None, pad_edge=False)
    for place, heading in enumerate(headings):
        is_number = any(isinstance(row[place], int | float) for row in listed)
        table.add_column(plain(heading), justify="right" if is_number else "left", no_wrap=is_number, overflow="fold")
    for row in listed:
        table.add_row(*map(plain, row))
    _console().print(table)


@contextmanager
def show_progress() -> Iterator[None]:
    """Inside this block, khabar says what it chose and draws progress bars, on standard error."""
    console = _console(stderr=True)
    columns = (
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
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
            console.print(
                plain(record.getMessage()), style="dim" if record.levelno < logging.WARNING else None, soft_wrap=True
            )

    notes, level = Notes(), progress.log.level
    progress.log.addHandler(notes)
    progress.log.setLevel(logging.INFO)
    try:
        with bars, progress.shown_by(display):
            yield
    finally:
        progress.log.removeHandler(notes)
        progress.log.setLevel(level)
