"""From the states of a text's tokens to one vector."""

import math
from collections.abc import Callable, Iterator, Sequence, Sized
from typing import Literal

import numpy as np

from khabar.types import Floats, Ints

Pooling = Literal["mean", "max", "cls", "last"]

# Each takes texts x tokens x width, with no padding.
POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda states: states.mean(axis=1),
    "max": lambda states: states.max(axis=1),
    "cls": lambda states: states[:, 0],
    "last": lambda states: states[:, -1],
}


def equal_length_batches(tokens: Sequence[Sized], batch_tokens: int) -> Iterator[Ints]:
    """Batch the texts of equal length. Without padding there is no mask, and no text can affect another."""
    lengths = np.array([len(ids) for ids in tokens])
    for length in np.unique(lengths)[::-1]:
        rows = np.flatnonzero(lengths == length)
        batch_size = max(1, batch_tokens // max(length, 1))
        yield from np.array_split(rows, math.ceil(len(rows) / batch_size))
