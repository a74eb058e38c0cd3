"""From what a user typed to plain files on disk, and from their bytes to text."""

import glob
import gzip
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from khabar.corpus import decoding
from khabar.corpus.limits import check_expansion
from khabar.errors import InputError
from khabar.paths import user_path

STANDARD_INPUT = Path("-")
PAGES = {".html", ".htm", ".xhtml"}
DOCUMENTS = {".txt", ".md", *PAGES}
FEEDS = {".rss", ".atom", ".xml"}
JSON = {".json", ".jsonl", ".ndjson"}
TABLES = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", *JSON, *FEEDS}
BLOCK_BYTES = 1 << 18

DIGEST_STATE = "digest.sqlite"  # marks a folder of khabar's own output, which is not news
DIGEST_TABLES = ("articles.csv", "topics.csv", "subtopics.csv", "stories.csv")


@dataclass(frozen=True)
class File:
    """`name` is for messages, and `path` holds the unpacked bytes."""

    name: str
    path: Path
    suffix: str
    decoded: dict[str | None, tuple[str, str]] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def size(self) -> int:
        return self.path.stat().st_size

    def head(self, size: int = BLOCK_BYTES) -> bytes:
        with self.path.open("rb") as stream:
            return stream.read(size)


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_pattern(path: Path) -> bool:
    return not os.path.exists(path) and glob.has_magic(str(path))  # noqa: PTH110 - Path.exists raises on a long name


def matches(path: Path) -> list[Path]:
    """What a glob stands for, in name order; any other path stands for itself."""
    path = user_path(path)
    return sorted(map(Path, glob.glob(str(path), recursive=True))) if is_pattern(path) else [path]  # noqa: PTH207


def folder_contents(folder: Path, *planned: Path) -> tuple[list[Path], list[Path]]:
    """List the files to read, texts before tables, and those to leave. `planned` files are about to be written."""
    from khabar.corpus.derived import is_derived, is_report  # they open files, through this module

    found = set(planned)
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        folders[:] = [name for name in folders if not Path(parent, name, DIGEST_STATE).exists()]
        found |= {Path(parent, name) for name in names if not name.startswith((".", "~$"))}
    wanted = sorted(path for path in found if path.stem.lower() not in ("readme", "license"))
    documents = [path for path in wanted if suffix_of(path) in DOCUMENTS and not is_report(path)]
    if not any(path.exists() or suffix_of(path) == ".txt" for path in documents):
        documents = []  # only a report is planned, and the next run will know it
    tables = [path for path in wanted if suffix_of(path) in TABLES]
    ids = {path.relative_to(folder).as_posix() for path in documents}
    news = [path for path in tables if path.exists() and not is_derived(path, ids)]
    # A table that is written from the texts alone lists them, so the next run will know it.
    if news or not documents:
        news = sorted({*news, *(path for path in tables if not path.exists())})
    chosen = documents + news or tables
    return chosen, sorted(found - set(chosen))


@contextmanager
def opened(path: Path) -> Iterator[File]:
    """Pipes and .gz files go through a temporary file, so that every format can be read more than once."""
    file = File("standard input" if path == STANDARD_INPUT else str(path), path, suffix_of(path))
    with ExitStack() as cleanup:

        def scratch() -> Path:
            return Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="khabar-")), "input")

        if path == STANDARD_INPUT or not path.is_file():
            source = sys.stdin.buffer if path == STANDARD_INPUT else cleanup.enter_context(path.open("rb"))
            file = replace(file, path=scratch())
            with file.path.open("wb") as copy:
                shutil.copyfileobj(source, copy)
        if file.head(2) == b"\x1f\x8b":
            packed, file = file, replace(file, path=scratch())
            _unpack(packed, file.path)
        yield file


def decode(file: File, encoding: str | None) -> tuple[str, str]:
    """Give the file's text and the name of its encoding. It is decoded once, so that a warning is given once."""
    if encoding not in file.decoded:
        file.decoded[encoding] = decoding.decode(file.path.read_bytes(), file.name, encoding)
    return file.decoded[encoding]


def _unpack(file: File, target: Path) -> None:
    try:
        with file.path.open("rb") as packed, gzip.open(packed) as stream, target.open("wb") as unpacked:
            while block := stream.read(BLOCK_BYTES):
                unpacked.write(block)
                check_expansion(file.name, packed.tell(), unpacked.tell())
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{file.name} is a damaged or cut-off archive: get it again.") from error
