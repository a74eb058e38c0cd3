"""A digest's folder: who may write to it, and how its files change together or not at all."""

import errno
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from khabar.corpus.output.own_tables import checksum, noted_checksum
from khabar.corpus.output.write import Unwritable, flush_file, flush_folder
from khabar.corpus.readers.files import DIGEST_STATE, DIGEST_TABLES, DOCUMENTS, TABLES, matches
from khabar.corpus.table import free_name
from khabar.digests.adding.arrivals import count_missing
from khabar.digests.state import State
from khabar.digests.store.facts import Stamp
from khabar.digests.store.loading import read_stamp, read_state
from khabar.digests.store.log import read_corrections
from khabar.digests.store.saving import update_state, write_state
from khabar.errors import InputError, OutputError
from khabar.progress import log
from khabar.types import Corpus

STATE = DIGEST_STATE
REPORT = "report.html"
TOPICS = "topics.csv"
CHECKED = (*DIGEST_TABLES, REPORT)  # the files whose checksums show an edit
ALIASES = "aliases.txt"
WATCH_LIST = "watch.txt"
OWN_LISTS = (ALIASES, WATCH_LIST)  # the user's to write
LOCK = ".khabar-lock"
DRAFT = ".khabar-draft"  # new files are written here
READY = ".khabar-ready"  # the draft once it is whole; whoever next holds the lock moves its files in
AWAITED = ".khabar-revision"  # in READY, names the revision that STATE must have taken for those files to count
# A larger file is slow to read, and too slow to edit and save within one tick of the drive's clock.
LARGE_BYTES = 5_000_000


def is_digest(folder: Path) -> bool:
    return (folder / STATE).is_file() or (folder / READY).is_dir()


def require_digest(folder: Path) -> None:
    """Refuse a path that is not a digest's folder."""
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
                has_users_work = stamp.has_users_work or read_corrections(folder / STATE)
                if has_users_work or changed(checksums(folder, CHECKED, stamp), stamp):
                    raise OutputError(
                        f"The digest in {folder} was added to or edited: "
                        "use `khabar add` to keep that, or give --overwrite to replace it."
                    )


def check_no_loss(folder: Path, parts: Iterable[Corpus]) -> None:
    """Refuse to replace a digest by a corpus, given in parts, that lacks some of its articles."""
    if is_digest(folder) and (missing := count_missing(read_state(folder / STATE), parts)):
        raise OutputError(
            f"The new input lacks {missing:,} of the articles in the digest {folder}: "
            "use `khabar add` to keep them, or give --overwrite to replace it."
        )


def check_apart(folder: Path, paths: list[Path], role: str) -> None:
    """Refuse any path that lies in the digest's folder. `role` says in the message what it is for."""
    for path in (match for given in paths for match in matches(given)):
        if path.resolve().is_relative_to(folder.resolve()):
            raise OutputError(f"{path} is {role}, so it cannot be in the digest {folder}: give --out another folder.")


def is_writable(folder: Path) -> bool:
    """Find out by trying, since `os.access` knows nothing of Windows' permissions or a network drive's."""
    try:
        (folder / LOCK).open("ab").close()
    except OSError as error:
        if isinstance(error, PermissionError) or error.errno == errno.EROFS:
            return False
        raise
    return True


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Let one process at a time use a folder, while any other waits.

    The system frees the lock of a process that is killed. A folder that this user can only read needs no lock.
    """
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        is_only_read = not is_writable(folder) and not (folder / READY).is_dir()
    if is_only_read:
        yield
        return
    lock = FileLock(folder.resolve() / LOCK, is_singleton=True)
    with _writing(folder):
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
def drafting(folder: Path) -> Iterator[Path]:
    """Give a folder for new files, which are dropped unless the block calls `commit`. The caller holds the lock."""
    draft = folder / DRAFT
    with _writing(folder):
        if not is_writable(folder):
            raise OutputError(f"{folder} is read-only: get leave to write to it, or work on a copy.")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def commit(draft: Path, state: State, stamp: Stamp, stored: State | None) -> None:
    """Store the state and move the draft's files in, all together or not at all.

    Args:
        draft: What `drafting` gave.
        state: What those files show.
        stamp: Their checksums and the new revision.
        stored: The state that the folder has, if this one goes on from it. Its file is then changed in place, and that
            transaction decides the whole save. Otherwise the file is one of the draft's, and renaming the draft does.
    """
    folder = draft.parent
    if stored is None:
        write_state(draft / STATE, state, stamp)
    else:
        (draft / AWAITED).write_text(stamp.revision, "utf-8")
    for path in draft.iterdir():
        flush_file(path)
    flush_folder(draft)
    draft.replace(folder / READY)
    flush_folder(folder)
    try:
        if stored is not None:
            update_state(folder / STATE, state, stamp, stored)
    finally:
        _move_in(folder)


def checksums(folder: Path, names: Iterable[str], stamp: Stamp | None = None) -> dict[str, str]:
    return {name: _checksum(folder / name, stamp) for name in names if (folder / name).is_file()}


def draft_checksums(draft: Path) -> dict[str, str]:
    return {name: noted_checksum(draft / name) or checksum(draft / name) for name in CHECKED}


def large_files(draft: Path, written: dict[str, str], last: Stamp | None) -> dict[str, str]:
    """Note how to know the large files that were `written`, and those of the `last` save, which they will replace."""
    names = [name for name in written if (draft / name).stat().st_size > LARGE_BYTES]
    noted = {_size_and_time(draft / name): written[name] for name in names}
    if last:
        replaced = [_size_and_time(draft.parent / name) for name in written if (draft.parent / name).is_file()]
        noted |= {mark: last.large_files[mark] for mark in replaced if mark in last.large_files}
    return noted


def changed(current: dict[str, str], stamp: Stamp) -> list[str]:
    """Name the files whose `current` checksums are not those that khabar wrote them with."""
    known = dict.fromkeys(DIGEST_TABLES, "") | stamp.checksums  # a table that khabar never wrote there is the user's
    return [name for name, written in known.items() if current.get(name, written) != written]


def copy_aside(path: Path, word: str) -> Path:
    """Copy a file to a name beside it that nothing else has."""
    stem = f"{path.stem}.{word}-{datetime.now():%Y-%m-%d-%H%M%S}"
    free_stem = free_name(stem, [other.stem for other in path.parent.iterdir()])
    copy = Path(shutil.copyfile(path, path.with_stem(free_stem)))
    flush_file(copy)
    return copy


def keep_copy(path: Path) -> None:
    copy = copy_aside(path, "edited")
    log.warning(f"{path.name} has edits that khabar cannot take up. Yours is kept as {copy.name}.")


def warn_of_workbook(folder: Path) -> None:
    """Warn if the topics were saved as a workbook, which Excel urges on whoever saves a CSV file."""
    table = folder / TOPICS
    book = table.with_suffix(".xlsx")
    if book.exists() and table.exists() and book.stat().st_mtime >= table.stat().st_mtime:
        log.warning(f"Edits in {book.name} are not taken up: save it over {TOPICS} as CSV UTF-8, and run this again.")


def _move_in(folder: Path) -> None:
    """Finish a save. It may have waited, blocked or killed, while someone edited the files that it replaces."""
    if not (ready := folder / READY).is_dir():
        return
    stamp = read_stamp(ready / STATE if (ready / STATE).exists() else folder / STATE)
    if (ready / AWAITED).exists() and (ready / AWAITED).read_text("utf-8") != stamp.revision:
        shutil.rmtree(ready.replace(folder / DRAFT))  # renamed first, so that no part of it is ever taken for whole
        return
    (ready / AWAITED).unlink(missing_ok=True)
    if (ready / STATE).exists():
        (folder / f"{STATE}-journal").unlink(missing_ok=True)  # SQLite would undo the old file's writes in the new one
    for path in sorted(ready.iterdir(), key=lambda path: path.stat().st_size):
        old = folder / path.name
        if old.exists():
            is_edited = old.name in stamp.checksums and _checksum(old, stamp) != stamp.old_checksums.get(old.name)
            if old.name in OWN_LISTS or (is_edited and old.name == TOPICS and not stamp.is_fresh_start):
                path.unlink()  # the editor's file stays, and whoever loads the digest takes its edits up
                continue
            if is_edited:
                keep_copy(old)
            shutil.copymode(old, path)
        path.replace(old)
    flush_folder(folder)
    ready.rmdir()


def _checksum(path: Path, stamp: Stamp | None) -> str:
    """Give a file's checksum, without reading a large one that has the size and the time that the stamp noted."""
    known = stamp.large_files if stamp else {}
    return known.get(_size_and_time(path)) or checksum(path)


def _size_and_time(path: Path) -> str:
    status = path.stat()
    return f"{path.name} {status.st_size} {status.st_mtime_ns}"


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, Unwritable) as error:
        cause = error.cause if isinstance(error, Unwritable) else getattr(error, "strerror", None) or error
        raise OutputError(
            f"{folder} cannot be written ({cause}): close its files or free some space, and run this again."
        ) from error
