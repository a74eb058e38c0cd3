"""Where the work runs: this machine or a Ray cluster, processor or GPU. It imports nothing heavy."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from importlib.util import find_spec

from khabar.errors import InputError, ModelError

CUDA_PROVIDER = "CUDAExecutionProvider"
NO_CUDA = "install onnxruntime-gpu in place of onnxruntime, with a CUDA driver, or leave out --device."


@dataclass(frozen=True)
class Hardware:
    ray: str | None = None
    device: str = "cpu"

    def __post_init__(self) -> None:
        if self.device not in ("cpu", "cuda"):
            raise InputError(f"Unknown device {self.device!r}: give --device cpu or cuda.")


_CHOSEN: ContextVar[Hardware | None] = ContextVar("hardware", default=None)


def chosen() -> Hardware:
    return _CHOSEN.get() or Hardware()


@contextmanager
def running_on(ray: str | None = None, device: str | None = None) -> Iterator[None]:
    """Inside this block, khabar spreads its work over the Ray cluster at that address, and encodes on that device."""
    hardware = Hardware(ray or chosen().ray, device or chosen().device)
    with ExitStack() as stack:
        if ray:
            from khabar.parallel.on_ray import connected

            stack.enter_context(connected(ray, hardware.device))
        elif device == "cuda" and not hardware.ray and not (onnx_has_cuda() or torch_has_cuda()):
            raise ModelError(f"This installation cannot run on CUDA: {NO_CUDA}")
        stack.callback(_CHOSEN.reset, _CHOSEN.set(hardware))
        yield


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
