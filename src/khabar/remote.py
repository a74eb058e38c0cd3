"""A server that speaks OpenAI's protocol. Nothing reaches one unless the user names it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from khabar.errors import InputError, ModelError
from khabar.extras import require
from khabar.types import Floats

OPENAI = "https://api.openai.com/v1"
RETRIES, TIMEOUT_SECONDS = 3, 120


class RemoteError(ModelError):
    def __init__(self, server: "Server", cause: str) -> None:
        super().__init__(f"The server at {server} failed ({cause}): check its address, the key and the model's name.")
        self.cause = cause


class Server:
    """The key is `KHABAR_API_KEY`. OpenAI's own key is sent to OpenAI alone."""

    def __init__(self, address: str) -> None:
        require("remote", "Talking to a server", "openai")
        import openai

        try:
            self._parts = urlsplit(address)
        except ValueError:
            self._parts = urlsplit("")
        if self._parts.scheme not in ("http", "https") or not self._parts.hostname:
            raise InputError(
                f"The server's address is not valid: give one such as {OPENAI} or http://localhost:11434/v1."
            )
        is_openai = address.rstrip("/") == OPENAI
        key = (is_openai and os.environ.get("OPENAI_API_KEY")) or os.environ.get("KHABAR_API_KEY") or "none"
        # The client adds these headers from the environment, where they were set for OpenAI.
        custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
        omitted = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *filter(None, custom)], openai.Omit())
        theirs = {} if is_openai else omitted | {"Authorization": f"Bearer {key}"}
        options: dict[str, Any] = {"max_retries": RETRIES, "timeout": TIMEOUT_SECONDS, "default_headers": theirs}
        self._client = openai.OpenAI(base_url=address, api_key=key, **options)

    def __str__(self) -> str:
        return f"{self._parts.scheme}://{self._parts.netloc.rpartition('@')[2]}{self._parts.path}"

    def chat(self, model: str, request: str) -> str:
        with self._failures():
            reply = self._client.chat.completions.create(model=model, messages=[{"role": "user", "content": request}])
            return str(reply.choices[0].message.content or "")

    def embed(self, model: str, texts: list[str], dimensions: int | None) -> Floats:
        size: dict[str, Any] = {"dimensions": dimensions} if dimensions else {}
        with self._failures():
            rows = self._client.embeddings.create(model=model, input=texts, **size).data
            by_index = {row.index: row.embedding for row in rows}
            return np.array([by_index[index] for index in range(len(rows))], np.float32)

    def embed_by_ollama(self, model: str, texts: list[str], dimensions: int | None) -> Floats:
        """Ollama's own protocol, through the same client for its retries."""
        body = {"model": model, "input": texts} | ({"dimensions": dimensions} if dimensions else {})
        with self._failures():
            reply: Any = self._client.post("/api/embed", body=body, cast_to=object)
            return np.array(reply["embeddings"], np.float32)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        import openai

        try:
            yield
        except openai.APIStatusError as error:  # its text may quote the key
            raise RemoteError(self, f"HTTP {error.status_code}") from None
        except openai.APIConnectionError:
            raise RemoteError(self, "no answer") from None
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
            raise RemoteError(self, "an answer in another protocol") from None
