"""How the process's allocators treat freed memory. This must be set before Polars loads or any thread starts."""

import os
import sys
from contextlib import suppress

_MMAP_THRESHOLD = -3  # glibc's number for the size from which a freed block goes straight back to the system
_ARENA_MAX = -8  # and for the number of heaps


def share_freed_memory() -> None:
    """Let any thread use what another has freed. A heap for each thread makes a job take a third more."""
    os.environ.setdefault("_RJEM_MALLOC_CONF", "narenas:1,dirty_decay_ms:50,muzzy_decay_ms:0")  # Polars' allocator
    _set_glibc_option(_ARENA_MAX, 1)


def give_back_freed_memory() -> None:
    """Return large blocks to the system at once. That is slower, but suits a program that is mostly idle."""
    _set_glibc_option(_MMAP_THRESHOLD, 256 * 1024)


def _set_glibc_option(option: int, value: int) -> None:
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # only glibc has it
            ctypes.CDLL(None).mallopt(option, value)
