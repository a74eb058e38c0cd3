"""Which older encoding a text that is not Unicode was saved in."""

import re
from collections import Counter

WESTERN = "cp1252"
_SCRIPTS = ["cp1256", "cp1251", "koi8_r", "cp1253", "cp1255", "cp874", "gb18030", "big5", "cp932", "euc_jp", "cp949"]
# charset-normalizer scores the Latin code pages alike, and takes Portuguese for Polish as often as not. What tells
# them apart is that only the right one spells its accents in the alphabet of one language.
# Icelandic's own letters are left out, as they have the bytes of Turkish ones, and Turkish is far more common.
_WESTERN_ALPHABETS = "àâæçéèêëîïôœùûüÿº áéíñóúüºª àáâãçéêíóôõúüºª àèéìíòóùºª àçèéíïòóúü· äöüßé åäöæøé áéíóúæö"
_CENTRAL_ALPHABETS = "ąćęłńóśźż áčďéěíňóřšťúůýž áäčďéíĺľňóôŕšťúýž áéíóöőúüű ăâîşţ čćđšž"
_ALPHABETS = {
    WESTERN: _WESTERN_ALPHABETS,
    "cp1254": "âçğıîöşüûi\u0307",
    "cp1250": _CENTRAL_ALPHABETS,
    "iso8859_2": _CENTRAL_ALPHABETS,
    "cp1257": "ąčęėįšųūž āčēģīķļņšūž äöõüšž",
    "mac_roman": _WESTERN_ALPHABETS,
}
_PUNCTUATION = "‘’“”„«»…–—•´°²³®™©£€\xa0\xad"
_ACCENTS = re.compile(rb"[A-Za-z][\x80-\xff]+")
_ASCII = bytes(range(128))
# The second byte of a Chinese or Japanese character can be any ASCII from @ up, so words end only at those below it.
_SPACED = bytes.maketrans(_ASCII[:64], b" " * 64)
_SAMPLE_BYTES = 1_000_000
_SENTENCE_BYTES = 60
_PROOFS = 3  # letters that another code page mends, before that is more than chance


def likely_encodings(data: bytes) -> tuple[list[str], bool]:
    """Rank the encodings that `data` may be in, and say whether the first is beyond doubt."""
    sample = b"\n".join(line for line in data.splitlines() if not line.isascii())[:_SAMPLE_BYTES]
    words = [word for word in sample.translate(_SPACED).split() if _is_filled(word)]
    misfits = _misfits(Counter(b"A" + word for word in words))
    if 5 * min(misfits.values()) > sum(map(len, words)):
        return _by_script(b" ".join(words))
    return _by_alphabet(sample)


def _is_filled(word: bytes) -> bool:
    """Tell a word of another script from one with accents, which come a few at a time."""
    beyond_ascii = len(word.translate(None, _ASCII))
    return beyond_ascii >= 2 and 3 * beyond_ascii > 2 * len(word)


def _by_script(words: bytes) -> tuple[list[str], bool]:
    """Let charset-normalizer rank the code pages of scripts other than Latin."""
    from charset_normalizer import from_bytes

    matches = list(from_bytes(words, cp_isolation=_SCRIPTS, threshold=1, preemptive_behaviour=False))
    if not matches:
        return [], False
    best = matches[0]
    equally_tidy = [other for other in matches[1:] if other.chaos < best.chaos + 0.02]
    has_rival = any(other.coherence > best.coherence - 0.02 for other in equally_tidy)
    # A few words look tidy in many encodings. That is let pass only for the one that Urdu and Arabic use.
    is_enough = len(words) >= _SENTENCE_BYTES or best.encoding == "cp1256"
    return [match.encoding for match in matches], best.chaos < 0.2 and is_enough and not has_rival


def _by_alphabet(sample: bytes) -> tuple[list[str], bool]:
    """Keep to Windows-1252, in which English names its foreigners, unless another code page clearly spells better."""
    pieces = Counter(_ACCENTS.findall(sample))
    accents = sum(count for piece, count in pieces.items() if piece[1:].decode(WESTERN, "replace").strip(_PUNCTUATION))
    misfits = _misfits(pieces)
    best = min(misfits, key=misfits.__getitem__)
    gain = misfits[WESTERN] - misfits[best]
    spells_one_language = 30 * misfits[best] <= accents
    # A handful of accented names can fit a foreign alphabet by chance. A language has accents all through.
    has_many_accents = 200 * accents >= len(sample)
    if gain == 0 or sample.decode(best, "replace") == sample.decode(WESTERN, "replace"):
        return [WESTERN], True
    if not (spells_one_language and has_many_accents) and (gain < _PROOFS or 4 * gain <= accents):
        return [WESTERN], True
    equals = [page for page in misfits if misfits[page] == misfits[best]]
    agree = len({sample.decode(page, "replace") for page in equals}) == 1
    return [*equals, WESTERN], spells_one_language and has_many_accents and gain >= _PROOFS and agree


def _misfits(pieces: Counter[bytes]) -> dict[str, int]:
    """Count, for each Latin code page, the characters outside the alphabet that suits the pieces best."""
    misfits = {}
    for page, alphabets in _ALPHABETS.items():
        letters: Counter[str] = Counter()
        for piece, count in pieces.items():
            text = piece.decode(page, "replace")
            # A capital belongs after a capital, but not after a small letter.
            for letter in text.lower() if text[0].isupper() else text:
                if not letter.isascii() and letter not in _PUNCTUATION:
                    letters[letter] += count
        fitting = max(sum(letters[letter] for letter in alphabet) for alphabet in alphabets.split())
        misfits[page] = letters.total() - fitting
    return misfits
