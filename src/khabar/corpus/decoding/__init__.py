"""From bytes to text: the one decoder for files, pages and a digest's edits."""

import codecs
import re
from typing import NamedTuple

from khabar.corpus.decoding.code_pages import WESTERN, likely_encodings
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
_DECLARED = re.compile(rb"""(?:<meta[^>]{0,200}charset|<\?xml[^>]{0,200}encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
# Servers claim UTF-8 or Latin-1 by default, so the bytes outweigh such a claim.
_UNSURE = ("utf-8", "windows-1252", "utf-16le", "utf-16be", "replacement", "x-user-defined")


class Decoded(NamedTuple):
    """A text, with the name of the encoding that it was read in."""

    text: str
    encoding: str


def decode(data: bytes, name: str, encoding: str | None = None, *, has_option: bool = True) -> Decoded:
    """Turn a file's bytes into text, or refuse them with the line that is in doubt.

    Args:
        data: The whole file, or its first lines.
        name: What messages call the file.
        encoding: The encoding that the user named, which is obeyed.
        has_option: Whether the command has an --encoding for a message to advise.

    Returns:
        The text, without a byte-order mark, and its encoding.
    """

    def refusal(problem: str, option: str) -> InputError:
        return InputError(f"{problem}: save it as UTF-8" + (f", or give {option}." if has_option else "."))

    chosen, doubt = _choose_encoding(data, name, encoding)
    text, fault = _text_and_fault(data, name, chosen)
    if len(_CONTROL.findall(text, 0, 4000)) > max(2, min(len(text), 4000) / 50):
        raise refusal(f"{name} is binary, cut short or in another encoding", "--encoding")
    if doubt:
        raise refusal(doubt, "--encoding")
    if fault and not encoding:
        raise refusal(fault, f"--encoding {_shown(chosen)} to read it with \ufffd in that place")
    if fault:
        _warn_of_fault(fault, data, text, chosen)
    return Decoded(text.lstrip("\ufeff"), chosen)


def decode_page(data: bytes, content_type: str = "", name: str = "A page", encoding: str | None = None) -> str:
    """Turn a page or a feed into text as well as can be, with a warning where `decode` would refuse it."""
    from webencodings import lookup

    labels = re.findall(r"(?i)charset=\W?([\w-]+)", content_type)
    labels += map(bytes.decode, _DECLARED.findall(data[:16_000]))
    claims = (claim.codec_info.name for claim in map(lookup, labels) if claim and claim.name not in _UNSURE)
    chosen, doubt = _choose_encoding(data, name, encoding, declared=next(claims, None))
    text, fault = _text_and_fault(data, name, chosen)
    if doubt:
        log.warning("%s; it is read as %s.", doubt, _shown(chosen))
    elif fault:
        _warn_of_fault(fault, data, text, chosen)
    return text.lstrip("\ufeff")


def is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def _choose_encoding(data: bytes, name: str, given: str | None, declared: str | None = None) -> tuple[str, str | None]:
    """Choose an encoding, and describe any doubt about it. What a page declares counts unless its bytes are Unicode."""
    if known := _codec(given) if given else _unicode_encoding(data) or declared:
        return known, None
    candidates, is_sure = likely_encodings(data)
    return next(iter(candidates), WESTERN), None if is_sure else _doubt(data, name, candidates)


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


def _text_and_fault(data: bytes, name: str, encoding: str) -> tuple[str, str | None]:
    """Decode with a replacement mark for each bad byte, and describe the first such byte."""
    try:
        return data.decode(encoding), None
    except UnicodeError as error:
        position = getattr(error, "start", 0)
    before = data[:position].decode(encoding, "replace")
    line = 1 + before.count("\n") + before.count("\r") - before.count("\r\n")
    fault = f"{name}, line {line}, is cut short or has a byte that is not {_shown(encoding)} (0x{data[position]:02X})"
    return data.decode(encoding, "replace"), fault


def _warn_of_fault(fault: str, data: bytes, text: str, encoding: str) -> None:
    replaced = text.count("\ufffd") - data.decode(encoding, "ignore").count("\ufffd")
    log.warning("%s; it is replaced by \ufffd (%d in all).", fault, replaced)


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
