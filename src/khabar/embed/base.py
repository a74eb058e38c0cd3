"""What every embedder does."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Literal, Self

import numpy as np

from khabar.text.weights import unit_rows
from khabar.types import Floats, Vectors

State = dict[str, np.ndarray]
Norm = Literal["identity", "unit", "layer", "minmax"]
Precision = Literal["int8", "float32"]

ENGLISH_LANGUAGES = ["en", "pcm"]
# The languages on the multilingual model's card, then their near kin that the identifier tells apart.
_MULTILINGUAL_CODES = """ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr
    ms my nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh  ary arz bs nn pcm wuu yue"""
MULTILINGUAL_LANGUAGES = _MULTILINGUAL_CODES.split()
TABLE_LANGUAGES = ["ur", *ENGLISH_LANGUAGES]  # those whose word vectors ship with khabar


class FittedEmbedder(ABC):
    """An embedder that has learnt from a corpus, and gives further texts vectors in the same space."""

    @abstractmethod
    def transform(self, texts: Sequence[str]) -> Vectors:
        """Give each text a vector that does not depend on the other texts.

        Args:
            texts: Plain strings, or the `Documents` that khabar passes. Those are a sequence of strings too, and
                `Documents.of(texts)` gives the words and languages of either.

        Returns:
            A float32 row for each text, in a NumPy array or a SciPy CSR array.
        """

    @abstractmethod
    def state(self) -> State:
        """Return all that fitting learnt, as named arrays that the embedder's `restore` takes back."""

    @property
    def fingerprint(self) -> str:
        """A name for the vector space. A saved model is refused if its embedder's fingerprint has changed."""
        return short_hash(*(array.tobytes() for _, array in sorted(self.state().items())))

    @property
    def is_centred(self) -> bool:
        """Whether the vectors of each language average about zero, whatever the corpus."""
        return False

    @property
    def losses(self) -> dict[str, list[float]]:
        """The `training` and `validation` error after each epoch, where a network was trained."""
        return {}


class Embedder(ABC):
    """A way to turn texts into vectors. Subclass it as a dataclass, whose fields are the options of its spec."""

    @abstractmethod
    def fit(self, texts: Sequence[str]) -> tuple[FittedEmbedder, Vectors]:
        """Learn from a corpus.

        Args:
            texts: Plain strings, or the `Documents` that khabar passes. Those are a sequence of strings too, and
                `Documents.of(texts)` gives the words and languages of either.

        Returns:
            The fitted embedder, whose `transform` takes further texts, and the vectors of these texts.
        """

    @abstractmethod
    def restore(self, state: State) -> FittedEmbedder:
        """Make a fitted embedder again, when a saved model is opened.

        Args:
            state: What the fitted embedder's `state` returned.

        Returns:
            An embedder that gives the same vectors as the one that was saved.
        """

    @property
    def remote(self) -> bool:
        """Whether it sends the texts to a server."""
        return False

    @property
    def portable(self) -> bool:
        """Whether a saved model may name it: opening a file must neither send text away nor run a stranger's code."""
        return not self.remote


class Pretrained(Embedder, FittedEmbedder):
    """An embedder that learns nothing from the corpus. A subclass writes only `transform` and `fingerprint`."""

    def fit(self, texts: Sequence[str]) -> tuple[Self, Vectors]:
        return self, self.transform(texts)

    def state(self) -> State:
        return {}

    def restore(self, state: State) -> Self:
        return self


def short_hash(*parts: object) -> str:
    """Hash bytes as they are, and anything else by its `repr`. Saved models hold these hashes."""
    content = b"\0".join(part if isinstance(part, bytes) else repr(part).encode() for part in parts)
    return hashlib.sha256(content).hexdigest()[:16]


def normalised(values: Floats, norm: Norm) -> Floats:
    """Scale each row by itself: not at all, to length one, to mean 0 and deviation 1, or to run from 0 to 1."""
    if norm == "identity":
        return values
    if norm == "unit":
        return unit_rows(values)
    origin = values.mean(axis=1) if norm == "layer" else values.min(axis=1)
    scale = values.std(axis=1) if norm == "layer" else np.ptp(values, axis=1)
    return (values - origin[:, None]) / np.maximum(scale, 1e-12)[:, None]


def prefixed(prefix: str, state: Mapping[str, np.ndarray]) -> State:
    """Put a prefix before each name, so that one state can be kept inside another."""
    return {prefix + name: array for name, array in state.items()}


def unprefixed(prefix: str, state: State) -> State:
    """Take out the arrays that `prefixed` put in."""
    return {name.removeprefix(prefix): array for name, array in state.items() if name.startswith(prefix)}


def pack_languages(shares: Mapping[str, float]) -> State:
    return {f"language.{code}": np.array([share]) for code, share in shares.items()}


def unpack_languages(state: State) -> dict[str, float]:
    """Read back each language's share of the corpus, commonest first."""
    shares = {code: share.item() for code, share in unprefixed("language.", state).items()}
    return dict(sorted(shares.items(), key=lambda pair: -pair[1]))
