"""A digest's folder: who may write to it, and how its files change together or not at all."""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from khabar.corpus.files import DIGEST_STATE, DOCUMENTS, TABLES, matches
from khabar.digest.database import Stamp, read_stamp
from khabar.errors import InputError, OutputError
from khabar.progress import log

STATE, REPORT, TOPICS = DIGEST_STATE, "report.html", "topics.csv"
# New files are written in DRAFT. Renaming it to READY commits them; whoever next holds the lock moves them in.
LOCK, DRAFT, READY = ".khabar-lock", ".khabar-draft", ".khabar-ready"


def is_digest(folder: Path) -> bool:
    return (folder / STATE).is_file() or (folder / READY).is_dir()


def require_digest(folder: Path) -> None:
    if folder.is_file():
        hint = folder.parent if is_digest(folder.parent) else "the digest's folder before any file"
        raise InputError(f"{folder} is a file, not a digest: give {hint}.")
    if not is_digest(folder):
        raise InputError(f"{folder} is not a digest: make one with `khabar digest INPUT --out {folder}`.")


def check_folder(folder: Path, overwrite: bool) -> None:
    """Refuse a folder that is not a digest, and, unless told to overwrite it, a digest that holds the user's work."""
    with _writing(folder):
        if not is_digest(folder):
            if folder.is_file() or (folder.suffix.lower() in TABLES | DOCUMENTS and not folder.exists()):
                raise OutputError(f"{folder} is a file's name, and a digest is a folder: give --out a new folder.")
            if any(not path.name.startswith(".") for path in folder.glob("*")):
                raise OutputError(f"{folder} is not empty and not a digest: give --out a new or empty folder.")
        elif not overwrite:
            with locked(folder):
                stamp = read_stamp(folder / STATE)
                if stamp.has_users_work or changed_tables(folder, stamp):
                    raise OutputError(
                        f"The digest in {folder} was added to or edited: "
                        "use `khabar add` to keep that, or give --overwrite to replace it."
                    )


def check_apart(folder: Path, paths: list[Path], role: str) -> None:
    for path in (match for given in paths for match in matches(given)):
        if path.resolve().is_relative_to(folder.resolve()):
            raise OutputError(f"{path} is {role}, so it cannot be in the digest {folder}: give --out another folder.")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One process at a time; a second waits. The system frees the lock of one that is killed."""
    lock = FileLock(folder.resolve() / LOCK, is_singleton=True)
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            log.warning(f"Waiting for another khabar to finish with {folder}.")
            lock.acquire()
    try:
        with _writing(folder):
            _move_in(folder)
        yield
    finally:
        lock.release()


@contextmanager
def replacing_files(folder: Path) -> Iterator[Path]:
    """A folder to write in, whose files all take the place of `folder`'s if the block ends well. Hold the lock."""
    draft = folder / DRAFT
    with _writing(folder):
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            yield draft
            for path in draft.iterdir():
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
            draft.replace(folder / READY)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        _move_in(folder)


def checksums(folder: Path, names: list[str]) -> dict[str, str]:
    found = {}
    for name in names:
        with (folder / name).open("rb") as file:
            found[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return found


def changed_tables(folder: Path, stamp: Stamp) -> list[str]:
    present = checksums(folder, [name for name in stamp.checksums if (folder / name).is_file()])
    return [name for name, checksum in present.items() if checksum != stamp.checksums[name]]


def keep_copy(path: Path, draft: Path) -> None:
    copy = shutil.copy2(path, draft / f"{path.stem}.edited-{datetime.now():%Y-%m-%d-%H%M%S}{path.suffix}")
    log.warning(f"{path.name} was edited, but only edits to {TOPICS} are taken up. Yours is kept as {Path(copy).name}.")


def warn_of_workbook(folder: Path) -> None:
    """Excel urges whoever saves a CSV file to make it a workbook."""
    book, table = (folder / TOPICS).with_suffix(".xlsx"), folder / TOPICS
    if book.exists() and table.exists() and book.stat().st_mtime >= table.stat().st_mtime:
        log.warning(f"Edits in {book.name} are not taken up: save it over {TOPICS} as CSV UTF-8, and run this again.")


def _move_in(folder: Path) -> None:
    if (ready := folder / READY).is_dir():
        for path in sorted(ready.iterdir(), key=lambda path: path.stat().st_size):
            if (folder / path.name).exists():
                shutil.copymode(folder / path.name, path)
            path.replace(folder / path.name)
        ready.rmdir()


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise OutputError(
            f"{folder} cannot be written ({cause}): close its files or free some space, and run this again."
        ) from error
