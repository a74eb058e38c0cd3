"""How library code reports long work and its choices without printing."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

log = logging.getLogger("khabar")


def _not_shown(description: str, total: int | None) -> AbstractContextManager[Advance]:
    return nullcontext(lambda steps: None)


_display: ContextVar[Display] = ContextVar("display", default=_not_shown)


def task(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Mark a `with` block as a stretch of work. Any thread may call the block's function with the steps it has done."""
    return _display.get()(description, total)


def warn_of_left_out(count: int, total: int, which: str) -> None:
    """Say how many of the `total` were left out, if any were. `which` reads like "rows, which have no label"."""
    if count:
        log.warning(f"Left out {count:,} of {total:,} {which}.")


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    """Send the tasks that start inside this block to `display`."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
