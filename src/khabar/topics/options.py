"""What a user can tell the topic method. It imports nothing heavy, so that `--help` stays fast."""

from dataclasses import dataclass
from numbers import Integral
from typing import Literal

from khabar.errors import InputError

MAX_TOPICS = 500


@dataclass(frozen=True)
class TopicOptions:
    topics: int | None = None
    embedder: str = "auto"
    precision: Literal["int8", "float32"] = "int8"

    def __post_init__(self) -> None:
        if self.topics is not None and not (isinstance(self.topics, Integral) and 1 <= self.topics <= MAX_TOPICS):
            raise InputError(
                f"Cannot find {self.topics!r} topics: give --topics from 1 to {MAX_TOPICS}, or leave it out."
            )
        if self.embedder not in ("auto", "tfidf") and not str(self.embedder).partition("hf:")[2]:
            raise InputError(f"Unknown embedder {self.embedder!r}: give --embedder auto, tfidf or hf:MODEL.")
        if self.precision not in ("int8", "float32"):
            raise InputError(f"Unknown precision {self.precision!r}: give --precision int8 or float32.")
