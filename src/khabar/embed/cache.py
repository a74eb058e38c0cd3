"""Vectors kept on disk, in one SQLite file of limited size. It only saves time: no failure of it stops a run."""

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

from khabar.errors import InputError, ModelError
from khabar.paths import user_path
from khabar.progress import log, task
from khabar.types import Flags, Floats, Ints

DEFAULT_MEGABYTES = 2000  # room for over a million texts with the default encoder
PAGE_BYTES = 16384
ROWS_AT_ONCE = 2000  # keeps a transaction short, so that another run does not wait long for the file
SECONDS_BETWEEN_WRITES = 0.5
SECONDS_TO_WAIT_FOR_LOCK = 5
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)

Deliver = Callable[[Ints, Floats], None]
Encode = Callable[[list[str], Deliver], None]
Entry = tuple[str, bytes, bytes, int]  # the space, the key, the vector and its checksum


def cache_folder() -> Path:
    return user_path(os.environ.get("KHABAR_CACHE_DIR") or user_cache_path("khabar", appauthor=False))


def size_limit() -> int:
    """Read how many bytes the cache may take."""
    megabytes = os.environ.get("KHABAR_CACHE_MB", "").strip() or str(DEFAULT_MEGABYTES)
    if not megabytes.isdecimal():
        raise InputError(f"KHABAR_CACHE_MB is {megabytes!r}: give a whole number of megabytes, or 0 for no cache.")
    return int(megabytes) * 1_000_000


class VectorCache:
    """The vectors of one space. Any thread may call `add`, and `close` writes what is pending.

    SQLite gives each row that is written the next `rowid`. A vector is written again whenever it is used, so the
    lowest ones belong to the least recently used vectors, of whatever space.
    """

    def __init__(self, space: str) -> None:
        self.file = cache_folder() / "vectors.sqlite"
        self._salt = hashlib.sha256(space.encode()).digest()
        self._space = self._salt.hex()[:16]
        self._limit = size_limit()
        self._pending: list[Entry] = []
        self._written_at = time.monotonic()
        self._lock = threading.Lock()
        self._usable = self._limit > 0
        if self._usable:
            with self._failures_absorbed():
                self._move_in_separate_files()

    def close(self) -> None:
        with self._lock:
            self._write()

    def width(self) -> int:
        """Find the width of the cached vectors, or 0 if there are none."""
        if self._limit:
            query = "SELECT key, vector, checksum FROM vectors WHERE space = ?"
            with self._failures_absorbed(), self._connect() as database:
                for key, vector, checksum in database.execute(query, [self._space]):
                    if _is_sound(key, vector, checksum):
                        return len(vector) // 4
        return 0

    def fill(self, texts: Sequence[str], values: Floats) -> Flags:
        """Copy each cached vector into its text's row of `values`, and say which rows those are."""
        is_cached = np.zeros(len(texts), bool)
        if self._limit:
            query = "SELECT vector, checksum FROM vectors WHERE space = ? AND key = ?"
            with self._failures_absorbed(), self._connect() as database:
                for row, key in enumerate(map(self._key, texts)):
                    for vector, checksum in database.execute(query, [self._space, key]):
                        if _is_sound(key, vector, checksum):
                            values[row] = np.frombuffer(vector, "<f4")
                            is_cached[row] = True
        used = np.flatnonzero(is_cached)
        for start in range(0, len(used), ROWS_AT_ONCE):
            rows = used[start : start + ROWS_AT_ONCE]
            self.add([texts[row] for row in rows], values[rows])
        return is_cached

    def add(self, texts: Sequence[str], values: Floats) -> None:
        entries = zip(map(self._key, texts), (row.tobytes() for row in values.astype("<f4")), strict=True)
        with self._lock:
            self._pending += [(self._space, key, vector, zlib.crc32(key + vector)) for key, vector in entries]
            if len(self._pending) >= ROWS_AT_ONCE or time.monotonic() - self._written_at > SECONDS_BETWEEN_WRITES:
                self._write()

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(self._salt + text.encode(errors="surrogatepass")).digest()[:16]

    def _write(self) -> None:
        if self._pending and self._usable:
            with self._failures_absorbed():
                self._store(self._pending)
        self._pending = []
        self._written_at = time.monotonic()

    def _store(self, entries: list[Entry]) -> None:
        """Add entries and drop the least recently used in one transaction, so that no run leaves the file too large."""
        drop_oldest = "DELETE FROM vectors WHERE rowid IN (SELECT rowid FROM vectors ORDER BY rowid LIMIT ?)"
        with self._connect() as database, database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", entries)
            while (excess := _pages_in_use(database) - self._limit // PAGE_BYTES) > 0:
                # A page holds a vector or more, so this never drops many more than it must.
                if not database.execute(drop_oldest, [excess]).rowcount:
                    break

    def _move_in_separate_files(self) -> None:
        """Bring the files of khabar 0.1.0, one for each space, under the limit. Some vectors there were paid for."""
        files = (cache_folder() / "vectors").glob("[0-9a-f]" * 16 + ".sqlite")
        with suppress(FileNotFoundError):  # another run is moving them
            for file in sorted(files, key=os.path.getmtime):
                for entries in _separate_entries(file):
                    self._store(entries)
                file.unlink()

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        """Open the file, which is made if it is missing.

        The journal survives a kill without syncing, and the checksums catch what a power cut leaves.
        """
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.file, timeout=SECONDS_TO_WAIT_FOR_LOCK)) as database:
            database.execute("PRAGMA synchronous = OFF")
            if not _pages_in_use(database):
                # Without auto_vacuum, a file never shrinks.
                database.executescript(f"PRAGMA page_size = {PAGE_BYTES}; PRAGMA auto_vacuum = FULL")
            columns = "space TEXT, key BLOB, vector BLOB, checksum INTEGER, PRIMARY KEY (space, key)"
            database.execute(f"CREATE TABLE IF NOT EXISTS vectors ({columns})")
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
            if self._usable:
                log.warning("Vectors are not being cached in %s (%s). Set KHABAR_CACHE_DIR.", self.file.parent, error)
            self._usable = False


def _is_sound(key: object, vector: object, checksum: object) -> bool:
    """Check an entry, since SQLite does not notice changed bytes inside a value."""
    return isinstance(key, bytes) and isinstance(vector, bytes) and zlib.crc32(key + vector) == checksum


def _pages_in_use(database: sqlite3.Connection) -> int:
    (pages,) = database.execute("PRAGMA page_count").fetchone()
    (free_pages,) = database.execute("PRAGMA freelist_count").fetchone()
    return pages - free_pages


def _separate_entries(file: Path) -> Iterator[list[Entry]]:
    """Read a file that is named after its one space, as far as it can be read."""
    with suppress(sqlite3.Error, UnicodeError), closing(sqlite3.connect(file)) as database:
        rows = database.execute("SELECT ?, key, vector, checksum FROM vectors", [file.stem])
        while entries := rows.fetchmany(ROWS_AT_ONCE):
            yield entries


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
