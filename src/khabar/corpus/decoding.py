"""From bytes to text: the one decoder for files, pages and a digest's edits."""

import codecs
import re

from khabar.corpus.code_pages import WESTERN, likely_encodings
from khabar.errors import InputError
from khabar.progress import log

UTF8 = "utf_8"
# UTF-32's mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf_32",
    codecs.BOM_UTF32_BE: "utf_32",
    codecs.BOM_UTF16_LE: "utf_16",
    codecs.BOM_UTF16_BE: "utf_16",
    codecs.BOM_UTF8: UTF8,
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")


def decode(
    data: bytes,
    name: str,
    encoding: str | None = None,
    *,
    declared: str | None = None,
    is_page: bool = False,
    has_option: bool = True,
) -> tuple[str, str]:
    """Give the text of `data` and the name of its encoding, or refuse with the line that is in doubt.

    `encoding` is the user's word, and is obeyed. `declared` is a page's own claim, which counts unless the bytes are
    UTF-8. A page (`is_page`) is read as well as it can be, with a warning in place of a refusal. `has_option` says
    that the caller has an --encoding to advise.
    """
    chosen = _codec(encoding) if encoding else _unicode_encoding(data) or declared
    doubt = None
    if chosen is None:
        candidates, is_sure = likely_encodings(data)
        chosen = next(iter(candidates), WESTERN)
        doubt = None if is_sure else _doubt(data, name, candidates)
    try:
        text = data.decode(chosen)
        fault = None
    except UnicodeError as error:
        text = data.decode(chosen, "replace")
        fault = _fault(data, name, chosen, getattr(error, "start", 0))

    def refusal(problem: str, option: str) -> InputError:
        return InputError(f"{problem}: save it as UTF-8" + (f", or give {option}." if has_option else "."))

    if not is_page and len(_CONTROL.findall(text, 0, 4000)) > max(2, min(len(text), 4000) / 50):
        raise refusal(f"{name} is binary, cut short or in another encoding", "--encoding")
    if doubt and not is_page:
        raise refusal(doubt, "--encoding")
    if fault and not (encoding or is_page):
        raise refusal(fault, f"--encoding {_shown(chosen)} to read it with \ufffd in that place")
    if doubt:
        log.warning("%s; it is read as %s.", doubt, _shown(chosen))
    elif fault:
        replaced = text.count("\ufffd") - data.decode(chosen, "ignore").count("\ufffd")
        log.warning("%s; it is replaced by \ufffd (%d in all).", fault, replaced)
    return text.lstrip("\ufeff"), chosen


def is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def _codec(encoding: str) -> str:
    try:
        b" ".decode(encoding, "replace")  # this also refuses a codec that gives no text, such as zlib
    except (LookupError, UnicodeError):
        raise InputError(f"Unknown encoding {encoding!r}: give --encoding a name such as utf-8 or cp1256.") from None
    return codecs.lookup(encoding).name.removesuffix("-sig").replace("-", "_")


def _unicode_encoding(data: bytes) -> str | None:
    """Name the encoding that a byte-order mark gives, or UTF-8 where the bytes have too much of it for chance."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    if is_utf8(data):
        return UTF8
    sound = data.decode(errors="ignore")
    sound_letters = len(sound) - len(sound.encode("ascii", "ignore"))
    stray_bytes = len(data) - len(sound.encode())
    # Two files joined end to end can have more stray bytes than sound letters, but whole lines are sound.
    lines = [is_utf8(line) for line in data.splitlines() if not line.isascii()]
    return UTF8 if sound_letters >= stray_bytes or 10 * sum(lines) >= len(lines) else None


def _fault(data: bytes, name: str, encoding: str, position: int) -> str:
    before = data[:position].decode(encoding, "replace")
    line = 1 + before.count("\n") + before.count("\r") - before.count("\r\n")
    return f"{name}, line {line}, is cut short or has a byte that is not {_shown(encoding)} (0x{data[position]:02X})"


def _doubt(data: bytes, name: str, candidates: list[str]) -> str:
    """Show the first word on which the likeliest encoding and its nearest rival disagree."""
    encodings = [*candidates, WESTERN, "cp1256"]
    first = encodings[0]
    for other in encodings[1:]:
        for number, line in enumerate(data.splitlines(), 1):
            for word in [] if line.isascii() else line.split():
                readings = {word.decode(encoding, "replace")[-30:]: _shown(encoding) for encoding in (first, other)}
                if len(readings) > 1:
                    choices = " or ".join(f"{reading!r} in {encoding}" for reading, encoding in readings.items())
                    return f"{name} is in an encoding that is in doubt, as line {number} could have {choices}"
    return f"{name} is in an encoding that is in doubt"


def _shown(encoding: str) -> str:
    return encoding.replace("_", "-")
