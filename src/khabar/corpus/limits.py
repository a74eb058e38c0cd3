"""The sizes past which an input is refused, and the words for refusing it."""

import re
from pathlib import Path

from khabar.errors import InputError

ARTICLE_BYTES = 5_000_000
PAGE_BYTES = 20_000_000
EXPANSION = 200
SHEET_CELLS = 50_000_000
# An escape such as \u0627 makes an article up to six times longer in its file than in memory.
LINE_BYTES = 6 * ARTICLE_BYTES
_HARMLESS_BYTES = 1_000_000
_HARMLESS_PARQUET_BYTES = 50_000_000  # higher, because honest columns of repeated labels pack very well


def article_too_long(where: str) -> InputError:
    return InputError(f"{where} holds an article over {ARTICLE_BYTES // 10**6} MB: split it or leave it out.")


def refuse_endless_text(name: str, path: Path, ends: bytes = b"\r\n", separator: str | None = None) -> None:
    """Look for a line, or a quoted cell, that is far too long. A parser would hold all of it before any check."""
    if path.stat().st_size <= LINE_BYTES:
        return
    edge = re.escape((separator or "").encode()) + b"\r\n"
    opens_cell = re.compile(b'[%b]"[^%b]' % (edge, edge))
    line = cell = 0
    with path.open("rb") as stream:
        while block := stream.read(_HARMLESS_BYTES):
            line = 0 if any(end in block for end in ends) else line + len(block)
            if separator and (quote := block.rfind(b'"')) >= 0:
                cell = 1 if opens_cell.match(block, quote - 1) else 0
            elif cell:
                cell += len(block)
            if max(line, cell) >= LINE_BYTES:
                raise article_too_long(name)


def check_page(name: str, size: int) -> None:
    if size > PAGE_BYTES:
        raise InputError(f"{name} is a feed or page over {PAGE_BYTES // 10**6} MB: split it or leave it out.")


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(EXPANSION * packed, _HARMLESS_BYTES):
        raise InputError(f"{name} expands over {EXPANSION} times: if you trust it, unpack it or save it as CSV.")


def check_parquet_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > _HARMLESS_PARQUET_BYTES:
        check_expansion(name, packed, unpacked)
