"""Chunks on a Ray cluster, through Ray Data. Ray runs a chunk again if its worker dies."""

import copy
import logging
import os
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from khabar import progress
from khabar.errors import InputError, KhabarError
from khabar.extras import require
from khabar.parallel.choice import Hardware, choosing, chosen
from khabar.parallel.threads import repeatable_arithmetic

CONNECT_SECONDS = 5


@contextmanager
def connected(address: str, device: str) -> Iterator[None]:
    """Connect to a cluster for the block. A connection that the program has already made is used, and left open."""
    require("ray", "--ray", "ray", "pyarrow")
    import ray.data

    is_our_connection = not ray.is_initialized()
    try:
        if is_our_connection:
            if address != "auto":  # Ray itself would go on trying a dead address for minutes
                head = urlsplit(f"//{address}")
                socket.create_connection((head.hostname, head.port or 0), CONNECT_SECONDS).close()
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError) as error:
        advice = "give --ray its head node as HOST:PORT, or auto"
        raise InputError(f"No Ray cluster answers at {address}: {advice}.") from error
    try:
        if device == "cuda" and not ray.cluster_resources().get("GPU"):
            raise InputError(f"The Ray cluster at {address} has no GPU: leave out --device.")
        yield
    finally:
        if is_our_connection:
            ray.shutdown()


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
