"""From the bytes of a page or feed to its text, whatever it claims to be."""

import codecs
import re

from charset_normalizer import from_bytes

_DECLARED = re.compile(rb"""(?:<meta[^>]{0,200}charset|<\?xml[^>]{0,200}encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_MARKUP = re.compile(rb"(?is)<(script|style)\b.*?(</\1|\Z)|<[^<>]*>|&#?\w+;")
_WEB_ENCODINGS = ["cp1252", "cp1256", "cp1251", "gb18030", "cp932", "cp949", "big5", "cp874"]
_UNSURE = ("utf-8", "windows-1252", "utf-16le", "utf-16be", "replacement")


def page_text(data: bytes, content_type: str = "") -> str:
    """Servers claim UTF-8 or Latin-1 by default, so the bytes outweigh those two claims."""
    from webencodings import lookup

    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    text = data.decode("utf-8-sig", errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", errors="ignore"))
    if 5 * text.count("\ufffd") <= beyond_ascii:  # a teaser cut inside a letter leaves a stray byte
        return text
    labels = re.findall(r"(?i)charset=\W?([\w-]+)", content_type)
    labels += map(bytes.decode, _DECLARED.findall(data[:16_000]))
    for claim in filter(None, map(lookup, labels)):
        if claim.name not in _UNSURE:
            return claim.codec_info.decode(data, "replace")[0]
    prose = b" ".join(_MARKUP.sub(b" ", data[:1_000_000].replace(b"<![CDATA[", b" ")).split())
    # Accents come one or two at a time; only another script fills whole words with high bytes.
    is_latin = not re.search(rb"[\x80-\xff]{4}", prose)
    guess = None if is_latin else from_bytes(prose, cp_isolation=_WEB_ENCODINGS, threshold=1).best()
    return data.decode(guess.encoding if guess else "cp1252", errors="replace")
