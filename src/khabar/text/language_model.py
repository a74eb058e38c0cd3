"""py3langid's tables. Unpacking them takes as long as a small run's other work, so it goes on in the background.

This file imports nothing heavy, so that a job can start the work before its own slow imports.
"""

import lzma
import os
import struct
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any

JOBS_WITH_LANGUAGES = ("digest", "add", "sections", "topics", "stories", "bench")  # commands and public functions
_ZIP_HEADER = struct.Struct("<4s22xHH")  # before each member: a signature, and the sizes of its name and extra field
_ZIP64_FIELD = struct.Struct("<4xQ8x")  # the extra field, which has the member's size


@cache
def language_model() -> Future[dict[str, bytes]]:
    """Start to unpack the model's arrays, each as a .npy file. Call this early, before `language_tables` is needed."""
    background = ThreadPoolExecutor(1)
    members = background.submit(_unpack)
    background.shutdown(wait=False)
    return members


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=language_model.cache_clear)  # a forked process lacks the thread that unpacks


@cache
def language_tables() -> dict[str, Any]:
    """Wait for the model, and give its arrays by name."""
    return {name.removesuffix(".npy"): _as_array(content) for name, content in language_model().result().items()}


def _unpack() -> dict[str, bytes]:
    """Unpack each member of the archive in one step, and import nothing, since another thread is importing.

    `lzma.open` would wait for Python's lock after every 8 KB, and `np.load` would take two more copies of 65 MB.
    """
    package = find_spec("py3langid")
    assert package and package.origin
    packed = Path(package.origin).with_name("data") / "model.npz.xz"
    stream = lzma.LZMADecompressor()
    stream.decompress(packed.read_bytes(), max_length=0)
    members: dict[str, bytes] = {}
    while True:
        signature, name_size, extra_size = _ZIP_HEADER.unpack(stream.decompress(b"", _ZIP_HEADER.size))
        if signature != b"PK\3\4":
            stream.decompress(b"")  # the checksum is at the end
            return members
        name = stream.decompress(b"", name_size).decode()
        (size,) = _ZIP64_FIELD.unpack(stream.decompress(b"", extra_size))
        members[name] = stream.decompress(b"", size)


def _as_array(content: bytes) -> Any:
    """View a .npy file's content as an array, without copying it."""
    import numpy as np

    file = BytesIO(content)
    np.lib.format.read_magic(file)
    shape, is_by_column, dtype = np.lib.format.read_array_header_1_0(file)
    return np.frombuffer(content, dtype, offset=file.tell()).reshape(shape, order="F" if is_by_column else "C")
