"""Choosing where the work runs, with a check that the cluster or the GPU is there. It imports nothing heavy."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib.util import find_spec
from urllib.parse import urlsplit

from khabar.errors import InputError, ModelError
from khabar.extras import require
from khabar.parallel.choice import Hardware, choosing, chosen

CONNECT_SECONDS = 5
CUDA_PROVIDER = "CUDAExecutionProvider"
NO_CUDA = "install onnxruntime-gpu in place of onnxruntime, with a CUDA driver, or leave out --device."


@contextmanager
def running_on(ray: str | None = None, device: str | None = None) -> Iterator[None]:
    """Choose the hardware for all of khabar's work inside a `with` block.

    Blocks can be nested. Whatever the inner one leaves out stays as the outer one has it.

    Args:
        ray: The address of a Ray cluster to spread the work over, as `HOST:PORT` or `"auto"`. A connection that your
            program has already made is used, and left open. Without it, the work stays on this machine.
        device: Where encoders run: `"cpu"` or `"cuda"`. Without it, they run on the processor.

    Raises:
        InputError: The device is unknown, no cluster answers at that address, or the cluster lacks a GPU.
        ModelError: This installation lacks Ray, or cannot run on CUDA.
    """
    hardware = Hardware(ray or chosen().ray, device or chosen().device)
    if hardware.device not in ("cpu", "cuda"):
        raise InputError(f"Unknown device {device!r}: give --device cpu or cuda.")
    if device == "cuda" and not hardware.ray and not (onnx_has_cuda() or torch_has_cuda()):
        raise ModelError(f"This installation cannot run on CUDA: {NO_CUDA}")
    connection = connected(ray, hardware.device) if ray else nullcontext()
    with connection, choosing(hardware):
        yield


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


def onnx_has_cuda() -> bool:
    """Load CUDA's libraries, and say whether ONNX Runtime can use them."""
    import onnxruntime

    onnxruntime.preload_dlls()  # pip puts them in folders that the system's loader does not search
    return CUDA_PROVIDER in onnxruntime.get_available_providers()


def torch_has_cuda() -> bool:
    if find_spec("torch") is None:
        return False
    import torch

    return torch.cuda.is_available()
