"""Where an article's own sentences are, among its datelines, captions and share bars."""

from collections.abc import Iterator, Sequence
from functools import cache

import regex

from khabar.analysis.datelines import after_dateline, after_header, holds_dateline
from khabar.analysis.passages import Passage
from khabar.text.boilerplate import LONG_RUN, TAG_WORDS
from khabar.text.languages import word_list
from khabar.text.sentences import Span, sentence_spans

LONGEST, PIECE = 800, 350  # letters: a sentence longer than the first is cut into pieces no longer than the second
# Headings and bylines may come before a dateline, and a long caption before one that opens a line.
DATELINE_SENTENCES, DATELINE_SENTENCES_ON_NEW_LINE = 4, 12

_SET_OFF = regex.compile(r"(?:[)\]:|–—]|\s-)\s*\Z|\A[^\n]*\n")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}\p{N}]+")
_LETTER = regex.compile(r"\p{L}")
_LATIN = regex.compile(r"\p{Latin}")
_BARE = regex.compile(r"[\s\p{Cf}•*٭،,|]*")
_BREAKS = [regex.compile(r"(?r)[,،;؛，、；]\s*(?!\d)"), regex.compile(r"(?r)\s+")]


def news_spans(text: str, language: str, boilerplate: Sequence[Passage] = ()) -> Iterator[tuple[int, int, bool, bool]]:
    """Each sentence's start and end, whether it is free of boilerplate, and whether it only continues the last one."""
    top = _top(text, language, boilerplate)
    if is_bare := not _LETTER.search(text, top):
        top = 0
    boilerplate = [stretch for stretch in boilerplate if stretch.end > top]
    for order, (start, end) in enumerate(sentence_spans(text[top:], language)):
        span, is_clean = (top + start, top + end), True
        if inside := boilerplate and [found for found in boilerplate if found.start < span[1] and found.end > span[0]]:
            span, is_clean = _without(text, span, inside, language)
        reach = DATELINE_SENTENCES_ON_NEW_LINE if text[span[0] - 1] == "\n" else DATELINE_SENTENCES
        if 0 < order < reach and (past := after_dateline(text, span[0], language)) < span[1]:
            span = past, span[1]
        is_clean &= not is_bare and not holds_dateline(text[slice(*span)], language)
        for number, (start, end) in enumerate(_pieces(text, span)):
            start = _BARE.match(text, start, end).end()
            if (end := start + len(text[start:end].rstrip())) > start:
                yield start, end, is_clean, number > 0


@cache
def _joiners(language: str) -> frozenset[str]:
    return frozenset(word_list(language, "joiners"))


def _top(text: str, language: str, boilerplate: Sequence[Passage]) -> int:
    """Where the news begins: after the header that the corpus showed, then after an obvious credit and dateline."""
    top = 0
    for stretch in boilerplate:
        # Only a share bar has a caption above it. A word in brackets may be an abbreviation in the first sentence.
        is_dateline = _is_label(text[top : stretch.start], language) and _is_set_off(text, stretch, language)
        if stretch.is_header and (is_dateline or _is_bar(text, stretch, language)):
            top = stretch.end
    return after_dateline(text, _BARE.match(text, after_header(text, top, language)).end(), language)


def _is_label(text: str, language: str) -> bool:
    words = [word for word in _WORD.findall(text) if not word.isdecimal()]
    return len(words) <= TAG_WORDS and not _joiners(language).intersection(words)


def _is_bound(word: regex.Match | None, language: str) -> bool:
    return word is not None and word[0] in _joiners(language)


def _is_grammar(text: str, stretch: Passage, language: str) -> bool:
    """Whether a much-repeated phrase, such as "the ministry said in a statement that", belongs to its sentence."""
    neighbours = _LAST_WORD.search(text, stretch.start, stretch.end), _WORD.search(text, stretch.end)
    return any(_is_bound(word, language) for word in neighbours)


def _is_set_off(text: str, stretch: Passage, language: str) -> bool:
    following = _opening_after(text, stretch, language)
    return following is not None and bool(_SET_OFF.search(text[stretch.start : following.start()][-4:]))


def _is_bar(text: str, stretch: Passage, language: str) -> bool:
    """Whether it is too long, or too foreign, to be the first words of a sentence."""
    if (following := _opening_after(text, stretch, language)) is None:
        return False
    own = _WORD.findall(text, stretch.start, stretch.end)
    is_foreign = not _LATIN.search(following[0]) and any(word.isascii() and word.istitle() for word in own)
    return (is_foreign or stretch.words >= LONG_RUN) and not _is_grammar(text, stretch, language)


def _opening_after(text: str, stretch: Passage, language: str) -> regex.Match | None:
    """The next word, if a sentence can open with it."""
    following = _WORD.search(text, stretch.end)
    return None if following is None or following[0].islower() or _is_bound(following, language) else following


def _without(text: str, span: Span, inside: Sequence[Passage], language: str) -> tuple[Span, bool]:
    """Boilerplate is cut from the front of a sentence. Anywhere else, the sentence is kept whole or left out whole."""
    start, end = span
    for stretch in inside:
        opens = not _WORD.search(text, start, max(start, stretch.start)) and _WORD.search(
            text, min(stretch.end, end), end
        )
        if opens and (_is_set_off(text, stretch, language) or _is_bar(text, stretch, language)):
            start = stretch.end
            continue
        is_most = min(end, stretch.end) - max(start, stretch.start) > 0.7 * (end - start)
        is_footer = stretch.end == end == len(text) and text.rstrip()[-1].isalpha()  # no full stop, so no sentence
        if is_most or is_footer or (stretch.words >= LONG_RUN and not _is_grammar(text, stretch, language)):
            return span, False
    return (start, end), True


def _pieces(text: str, span: Span) -> Iterator[Span]:
    start, end = span
    while end - start > (LONGEST if start == span[0] else PIECE):
        found = (pattern.search(text, start + PIECE // 2, start + PIECE) for pattern in _BREAKS)
        cut = next((match.end() for match in found if match), 0) or start + _whole_words(text[start : start + PIECE])
        yield start, cut
        start = cut
    yield start, end


def _whole_words(text: str) -> int:
    """How many letters are left without the last word, in a script that has no spaces."""
    from icu4py.breakers import WordBreaker

    return len(text) - len(list(WordBreaker(text, "und"))[-1]) or len(text)
