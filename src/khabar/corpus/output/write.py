"""Tables out: never over an input, never half-written, and safe to open in a spreadsheet."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath

import polars as pl

from khabar.corpus.output.own_tables import is_own_table, note_checksum
from khabar.corpus.output.writers import WRITERS, Parts
from khabar.corpus.readers.files import DIGEST_STATE, DIGEST_TABLES, is_pattern, matches
from khabar.corpus.readers.sources import folder_contents
from khabar.corpus.table import as_text, free_name
from khabar.errors import OutputError
from khabar.types import Corpus


class Unwritable(OutputError):
    """The system refused a write, for this `cause`."""

    def __init__(self, path: Path, error: Exception) -> None:
        self.cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        advice = "close it if it is open, or give --out another path"
        super().__init__(f"{path} cannot be written ({self.cause}): {advice}.")


def check_output(out: Path, inputs: Sequence[Path], overwrite: bool) -> None:
    """Refuse the path of a command's table before any work, if need be."""
    check_destination(out, inputs)
    if not overwrite:
        check_replaceable(out, is_own_table)


def check_replaceable(out: Path, is_own: Callable[[Path], bool]) -> None:
    """Refuse to replace a file that holds anything, unless `is_own` knows it for khabar's unedited output."""
    try:
        if out.exists() and out.stat().st_size and not is_own(out):
            advice = "give --out another path, or give --overwrite"
            raise OutputError(f"{out} is not khabar's own output, or was edited: {advice}.")
    except OSError as error:
        raise Unwritable(out, error) from error


def check_destination(out: Path, inputs: Sequence[Path], is_table: bool = True) -> None:
    """Refuse now, before any work, a path that could not or should not be written.

    Args:
        out: The file that is to be written.
        inputs: The files, folders and globs that are read, of which `out` may not be or become a part.
        is_table: Whether `out` must have one of the extensions that `write_table` knows.
    """
    try:
        if out.is_dir():
            raise OutputError(f"{out} is a folder: give --out a file name, such as {out / 'result.csv'}.")
        if is_table:
            _writer(out)
        if out.name.lower() in DIGEST_TABLES and out.resolve().with_name(DIGEST_STATE).exists():
            raise OutputError(f"{out} is one of a digest's own files: give --out another name.")
        for given in inputs:
            if _would_read(Path(given), out):
                raise OutputError(f"{out} is, or would become, part of the input {given}: give --out another path.")
        folder = nearest_existing(out)
        if not folder.is_dir():
            raise OutputError(f"{out} cannot be made, since {folder} is a file: give --out another path.")
        if not os.access(folder, os.W_OK | os.X_OK) or (out.exists() and not os.access(out, os.W_OK)):
            raise OutputError(f"{out} cannot be written (permission denied): give --out another path.")
    except (OSError, RuntimeError) as error:
        raise Unwritable(out, error) from error


def nearest_existing(path: Path) -> Path:
    """Find the nearest of a path's parents that exists."""
    return next(parent for parent in path.resolve().parents if parent.exists())


def write_table(frame: pl.DataFrame, path: Path) -> None:
    """Write in the format that the extension names."""
    write_parts(iter([frame]), path)


def write_parts(parts: Parts, path: Path) -> None:
    """Write frames with the same columns as one table, without holding them all in memory where that can be."""
    write = _writer(Path(path))
    with atomic_path(Path(path)) as draft:
        try:
            write(parts, draft)
        except (pl.exceptions.PolarsError, OverflowError) as error:
            raise Unwritable(path, error) from error
        note_checksum(draft)


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Give a path to write to, which takes the place of `path` only if the block ends well."""
    target = path.resolve()
    draft = target.with_name(f".khabar-{secrets.token_hex(6)}{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            flush_file(draft)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
            flush_folder(target.parent)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Unwritable(path, error) from error


def flush_file(path: Path) -> None:
    with path.open("rb+") as file:  # Windows flushes only a file that is open for writing
        os.fsync(file.fileno())


def flush_folder(folder: Path) -> None:
    """Make a rename outlast a power cut. Windows cannot open a folder, and some network drives cannot flush one."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def with_results(corpus: Corpus, results: pl.DataFrame, names: dict[str, str] | None = None) -> pl.DataFrame:
    """Put results beside the input's own columns.

    Args:
        corpus: The input, or a part of it.
        results: A row for each of its rows.
        names: For a part, the `own_names` of the whole.

    Returns:
        `id`, the results, and then the user's columns.
    """
    names = own_names(corpus, results.columns) if names is None else names
    own = [corpus.original[name].alias(shown) for name, shown in names.items()]
    return pl.DataFrame([corpus.articles["id"], *results.drop("id", strict=False), *own])


def own_names(corpus: Corpus, results: list[str]) -> dict[str, str]:
    """Name the user's columns beside those results: with `_input` where they clash, and less one that repeats `id`."""
    result_names = {name.casefold() for name in ["id", *results]}
    taken = [*result_names, *corpus.original.columns]
    names = {}
    for column in corpus.original:
        name = column.name.strip()
        if name.casefold() == "id" and (as_text(column) == corpus.articles["id"]).all():
            continue
        names[column.name] = free_name(f"{name}_input", taken) if name.casefold() in result_names else column.name
        taken.append(names[column.name])
    return names


def _writer(path: Path) -> Callable[[Parts, Path], None]:
    if path.suffix.lower() not in WRITERS:
        raise OutputError(f"{path} has no extension that khabar writes: end it with one of {', '.join(WRITERS)}.")
    return WRITERS[path.suffix.lower()]


def _would_read(given: Path, out: Path) -> bool:
    """Tell whether this run reads `out`, or the same command would the next time."""
    target = out.resolve()
    if is_pattern(given) and PurePath(target).match(str(given.resolve())):
        return True
    for path in matches(given):
        planned = [target] if path.is_dir() and target.is_relative_to(path.resolve()) else []
        files = folder_contents(path.resolve(), *planned)[0] if path.is_dir() else [path]
        if target in files or (out.exists() and any(file.exists() and file.samefile(out) for file in files)):
            return True
    return False
