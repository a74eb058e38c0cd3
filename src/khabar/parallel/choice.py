"""The hardware that is chosen for the work in hand: this machine or a Ray cluster, processor or GPU."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Hardware(NamedTuple):
    ray: str | None = None
    device: str = "cpu"


_CHOSEN: ContextVar[Hardware | None] = ContextVar("hardware", default=None)


def chosen() -> Hardware:
    return _CHOSEN.get() or Hardware()


@contextmanager
def choosing(hardware: Hardware) -> Iterator[None]:
    """Make `chosen` return this hardware inside the block. Nothing is checked or connected: `running_on` does that."""
    token = _CHOSEN.set(hardware)
    try:
        yield
    finally:
        _CHOSEN.reset(token)
