"""One function over the chunks of a corpus, here or through Ray Data, which runs a chunk again if its worker dies."""

import copy
import logging
import os
from collections.abc import Callable, Sequence, Sized
from typing import Any, TypeVar

from khabar import progress
from khabar.errors import KhabarError
from khabar.parallel.choice import Hardware, choosing, chosen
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
            return map_on_ray(function, [prepare(chunk) for chunk in chunks], advance)

        def run(chunk: Chunk) -> Result:
            result = function(prepare(chunk))
            advance(len(chunk))
            return result

        if not threaded or len(chunks) == 1:
            return list(map(run, chunks))
        return thread_map(run, chunks, min(core_count(), MOST_AT_ONCE))


def map_on_ray(function: Callable[[Any], Any], chunks: Sequence[Any], advance: progress.Advance) -> list[Any]:
    """Apply a function to each chunk on the cluster's workers, and return the results in order."""
    import ray.data

    context = copy.copy(ray.data.DataContext.get_current())
    context.enable_progress_bars = False
    context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    device = chosen().device
    function_ref = ray.put(function)
    chunk_refs = [ray.put(chunk) for chunk in chunks]

    def run_on_worker(row: dict[str, Any]) -> dict[str, Any]:
        os.environ["KHABAR_THREADS"] = "1"  # Ray gives each task one core
        try:
            with choosing(Hardware(device=device)), repeatable_arithmetic():
                result = ray.get(function_ref)(ray.get(chunk_refs[row["id"]]))
        except KhabarError as error:
            result = error  # Ray would bury the message in its own error
        return {"id": row["id"], "result": ray.cloudpickle.dumps(result)}

    results = {}
    with ray.data.DataContext.current(context):
        numbers = ray.data.range(len(chunks), override_num_blocks=len(chunks))
        for row in numbers.map(run_on_worker, num_cpus=1, num_gpus=int(device == "cuda")).iter_rows():
            # These bytes come from this run's own tasks, by the way that Ray sends every result.
            result = ray.cloudpickle.loads(row["result"])
            if isinstance(result, KhabarError):
                raise result
            results[row["id"]] = result
            advance(len(chunks[row["id"]]))
    return [results[number] for number in range(len(chunks))]
