"""The process that makes a digest or adds to it. It reads an `Order`, and writes how it is doing, as lines of JSON.

Its memory goes back to the system when it ends, and it holds no lock that the server's threads need.
"""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import asdict
from pathlib import Path
from threading import Lock
from typing import Any, TextIO

import khabar
from khabar import progress
from khabar.corpus.collect.skips import PRIVATE
from khabar.corpus.output.write import atomic_path
from khabar.desk.intake.order import COLLECTED, REMEMBERED_FEEDS, Order
from khabar.digests.folder import check_folder, is_digest, locked
from khabar.errors import InputError, KhabarError


class Reporter(logging.Handler):
    """Tells the server of each task and message. Any thread may use it."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self._stream = stream
        self._turn = Lock()
        self._tasks: list[dict] = []

    def tell(self, **event: Any) -> None:
        with self._turn:
            self._stream.write(json.dumps(event) + "\n")
            self._stream.flush()

    def emit(self, record: logging.LogRecord) -> None:
        self.tell(message=record.getMessage(), among="notes" if record.levelno < logging.WARNING else "warnings")

    @contextmanager
    def display(self, description: str, total: int | None) -> Iterator[progress.Advance]:
        task: dict = {"name": description, "done": 0, "total": total}

        def advance(steps: int) -> None:
            task["done"] += int(steps)
            self.tell(task=task)

        self._tasks.append(task)
        advance(0)
        yield advance
        self._tasks.remove(task)
        if self._tasks:
            self.tell(task=self._tasks[-1])


def carry_out(order: Order) -> dict[str, Any]:
    """Do as `khabar collect` and then `khabar digest` or `khabar add` would, and say what came of it."""
    folder = Path(order.folder)
    files = [Path(file) for file in order.files if not file.lower().endswith(".opml")]
    lists = [Path(file) for file in order.files if file.lower().endswith(".opml")]
    reading: Any = order.reading
    if not is_digest(folder):
        check_folder(folder, overwrite=False)
    feeds = []
    if order.feeds or lists:
        files.append(Path(order.scratch) / COLLECTED)
        feeds = _collect([*order.feeds, *lists], files[-1], order.allows_private)
    if is_digest(folder):
        with locked(folder):
            digest = khabar.load(folder).add(files, **reading)
            digest.bring_up_to_date(folder)
    else:
        digest = khabar.digest(files, folder, **reading)
    if feeds:
        with atomic_path(folder / REMEMBERED_FEEDS) as draft:
            draft.write_text("\n".join(feeds), "utf-8")
    if digest.changes:
        return asdict(digest.changes)
    return {"is_first": True, "added": digest.stories["articles"].sum(), "new_stories": len(digest.stories)}


def _collect(sources: list[str | Path], out: Path, allows_private: bool) -> list[str]:
    """Fetch the articles, and give the sources' addresses without any password or token."""
    try:
        collected = khabar.collect(sources, out, public_only=not allows_private)
    except InputError as error:
        if PRIVATE in str(error) and not allows_private:
            progress.log.warning("To fetch from your own network, start khabar serve with --allow-private.")
        raise
    for url, problem in collected.sources.select("url", "problem").drop_nulls().rows():
        progress.log.warning("%s: %s", url, problem)
    return collected.sources["url"].to_list()


def main() -> None:
    reporter = Reporter(sys.stdout)
    progress.log.addHandler(reporter)
    progress.log.setLevel(logging.INFO)
    try:
        with progress.shown_by(reporter.display), redirect_stdout(sys.stderr):
            reporter.tell(outcome=carry_out(Order(**json.load(sys.stdin))))
    except (KhabarError, OSError) as error:
        reporter.tell(error=str(error))
    except KeyboardInterrupt:  # Ctrl-C reaches the server's children too
        return


if __name__ == "__main__":
    main()
