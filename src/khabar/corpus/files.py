"""From what a user typed to plain files on disk, and from their bytes to text."""

import codecs
import glob
import gzip
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from khabar.corpus.limits import check_expansion
from khabar.errors import InputError

STANDARD_INPUT = Path("-")
PAGES = {".html", ".htm", ".xhtml"}
DOCUMENTS = {".txt", ".md", *PAGES}
FEEDS = {".rss", ".atom", ".xml"}
JSON = {".json", ".jsonl", ".ndjson"}
TABLES = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", *JSON, *FEEDS}
UNICODE = ["utf_8", "utf_16", "utf_32"]
ENCODINGS = [*UNICODE, "cp1252", "cp1256"]
UTF8 = ("utf_8", "ascii")
BLOCK_BYTES = 1 << 18
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_ARABIC_WORD = re.compile(rb"[\xc1-\xed]{4}")  # in Windows-1252, four accented letters on end

DIGEST_STATE = "digest.sqlite"  # marks a folder of khabar's own output, which is not news
DIGEST_TABLES = ("articles.csv", "topics.csv", "subtopics.csv", "stories.csv")


@dataclass(frozen=True)
class File:
    """`name` is for messages, and `path` holds the unpacked bytes."""

    name: str
    path: Path
    suffix: str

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
    path = Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises on an unknown user
    return sorted(map(Path, glob.glob(str(path), recursive=True))) if is_pattern(path) else [path]  # noqa: PTH207


def folder_contents(folder: Path, *planned: Path) -> tuple[list[Path], list[Path]]:
    """The files to read and those to leave: its texts and pages or its tables, whichever are more."""
    found = set(planned)
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        folders[:] = [name for name in folders if not Path(parent, name, DIGEST_STATE).exists()]
        found |= {Path(parent, name) for name in names if not name.startswith((".", "~$"))}
    wanted = [path for path in found if path.stem.lower() not in ("readme", "license")]
    documents, tables = ({path for path in wanted if suffix_of(path) in kind} for kind in (DOCUMENTS, TABLES))
    chosen = max(documents, tables, key=len)
    return sorted(chosen), sorted(found - chosen)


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


def decode(file: File, encoding: str | None, data: bytes | None = None) -> tuple[str, str]:
    """The text of the file, or of its opening `data`, and the name of its encoding."""
    from charset_normalizer import from_bytes

    data = file.path.read_bytes() if data is None else data
    # JSON is Unicode by its standard, and so is a file with the mark that khabar writes.
    allowed = UNICODE if file.suffix in JSON or data.startswith(codecs.BOM_UTF8) else ENCODINGS
    if "cp1252" in allowed and _ARABIC_WORD.search(data):  # the detector samples, and can miss a few Urdu rows
        allowed = [name for name in allowed if name != "cp1252"]
    try:
        allowed = [codecs.lookup(encoding).name.removesuffix("-sig")] if encoding else allowed
    except LookupError:
        raise InputError(f"Unknown encoding {encoding!r}: give --encoding a name such as utf-8 or cp1256.") from None
    tolerance = 10 if encoding else 0.2  # the user's word outweighs text that looks odd
    match = from_bytes(data, cp_isolation=allowed, threshold=tolerance, preemptive_behaviour=False).best()
    text = str(match or "")
    if match is None or len(_CONTROL.findall(text, 0, 4000)) > max(2, min(len(text), 4000) / 50):
        raise InputError(
            f"{file.name} is binary, cut short or in another encoding: save it as UTF-8, or give --encoding."
        )
    return text.lstrip("\ufeff"), match.encoding


def _unpack(file: File, target: Path) -> None:
    try:
        with file.path.open("rb") as packed, gzip.open(packed) as stream, target.open("wb") as unpacked:
            while block := stream.read(BLOCK_BYTES):
                unpacked.write(block)
                check_expansion(file.name, packed.tell(), unpacked.tell())
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{file.name} is a damaged or cut-off archive: get it again.") from error
