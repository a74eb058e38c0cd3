"""What a user can tell the topic method. It imports nothing heavy, so that `--help` stays fast."""

from dataclasses import dataclass, fields
from numbers import Integral
from os import PathLike
from typing import TYPE_CHECKING, Literal

from khabar.errors import InputError

if TYPE_CHECKING:
    from khabar.topics.guide import Guide

MAX_TOPICS = 500


@dataclass(frozen=True)
class TopicOptions:
    topics: int | None = None
    embedder: str = "auto"
    precision: Literal["int8", "float32"] = "int8"
    guide: "Guide | None" = None
    model: str | PathLike[str] | None = None
    save_model: str | PathLike[str] | None = None
    name_server: str | None = None
    name_model: str | None = None

    def __post_init__(self) -> None:
        if self.topics is not None and not (isinstance(self.topics, Integral) and 1 <= self.topics <= MAX_TOPICS):
            raise InputError(
                f"Cannot find {self.topics!r} topics: give --topics from 1 to {MAX_TOPICS}, or leave it out."
            )
        if self.embedder not in ("auto", "tfidf") and not str(self.embedder).partition("hf:")[2]:
            raise InputError(f"Unknown embedder {self.embedder!r}: give --embedder auto, tfidf or hf:MODEL.")
        if self.precision not in ("int8", "float32"):
            raise InputError(f"Unknown precision {self.precision!r}: give --precision int8 or float32.")
        if bool(self.name_server) != bool(self.name_model):
            raise InputError("Written names need a server and a model: give both --name-server and --name-model.")
        changed = [field.name for field in fields(self) if getattr(self, field.name) != field.default]
        if self.model and (clash := next((name for name in changed if name != "model"), None)):
            raise InputError(
                f"A saved model has its own topics and vector space: leave out --{clash.replace('_', '-')} or --model."
            )
