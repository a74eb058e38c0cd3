"""py3langid's tables. Unpacking them takes as long as a small run's other work, so it goes on in the background.

This file imports nothing heavy, so that the command line can start the work before its own slow imports.
"""

import lzma
import struct
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_ZIP_HEADER = struct.Struct("<4s22xHH")  # before each member: a signature, and the sizes of its name and extra field


@cache
def language_model() -> Future[dict[str, Any]]:
    """Start to unpack the tables. Call this early, and ask for its result when it is needed."""
    background = ThreadPoolExecutor(1)
    tables = background.submit(_unpack)
    background.shutdown(wait=False)
    return tables


def _unpack() -> dict[str, Any]:
    """Read the arrays straight from the stream. `np.load` must seek, which takes two more copies of 65 MB."""
    from numpy.lib.format import read_array

    package = find_spec("py3langid")
    assert package and package.origin
    tables: dict[str, Any] = {}
    with lzma.open(Path(package.origin).with_name("data") / "model.npz.xz") as archive:
        while True:
            signature, name_size, extra_size = _ZIP_HEADER.unpack(archive.read(_ZIP_HEADER.size))
            if signature != b"PK\3\4":
                archive.read()  # the checksum is at the end
                return tables
            name = archive.read(name_size + extra_size)[:name_size].decode()
            tables[name.removesuffix(".npy")] = read_array(archive)
