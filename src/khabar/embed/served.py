"""Vectors from a server: Ollama, OpenAI, or any other that speaks OpenAI's protocol."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np

from khabar.embed.base import Norm, Pretrained, normalised, short_hash
from khabar.embed.cache import Deliver, cached_vectors
from khabar.errors import InputError, ModelError
from khabar.progress import log
from khabar.remote import OPENAI, RemoteError, Server, TooLong
from khabar.specs import Count
from khabar.types import Floats, Vectors

# No token is shorter than a byte, so these keep within 8,192 tokens an input and 300,000 a request in any script.
INPUT_BYTES = 8_191
REQUEST_BYTES = 300_000


@dataclass(frozen=True)
class OpenAI(Pretrained):
    """A model behind OpenAI's protocol, at OpenAI or at any other `server`."""

    model: str
    server: str = OPENAI
    dimensions: Count | None = None
    batch: Annotated[int, 1, 2048] = 64
    max_bytes: Annotated[int, 4, REQUEST_BYTES] = INPUT_BYTES
    norm: Norm = "identity"
    prefix: str = ""

    def __post_init__(self) -> None:
        if "@" in self.server or "?" in self.server:  # a spec is shown in reports
            raise InputError("A server's address cannot hold a password or a key: put it in KHABAR_API_KEY.")

    remote = True

    @property
    def fingerprint(self) -> str:
        return short_hash(self._space, self.max_bytes, self.norm, self.prefix)

    def transform(self, texts: Sequence[str]) -> Vectors:
        """Ask the server for each text's vector. An empty text, which servers refuse, gets zeros."""
        rows = [row for row, text in enumerate(texts) if text.strip()]
        whole = [(self.prefix + texts[row]).encode(errors="replace") for row in rows]
        cut = sum(len(text) > self.max_bytes for text in whole)
        if cut:
            log.info(f"Only the first {self.max_bytes:,} bytes are used of {cut:,} of the texts.")
        sent = [text[: self.max_bytes].decode(errors="ignore") for text in whole]
        received = cached_vectors(self._space, None, sent or ["."], self._encode)  # one text, to learn the width
        values = np.zeros((len(texts), received.shape[1]), np.float32)
        values[rows] = received[: len(rows)]
        return Vectors(normalised(values, self.norm), self.fingerprint)

    def _encode(self, texts: list[str], deliver: Deliver) -> None:
        log.warning(f"Sending the text of {len(texts):,} article(s) to {self.model} at {self._client}.")
        shortened = 0
        for start, end in self._requests(texts):
            try:
                deliver(np.arange(start, end), self._vectors(texts[start:end]))
            except TooLong:  # the server does not say which text it means
                for row in range(start, end):
                    opening, vector = self._opening_that_fits(texts[row])
                    deliver(np.array([row]), vector)
                    shortened += opening != texts[row]
        if shortened:
            log.warning(f"{shortened:,} of the texts were too long for {self.model}, so it read their openings.")

    def _opening_that_fits(self, text: str) -> tuple[str, Floats]:
        """Halve a text until the server takes it. Ollama should cut it by itself, but many of its versions refuse."""
        try:
            return text, self._vectors([text])
        except TooLong:
            if len(text) <= len(self.prefix) + 1:
                raise
            return self._opening_that_fits(text[: (len(self.prefix) + len(text)) // 2])

    def _requests(self, texts: list[str]) -> Iterator[tuple[int, int]]:
        """Divide the texts into ranges that each fit one request."""
        start = 0
        while start < len(texts):
            sizes = np.cumsum([len(text.encode()) for text in texts[start : start + self.batch]])
            end = start + int(np.searchsorted(sizes, REQUEST_BYTES, side="right"))
            yield start, end
            start = end

    def _vectors(self, texts: list[str]) -> Floats:
        values = self._ask(texts)
        if len(values) != len(texts):
            raise RemoteError(self._client, f"{len(values)} vectors for {len(texts)} texts")
        if values.ndim != 2 or not values.size or not np.isfinite(values).all():
            raise RemoteError(self._client, "vectors that are empty or not numbers")
        return values

    @property
    def _space(self) -> str:
        return f"{type(self).__name__} {self.server.rstrip('/')} {self.model} {self.dimensions}"

    @cached_property
    def _client(self) -> Server:
        if self.server.rstrip("/") == OPENAI and not (os.getenv("OPENAI_API_KEY") or os.getenv("KHABAR_API_KEY")):
            raise ModelError(f"Cannot use the model {self.model} without a key: set OPENAI_API_KEY.")
        return Server(self.server)

    def _ask(self, texts: list[str]) -> Floats:
        return self._client.embed(self.model, texts, self.dimensions)


@dataclass(frozen=True)
class Ollama(OpenAI):
    """The same, in Ollama's own protocol."""

    server: str = "http://localhost:11434"

    def _ask(self, texts: list[str]) -> Floats:
        return self._client.embed_by_ollama(self.model, texts, self.dimensions)
