"""Vectors kept on disk, a SQLite file per space. The cache only saves time: no failure of it stops a run."""

import hashlib
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from khabar.errors import ModelError
from khabar.paths import user_path
from khabar.progress import log, task
from khabar.types import Flags, Floats, Ints

SECONDS_BETWEEN_WRITES = 0.5
SECONDS_TO_WAIT_FOR_LOCK = 5
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)

Deliver = Callable[[Ints, Floats], None]
Encode = Callable[[list[str], Deliver], None]


def cache_folder() -> Path:
    return user_path(os.environ.get("KHABAR_CACHE_DIR") or user_cache_path("khabar", appauthor=False))


class VectorCache:
    """The vectors of one space. Any thread may call `add`, and `close` writes what is pending."""

    def __init__(self, space: str) -> None:
        self._space = hashlib.sha256(space.encode()).digest()
        self.file = cache_folder() / "vectors" / f"{self._space.hex()[:16]}.sqlite"
        self._pending: list[tuple[bytes, bytes, int]] = []
        self._written_at = time.monotonic()
        self._lock = threading.Lock()
        self._usable = True

    def close(self) -> None:
        with self._lock:
            self._write()

    def width(self) -> int:
        """Find the width of the cached vectors, or 0 if there are none."""
        with self._failures_absorbed(), self._connect() as database:
            for key, vector, checksum in database.execute("SELECT * FROM vectors"):
                if isinstance(key, bytes) and isinstance(vector, bytes) and zlib.crc32(key + vector) == checksum:
                    return len(vector) // 4
        return 0

    def fill(self, texts: Sequence[str], values: Floats) -> Flags:
        """Copy each cached vector into its text's row of `values`, and say which rows those are."""
        is_cached = np.zeros(len(texts), bool)
        with self._failures_absorbed(), self._connect() as database:
            for row, key in enumerate(map(self._key, texts)):
                for vector, checksum in database.execute("SELECT vector, checksum FROM vectors WHERE key = ?", [key]):
                    # SQLite does not notice changed bytes inside a value.
                    if isinstance(vector, bytes) and zlib.crc32(key + vector) == checksum:
                        values[row] = np.frombuffer(vector, "<f4")
                        is_cached[row] = True
        return is_cached

    def add(self, texts: Sequence[str], values: Floats) -> None:
        entries = zip(map(self._key, texts), (row.tobytes() for row in values.astype("<f4")), strict=True)
        with self._lock:
            self._pending += [(key, vector, zlib.crc32(key + vector)) for key, vector in entries]
            if time.monotonic() - self._written_at > SECONDS_BETWEEN_WRITES:
                self._write()

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(self._space + text.encode(errors="surrogatepass")).digest()[:16]

    def _write(self) -> None:
        if self._pending and self._usable:
            with self._failures_absorbed(), self._connect() as database, database:
                database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", self._pending)
        self._pending = []
        self._written_at = time.monotonic()

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        """Open the file, which is made if it is missing.

        The journal survives a kill without syncing, and the checksums catch what a power cut leaves.
        """
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.file, timeout=SECONDS_TO_WAIT_FOR_LOCK)) as database:
            database.executescript(
                "PRAGMA synchronous = OFF; PRAGMA page_size = 16384;"
                "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB, checksum INTEGER)"
            )
            yield database

    @contextmanager
    def _failures_absorbed(self) -> Iterator[None]:
        try:
            yield
        except (OSError, UnicodeError, sqlite3.Error) as error:
            if isinstance(error, UnicodeError) or getattr(error, "sqlite_errorcode", 0) & 0xFF in DAMAGE:
                with suppress(OSError):
                    self.file.unlink(missing_ok=True)
                    log.info("The vector cache %s was damaged, so it starts afresh.", self.file)
                    return
            self._usable = False
            log.warning("Vectors are not being cached in %s (%s). Set KHABAR_CACHE_DIR.", self.file.parent, error)


def cached_vectors(space: str, width: int | None, texts: Sequence[str], encode: Encode) -> Floats:
    """Give each text its vector, and compute only those that the cache lacks.

    Args:
        space: A name for all that decides a vector.
        width: That of a vector. Without it, it is that of the cached vectors, or else of the first batch, which must
            then come alone.
        texts: Any texts, with or without repeats.
        encode: Takes the distinct missing texts, and a function to call with each batch's positions and vectors.
    """
    row_of = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    distinct = list(row_of)
    with closing(VectorCache(space)) as cache:
        values = np.empty((len(distinct), width or cache.width()), np.float32)
        missing = np.flatnonzero(~cache.fill(distinct, values)) if values.size else np.arange(len(distinct))
        if len(missing):
            with task("Encoding", len(missing)) as advance:

                def deliver(batch: Ints, vectors: Floats) -> None:
                    nonlocal values
                    if not values.size:
                        values = np.empty((len(distinct), vectors.shape[1]), np.float32)
                    if vectors.shape[1] != values.shape[1]:
                        problem = f"The model gave vectors of width {values.shape[1]}, and now gives {vectors.shape[1]}"
                        raise ModelError(f"{problem}: if it was replaced, delete {cache.file}.")
                    values[missing[batch]] = vectors
                    cache.add([distinct[row] for row in missing[batch]], vectors)
                    advance(len(batch))

                encode([distinct[row] for row in missing], deliver)
    return values if len(distinct) == len(texts) else values[[row_of[text] for text in texts]]
