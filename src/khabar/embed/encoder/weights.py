"""Tensors, or single rows of them, from a safetensors file.

The safetensors library maps or reads a whole tensor, and a multilingual vocabulary alone is 384 MB.
"""

import json
import math
import re
from pathlib import Path

import numpy as np

from khabar.types import Floats, Ints

STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class Weights:
    """Every method raises OSError, KeyError or ValueError if the file is not what it should be."""

    def __init__(self, file: Path) -> None:
        self._file = file
        size = file.stat().st_size
        with file.open("rb") as content:
            self._start = 8 + int.from_bytes(content.read(8), "little")
            if self._start > size:
                raise ValueError("not a safetensors file")
            header = json.loads(content.read(self._start - 8))
        self._tensors = {_plain_name(name): tensor for name, tensor in header.items() if name != "__metadata__"}
        if self._start + max(tensor["data_offsets"][1] for tensor in self._tensors.values()) != size:
            raise ValueError("the file is cut short")

    def __getitem__(self, name: str) -> Floats:
        tensor = self._tensors[name]
        offset = self._start + tensor["data_offsets"][0]
        stored = np.fromfile(self._file, STORED_AS[tensor["dtype"]], math.prod(tensor["shape"]), offset=offset)
        return _as_floats(stored).reshape(tensor["shape"])

    def rows(self, name: str, numbers: Ints) -> Floats:
        tensor = self._tensors[name]
        if numbers.max() >= tensor["shape"][0]:
            raise ValueError(f"{name} has too few rows")
        stored = np.empty((len(numbers), tensor["shape"][1]), STORED_AS[tensor["dtype"]])
        with self._file.open("rb", buffering=0) as content:
            for number, row in zip(numbers.tolist(), stored, strict=True):
                content.seek(self._start + tensor["data_offsets"][0] + number * row.nbytes)
                content.readinto(row)
        return _as_floats(stored)


def _plain_name(name: str) -> str:
    """Drop the prefix of a checkpoint with a task's head, and the TensorFlow names of the oldest layer norms."""
    return re.sub(r"^(bert|roberta)\.", "", name).replace(".gamma", ".weight").replace(".beta", ".bias")


def _as_floats(stored: np.ndarray) -> Floats:
    if stored.dtype.kind == "u":  # bfloat16 is the upper half of a float32
        return (stored.astype(np.uint32) << 16).view(np.float32)
    return stored.astype(np.float32, copy=False)
