"""A server that speaks OpenAI's protocol. Nothing reaches one unless the user names it."""

import ipaddress
import os
import re
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import numpy as np

from khabar.errors import InputError, ModelError
from khabar.extras import require
from khabar.types import Floats

OPENAI = "https://api.openai.com/v1"
RETRIES = 3
TIMEOUT_SECONDS = 120
REASON_LETTERS = 200
SECRET_LETTERS = 4  # a server that masks a key still shows this many of its letters in a row
_TOO_LONG = re.compile("context (length|size|window)|too (long|large)", re.IGNORECASE)


class RemoteError(ModelError):
    def __init__(self, server: "Server", cause: str) -> None:
        super().__init__(f"The server at {server} failed ({cause}): check its address, the key and the model's name.")
        self.cause = cause


class TooLong(RemoteError):
    """The server refused a text as longer than its model can read."""


class Server:
    """The key is `KHABAR_API_KEY`. OpenAI's own key is sent to OpenAI alone."""

    def __init__(self, address: str) -> None:
        require("remote", "Talking to a server", "openai")
        import ssl

        import openai

        try:
            self._parts = urlsplit(address)
        except ValueError:
            self._parts = urlsplit("")
        if self._parts.scheme not in ("http", "https") or not self._parts.hostname:
            advice = f"give one such as {OPENAI} or http://localhost:11434/v1"
            raise InputError(f"The server's address is not valid: {advice}.")
        is_openai = address.rstrip("/") == OPENAI
        key = (is_openai and os.environ.get("OPENAI_API_KEY")) or os.environ.get("KHABAR_API_KEY") or ""
        in_address = [unquote(self._parts.password or ""), *(value for _, value in parse_qsl(self._parts.query))]
        self._secrets = [secret for secret in (key, *in_address) if secret]
        key = key or "none"  # the client refuses to go without one
        # The client adds these headers from the environment, where they were set for OpenAI.
        custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
        omitted = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *filter(None, custom)], openai.Omit())
        headers = {} if is_openai else omitted | {"Authorization": f"Bearer {key}"}
        options: dict[str, Any] = {"max_retries": RETRIES, "timeout": TIMEOUT_SECONDS, "default_headers": headers}
        if is_this_machine(self._parts.hostname):
            # A proxy named in the environment would take the text off this machine. Its certificates still count.
            options["http_client"] = openai.DefaultHttpxClient(trust_env=False, verify=ssl.create_default_context())
        self._client = openai.OpenAI(base_url=address, api_key=key, **options)

    def __str__(self) -> str:
        return f"{self._parts.scheme}://{self._parts.netloc.rpartition('@')[2]}{self._parts.path}"

    def chat(self, model: str, request: str) -> str:
        """Send one message to a language model, and return its reply."""
        with self._failures():
            reply = self._client.chat.completions.create(model=model, messages=[{"role": "user", "content": request}])
            return str(reply.choices[0].message.content or "")

    def embed(self, model: str, texts: list[str], dimensions: int | None) -> Floats:
        """Ask for a vector for each text, of the model's own width unless `dimensions` is given."""
        size: dict[str, Any] = {"dimensions": dimensions} if dimensions else {}
        with self._failures():
            rows = self._client.embeddings.create(model=model, input=texts, **size).data
            by_index = {row.index: row.embedding for row in rows}
            return np.array([by_index[index] for index in range(len(rows))], np.float32)

    def embed_by_ollama(self, model: str, texts: list[str], dimensions: int | None) -> Floats:
        """Ask in Ollama's own protocol, through the same client for its retries."""
        body = {"model": model, "input": texts} | ({"dimensions": dimensions} if dimensions else {})
        with self._failures():
            reply: Any = self._client.post("/api/embed", body=body, cast_to=object)
            return np.array(reply["embeddings"], np.float32)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        import openai

        try:
            yield
        except openai.APIStatusError as error:  # its text may quote the key, so it is not chained
            reason = _reason(error.body)
            status = f"HTTP {error.status_code}"
            cause = f"{status}: {self._without_secrets(reason)[:REASON_LETTERS]}" if reason else status
            is_too_long = error.status_code in (400, 413, 500) and _TOO_LONG.search(reason)
            raise (TooLong if is_too_long else RemoteError)(self, cause) from None
        except openai.APIConnectionError:
            raise RemoteError(self, "no answer") from None
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
            raise RemoteError(self, "an answer in another protocol") from None

    def _without_secrets(self, reason: str) -> str:
        """Hide each word that has a piece of a key or a password in it."""
        pieces = {
            secret[start : start + SECRET_LETTERS]
            for secret in self._secrets
            for start in range(max(len(secret) - SECRET_LETTERS, 0) + 1)
        }
        return " ".join("***" if any(piece in word for piece in pieces) else word for word in reason.split())


def is_this_machine(host: str) -> bool:
    """Tell from the name alone, with no look-up: behind a proxy, other names may not resolve."""
    name = host.rstrip(".")
    if name.rpartition(".")[2] == "localhost" or name == socket.gethostname().lower():
        return True
    try:
        spelt_out = socket.getaddrinfo(name, None, flags=socket.AI_NUMERICHOST)[0][4][0]  # 127.1 is 127.0.0.1
        address = ipaddress.ip_address(spelt_out)
    except (OSError, ValueError):
        return False
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def _reason(error: object) -> str:
    """Take the words from a reply's `error`, which is a string in Ollama's protocol and an object in OpenAI's."""
    message = error.get("message") if isinstance(error, dict) else error
    return message.strip() if isinstance(message, str) else ""
