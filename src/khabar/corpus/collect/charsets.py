"""What a page or feed claims its encoding to be."""

import re

from khabar.corpus.decoding import decode

_DECLARED = re.compile(rb"""(?:<meta[^>]{0,200}charset|<\?xml[^>]{0,200}encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_UNSURE = ("utf-8", "windows-1252", "utf-16le", "utf-16be", "replacement", "x-user-defined")


def page_text(data: bytes, content_type: str = "", name: str = "A page", encoding: str | None = None) -> str:
    """Decode a page. Servers claim UTF-8 or Latin-1 by default, so the bytes outweigh those two claims."""
    from webencodings import lookup

    labels = re.findall(r"(?i)charset=\W?([\w-]+)", content_type)
    labels += map(bytes.decode, _DECLARED.findall(data[:16_000]))
    claims = [claim.codec_info.name for claim in map(lookup, labels) if claim and claim.name not in _UNSURE]
    return decode(data, name, encoding, declared=next(iter(claims), None), is_page=True)[0]
