"""What every clusterer does."""

import os
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from khabar.errors import InputError
from khabar.types import Ints

Values = Any  # float32 rows, dense or CSR
NOISE = -1
USUAL_MEMORY = 8 * 2**30  # where the system does not say
MEMORY_SHARE = 0.7  # the rest is for the texts, their vectors and other programs


class Clusterer(ABC):
    bytes_per_pair: ClassVar[int] = 0  # at its peak, for each cell of the rows-by-rows square

    @property
    def needs_count(self) -> bool:
        """One that does not finds its own count, and ignores any that it is given."""
        return True

    def check(self, rows: int) -> None:
        """Refuse what cannot work. It needs no vectors, so it can be asked before anything is embedded."""
        check_pairs_fit(rows, self.bytes_per_pair)

    def cluster(self, values: Values, count: int | None, seed: int) -> Ints:
        """A label per row, from 0 without gaps, and -1 for noise."""
        rows = values.shape[0]
        self.check(rows)
        if self.needs_count and not (count and 1 <= count <= rows):
            raise InputError(f"This clusterer needs a count of groups: give one from 1 to {rows:,}.")
        labels = np.array(self._labels(values, count or 0, seed), int)
        labels[labels != NOISE] = np.unique(labels[labels != NOISE], return_inverse=True)[1]
        return labels

    @abstractmethod
    def _labels(self, values: Values, count: int, seed: int) -> Ints: ...


def most_rows(bytes_per_pair: int) -> int:
    return int((MEMORY_SHARE * memory() / bytes_per_pair) ** 0.5)


def check_pairs_fit(rows: int, bytes_per_pair: int) -> None:
    if bytes_per_pair and rows > most_rows(bytes_per_pair):
        raise InputError(
            f"This method compares all pairs of {rows:,} articles, which takes {rows**2 * bytes_per_pair / 1e9:,.1f} "
            f"GB of memory: give at most {most_rows(bytes_per_pair):,} on this machine, or use kmeans."
        )


def memory() -> int:
    """The machine's bytes, or its container's if those are fewer."""
    limits = []
    with suppress(AttributeError, OSError, ValueError):
        limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    for file in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            limits.append(int(Path(file).read_text()))
    return min(limits, default=USUAL_MEMORY)


def for_scikit_learn(values: Values) -> Values:
    """It takes sparse rows only with 32-bit indices."""
    if isinstance(values, np.ndarray):
        return values
    return type(values)((values.data, values.indices.astype(np.int32), values.indptr.astype(np.int32)), values.shape)
