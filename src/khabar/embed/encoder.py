"""Sentence vectors from a transformer, without PyTorch."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal

import numpy as np

from khabar import progress
from khabar.embed.cache import VectorCache
from khabar.embed.checkpoint import Checkpoint
from khabar.embed.processor import safe_weight_bits
from khabar.errors import InputError
from khabar.types import Floats, Ints, Vectors

if TYPE_CHECKING:
    from khabar.embed.network import Network

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"

ARITHMETIC_VERSION = 2  # raise it with any change that moves a vector, so that cached ones are not reused


@dataclass(frozen=True)
class Encoder:
    """`model` is a name on the Hugging Face hub or a folder. `max_tokens` replaces the model's own limit."""

    model: str
    precision: Literal["int8", "float32"] = "int8"
    max_tokens: int | None = None

    def __post_init__(self) -> None:
        if self.precision not in ("int8", "float32"):
            raise InputError(f"Unknown precision {self.precision!r}. Use int8 or float32.")
        if self.max_tokens is not None and self.max_tokens < 3:
            raise InputError(f"A limit of {self.max_tokens} tokens leaves no room for a word. Allow at least 3.")

    @cached_property
    def space(self) -> str:
        """A fingerprint of all that decides a vector. It needs the model's files, but loads none."""
        recipe = f"{ARITHMETIC_VERSION} {self._checkpoint.identity()}"
        return f"encoder-{self._weight_bits}bit-{hashlib.sha256(recipe.encode()).hexdigest()[:16]}"

    @cached_property
    def fingerprint(self) -> str:
        """Like `space`, but the same for every precision and processor: their vectors differ only by rounding."""
        return hashlib.sha256(self._checkpoint.identity().encode()).hexdigest()[:16]

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A unit-length row per text, the same whatever the other texts and the number of threads."""
        row_of = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        distinct = list(row_of)
        values = np.empty((len(distinct), self._checkpoint.settings.width), np.float32)
        with VectorCache(self.space) as cache:
            missing = np.flatnonzero(~cache.fill(distinct, values))
            if len(missing):
                with progress.task("Encoding", len(missing)) as advance:

                    def keep(batch: Ints, vectors: Floats) -> None:
                        values[missing[batch]] = vectors
                        cache.add([distinct[row] for row in missing[batch]], vectors)
                        advance(len(batch))

                    network = _load(self._checkpoint, self._weight_bits, self.space)
                    network.encode([distinct[row] for row in missing], keep)
        return Vectors(values if len(distinct) == len(texts) else values[[row_of[text] for text in texts]], self.space)

    @cached_property
    def _checkpoint(self) -> Checkpoint:
        return Checkpoint.find(self.model, self.max_tokens)

    @property
    def _weight_bits(self) -> int:
        return safe_weight_bits() if self.precision == "int8" else 32

    def __reduce__(self) -> tuple[type, tuple[str, str, int | None]]:
        """A copy sent to another machine finds its own files and weight bits."""
        return type(self), (self.model, self.precision, self.max_tokens)


@lru_cache(maxsize=1)
def _load(checkpoint: Checkpoint, weight_bits: int, space: str) -> "Network":
    """The last network stays loaded for the next call. `space` tells apart files that were replaced in place."""
    from khabar.embed.network import Network

    return Network(checkpoint, weight_bits)
