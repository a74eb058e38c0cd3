"""What every embedder does."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

import numpy as np

from khabar.text.weights import unit_rows
from khabar.types import Floats, Vectors

State = dict[str, np.ndarray]
Norm = Literal["identity", "unit", "layer", "minmax"]


class FittedEmbedder(ABC):
    @abstractmethod
    def transform(self, texts: Sequence[str]) -> Vectors:
        """A float32 row per text, dense or CSR, whichever other texts come with it."""

    @abstractmethod
    def state(self) -> State:
        """All that fitting learnt, which its embedder's `restore` takes back."""

    @property
    def fingerprint(self) -> str:
        return digest(*(array.tobytes() for _, array in sorted(self.state().items())))

    @property
    def losses(self) -> dict[str, list[float]]:
        """The `training` and `validation` error after each epoch, where a network was trained."""
        return {}


class Embedder(ABC):
    @abstractmethod
    def fit(self, texts: Sequence[str]) -> tuple[FittedEmbedder, Vectors]: ...

    @abstractmethod
    def restore(self, state: State) -> FittedEmbedder: ...

    @property
    def remote(self) -> bool:
        """Whether it sends the texts to a server."""
        return False

    @property
    def portable(self) -> bool:
        """Whether a saved model may name it: opening a file must neither send text away nor run a stranger's code."""
        return not self.remote


class Pretrained(Embedder, FittedEmbedder):
    """An embedder that learns nothing from the corpus."""

    def fit(self, texts: Sequence[str]) -> tuple[Self, Vectors]:
        return self, self.transform(texts)

    def state(self) -> State:
        return {}

    def restore(self, state: State) -> Self:
        return self


def digest(*parts: object) -> str:
    content = b"\0".join(part if isinstance(part, bytes) else repr(part).encode() for part in parts)
    return hashlib.sha256(content).hexdigest()[:16]


def normalised(values: Floats, norm: Norm) -> Floats:
    """Each row by itself: as it is, at length one, with mean 0 and deviation 1, or running from 0 to 1."""
    if norm == "identity":
        return values
    if norm == "unit":
        return unit_rows(values)
    origin, scale = (np.mean, np.std) if norm == "layer" else (np.min, np.ptp)
    return (values - origin(values, axis=1, keepdims=True)) / np.maximum(scale(values, axis=1, keepdims=True), 1e-12)


def prefixed(prefix: str, state: Mapping[str, Any]) -> dict[str, Any]:
    return {prefix + name: array for name, array in state.items()}


def family(prefix: str, state: Mapping[str, Any]) -> dict[str, Any]:
    return {name.removeprefix(prefix): array for name, array in state.items() if name.startswith(prefix)}
