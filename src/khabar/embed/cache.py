"""Vectors kept on disk, a SQLite file per space. The cache only saves time: no failure of it stops a run."""

import hashlib
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from khabar.paths import user_path
from khabar.progress import log
from khabar.types import Flags, Floats

SECONDS_BETWEEN_WRITES = 0.5
SECONDS_TO_WAIT_FOR_LOCK = 5
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def cache_folder() -> Path:
    return user_path(os.environ.get("KHABAR_CACHE_DIR") or user_cache_path("khabar", appauthor=False))


class VectorCache:
    """A context manager, which writes what is pending however the block ends. Any thread may call `add`."""

    def __init__(self, space: str) -> None:
        self._space = hashlib.sha256(space.encode()).digest()
        self.file = cache_folder() / "vectors" / f"{self._space.hex()[:16]}.sqlite"
        self._pending: list[tuple[bytes, bytes, int]] = []
        self._written_at = time.monotonic()
        self._lock = threading.Lock()
        self._usable = True

    def __enter__(self) -> "VectorCache":
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._write()

    def width(self) -> int:
        """That of the cached vectors, or 0 if there are none."""
        with self._failures_absorbed(), closing(self._connect()) as database:
            for key, vector, checksum in database.execute("SELECT * FROM vectors"):
                if isinstance(key, bytes) and isinstance(vector, bytes) and zlib.crc32(key + vector) == checksum:
                    return len(vector) // 4
        return 0

    def fill(self, texts: Sequence[str], values: Floats) -> Flags:
        """Copy each cached vector into its text's row of `values`, and say which rows those are."""
        found = np.zeros(len(texts), bool)
        with self._failures_absorbed(), closing(self._connect()) as database:
            for row, key in enumerate(map(self._key, texts)):
                for vector, checksum in database.execute("SELECT vector, checksum FROM vectors WHERE key = ?", [key]):
                    # SQLite does not notice changed bytes inside a value.
                    if isinstance(vector, bytes) and zlib.crc32(key + vector) == checksum:
                        values[row], found[row] = np.frombuffer(vector, "<f4"), True
        return found

    def add(self, texts: Sequence[str], values: Floats) -> None:
        entries = zip(map(self._key, texts), (row.tobytes() for row in values.astype("<f4")), strict=True)
        with self._lock:
            self._pending += [(key, vector, zlib.crc32(key + vector)) for key, vector in entries]
            if time.monotonic() - self._written_at > SECONDS_BETWEEN_WRITES:
                self._write()

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(self._space + text.encode(errors="surrogatepass")).digest()[:16]

    def _write(self) -> None:
        pending, self._pending = self._pending, []
        if pending and self._usable:
            with self._failures_absorbed(), closing(self._connect()) as database, database:
                database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", pending)
        self._written_at = time.monotonic()

    def _connect(self) -> sqlite3.Connection:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self.file, timeout=SECONDS_TO_WAIT_FOR_LOCK)
        try:
            # The journal survives a kill without syncing, and the checksums catch what a power cut leaves.
            database.executescript(
                "PRAGMA synchronous = OFF; PRAGMA page_size = 16384;"
                "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB, checksum INTEGER)"
            )
        except BaseException:
            database.close()
            raise
        return database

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
