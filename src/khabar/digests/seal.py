"""The mark at the end of a brief, which shows whether it was edited and how to draw it again."""

import hashlib
import re
import zipfile
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

_BLANK = b"0" * 12
_SEAL = re.compile(rb"<!-- khabar ([0-9a-f]{12}) ([\w%=&+.~-]*) ?-->")


def seal(path: Path, asked: dict[str, str]) -> None:
    """Add a comment with the file's checksum, and with the options that it was drawn with."""
    comment = b"<!-- khabar %s %s -->" % (_BLANK, urlencode(asked).encode())
    if path.suffix.lower() == ".xlsx":
        with zipfile.ZipFile(path, "a") as book:
            book.comment = comment
        content = path.read_bytes()
    else:
        content = path.read_bytes().rstrip() + b" " + comment + b"\n"
    before, _, after = content.rpartition(comment)
    path.write_bytes(before + comment.replace(_BLANK, _checksum(content), 1) + after)


def is_sealed(content: bytes) -> bool:
    return bool(_SEAL.search(content))


def unbroken_seal(content: bytes) -> dict[str, str] | None:
    """Give the options that a brief was drawn with, or None unless it is just as khabar wrote it."""
    for found in _SEAL.finditer(content):
        if found[1] == _checksum(content[: found.start(1)] + _BLANK + content[found.end(1) :]):
            return dict(parse_qsl(found[2].decode()))
    return None


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest()[: len(_BLANK)].encode()
