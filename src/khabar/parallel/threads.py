"""A thread for each core."""

import os
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    """Return `KHABAR_THREADS`, or else the number of cores that this process may use."""
    asked = os.environ.get("KHABAR_THREADS", "")
    if asked.isdecimal() and int(asked):
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def repeatable_arithmetic() -> AbstractContextManager:
    """Hold BLAS to one thread: its rounding changes with the thread count, and the groups would change with it."""
    return _thread_pools(len(sys.modules)).limit(limits=1)


@lru_cache(1)
def _thread_pools(module_count: int) -> ThreadpoolController:
    """Find the libraries that have threads. That is slow, and only an import can bring another."""
    return ThreadpoolController()


def thread_map(function: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None) -> list[Result]:
    """Apply a function to each item on threads. An error or Ctrl-C drops the items that have not started.

    Args:
        function: The work, which gains only if it lets go of Python's lock, as NumPy and Polars do.
        items: What to apply it to.
        threads: How many threads to use. Without it, there is one for each core.

    Returns:
        The results, in the order of the items.
    """
    pool = ThreadPoolExecutor(threads or core_count())
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)
