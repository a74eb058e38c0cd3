"""The sizes past which an input is refused, and the words for refusing it."""

from khabar.errors import InputError

ARTICLE_BYTES = 5_000_000
PAGE_BYTES = 20_000_000
EXPANSION = 200
# An escape such as \u0627 makes an article up to six times longer in its file than in memory.
LINE_BYTES = 6 * ARTICLE_BYTES
_HARMLESS_BYTES = 1_000_000


def article_too_long(where: str) -> InputError:
    return InputError(f"{where} holds an article over {ARTICLE_BYTES // 10**6} MB: split it or leave it out.")


def check_page(name: str, size: int) -> None:
    if size > PAGE_BYTES:
        raise InputError(f"{name} is a feed or page over {PAGE_BYTES // 10**6} MB: split it or leave it out.")


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(EXPANSION * packed, _HARMLESS_BYTES):
        raise InputError(f"{name} expands over {EXPANSION} times: if you trust it, unpack it or save it as CSV.")
