"""One function over the chunks of a corpus, here or on a cluster."""

from collections.abc import Callable, Sequence, Sized
from typing import Any, TypeVar

from khabar import progress
from khabar.parallel import on_ray
from khabar.parallel.choice import chosen
from khabar.parallel.threads import Result, core_count, repeatable_arithmetic, thread_map

Chunk = TypeVar("Chunk", bound=Sized)

MOST_AT_ONCE = 4  # each takes memory, and Python's lock leaves little for more to gain


def map_chunks(
    function: Callable[[Any], Result],
    chunks: Sequence[Chunk],
    description: str,
    threaded: bool = True,
    prepare: Callable[[Chunk], Sized] = lambda chunk: chunk,
) -> list[Result]:
    """Apply a function to each chunk, and return the results in order.

    Args:
        function: The work, which may run on another thread or machine.
        chunks: What it is divided into.
        description: The text of the progress bar.
        threaded: False for a function that keeps every core busy by itself.
        prepare: Makes the function's argument from a chunk, on this machine and only when it is needed.
    """
    with progress.task(description, sum(map(len, chunks))) as advance, repeatable_arithmetic():
        if chosen().ray and chunks:
            return on_ray.map_on_ray(function, [prepare(chunk) for chunk in chunks], advance)

        def run(chunk: Chunk) -> Result:
            result = function(prepare(chunk))
            advance(len(chunk))
            return result

        if not threaded or len(chunks) == 1:
            return list(map(run, chunks))
        return thread_map(run, chunks, min(core_count(), MOST_AT_ONCE))
