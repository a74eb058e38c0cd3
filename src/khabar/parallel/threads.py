"""A thread for each core."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    """`KHABAR_THREADS`, or else the cores that this process may use."""
    asked = os.environ.get("KHABAR_THREADS", "")
    if asked.isdecimal() and int(asked):
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def repeatable_arithmetic() -> threadpool_limits:
    """Hold BLAS to one thread: its rounding changes with the thread count, and the groups would change with it."""
    return threadpool_limits(1)


def thread_map(function: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None) -> list[Result]:
    """`map` on a thread per core, in order. An error or Ctrl-C drops the items that have not started."""
    pool = ThreadPoolExecutor(threads or core_count())
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)
