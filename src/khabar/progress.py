"""How library code reports long work and its choices without printing."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

log = logging.getLogger("khabar")

_display: ContextVar[Display | None] = ContextVar("display", default=None)


@contextmanager
def task(description: str, total: int | None = None) -> Iterator[Advance]:
    """Mark a stretch of work. Any thread may call the yielded function with the steps it has finished."""
    display = _display.get()
    if display is None:
        yield lambda steps: None
    else:
        with display(description, total) as advance:
            yield advance


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    """Send the tasks that start inside this block to `display`."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
