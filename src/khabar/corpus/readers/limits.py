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


def article_too_long(where: str) -> InputError:
    return InputError(f"{where} holds an article over {ARTICLE_BYTES // 10**6} MB: split it or leave it out.")


def refuse_endless_text(name: str, path: Path, ends: bytes = b"\r\n", separator: str | None = None) -> None:
    """Look for a line, or a quoted cell, that is far too long. A parser would hold all of it before any check."""
    if path.stat().st_size <= LINE_BYTES:
        return
    edge = re.escape((separator or "").encode()) + b"\r\n"
    opens_cell = re.compile(b'[%b]"[^%b]' % (edge, edge))
    line_bytes = 0
    cell_bytes = 0
    with path.open("rb") as stream:
        while block := stream.read(_HARMLESS_BYTES):
            line_bytes = 0 if any(end in block for end in ends) else line_bytes + len(block)
            if separator and (quote := block.rfind(b'"')) >= 0:
                cell_bytes = 1 if opens_cell.match(block, quote - 1) else 0
            elif cell_bytes:
                cell_bytes += len(block)
            if max(line_bytes, cell_bytes) >= LINE_BYTES:
                raise article_too_long(name)


def check_expansion(name: str, packed: int, unpacked: int, harmless: int = _HARMLESS_BYTES) -> None:
    """Refuse an input that unpacks to far more bytes than it takes, unless they are a `harmless` number."""
    if unpacked > max(EXPANSION * packed, harmless):
        raise InputError(f"{name} expands over {EXPANSION} times: if you trust it, unpack it or save it as CSV.")
