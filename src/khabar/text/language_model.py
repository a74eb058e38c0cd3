"""py3langid's tables. Unpacking them takes as long as a small run's other work, so it goes on in the background."""

import io
import lzma
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any


@cache
def language_model() -> Future[dict[str, Any]]:
    """Call this early to start the work, and ask for its result when it is needed."""
    background = ThreadPoolExecutor(1)
    try:
        return background.submit(_unpack)
    finally:
        background.shutdown(wait=False)


def _unpack() -> dict[str, Any]:
    """The package's own loader goes through a temporary file and Python lists, which is slower."""
    package = find_spec("py3langid")
    assert package and package.origin
    unpacked = lzma.decompress(Path(package.origin).with_name("data").joinpath("model.npz.xz").read_bytes())
    import numpy as np

    with np.load(io.BytesIO(unpacked)) as tables:
        return dict(tables)
