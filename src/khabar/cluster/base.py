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
    """A way to group vectors.

    To add one, write a frozen dataclass whose fields are its options, and give it the method `_labels`.

    Attributes:
        bytes_per_pair: For a method that compares all pairs of rows, the memory that each pair takes at the peak.
    """

    bytes_per_pair: ClassVar[int] = 0

    @property
    def needs_count(self) -> bool:
        """Whether it must be told how many groups to make. One that finds its own count ignores any that it gets."""
        return True

    def check(self, rows: int) -> None:
        """Refuse what cannot work. This needs no vectors, so it can be asked before anything is embedded.

        Args:
            rows: How many rows there will be.

        Raises:
            KhabarError: If so many rows would not fit in memory, or the method needs a package that is missing.
        """
        check_pairs_fit(rows, self.bytes_per_pair)

    def cluster(self, values: Values, count: int | None, seed: int) -> Ints:
        """Put the rows into groups.

        Args:
            values: A row of float32 for each text, as a NumPy array or a SciPy CSR array.
            count: How many groups to make. It may be None where `needs_count` is false.
            seed: The seed of any random choices. The same seed gives the same groups.

        Returns:
            A label for each row. Groups count from 0 without gaps, and -1 marks noise, which is in no group.
        """
        rows = values.shape[0]
        self.check(rows)
        if self.needs_count and not (count and 1 <= count <= rows):
            raise InputError(f"This clusterer needs a count of groups: give one from 1 to {rows:,}.")
        labels = np.array(self._labels(values, count or 0, seed), int)
        labels[labels != NOISE] = np.unique(labels[labels != NOISE], return_inverse=True)[1]
        return labels

    @abstractmethod
    def _labels(self, values: Values, count: int, seed: int) -> Ints:
        """Label each row, with -1 for noise. The arguments have been checked, and labels may have gaps."""


def most_rows(bytes_per_pair: int) -> int:
    """Find how many rows can all be compared with each other in this machine's memory."""
    return int((MEMORY_SHARE * memory() / bytes_per_pair) ** 0.5)


def check_pairs_fit(rows: int, bytes_per_pair: int) -> None:
    if bytes_per_pair and rows > most_rows(bytes_per_pair):
        cost = f"all pairs of {rows:,} articles, which takes {rows**2 * bytes_per_pair / 1e9:,.1f} GB of memory"
        advice = f"give at most {most_rows(bytes_per_pair):,} on this machine, or use kmeans"
        raise InputError(f"This method compares {cost}: {advice}.")


def memory() -> int:
    """Count the bytes of the machine's memory, or of its container's if those are fewer."""
    limits = []
    with suppress(AttributeError, OSError, ValueError):
        limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    for file in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            limits.append(int(Path(file).read_text()))
    return min(limits, default=USUAL_MEMORY)


def for_scikit_learn(values: Values) -> Values:
    """Give sparse rows the 32-bit indices that scikit-learn demands.

    Args:
        values: A NumPy array or a SciPy CSR array.

    Returns:
        The same rows, in a form that any of scikit-learn's clusterers accepts.
    """
    if isinstance(values, np.ndarray):
        return values
    return type(values)((values.data, values.indices.astype(np.int32), values.indptr.astype(np.int32)), values.shape)
