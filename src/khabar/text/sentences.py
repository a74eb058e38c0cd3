"""Sentences, as spans that cover the text."""

from itertools import accumulate, pairwise

import regex
import sentencex

from khabar.text.languages import word_list

Span = tuple[int, int]

_URDU_LETTER_NAMES = "|".join(word_list("ur", "initials"))
_INITIAL = rf"(?<=\b(?:{_URDU_LETTER_NAMES}))۔[ ]?(?:{_URDU_LETTER_NAMES})\b"
# Marks that end a sentence whatever follows. The Latin full stop is not one, so sentencex judges it.
_CERTAIN_END = regex.compile(
    rf"""
    (?=[۔؟।॥።፡։។။。！？.!?\n])
    (?: (?!(?<=\d)۔\d|{_INITIAL})
        (?: [۔؟।॥።։។။] | ፡፡ | (?<=\p{{Arabic}}{{4}})[.!?](?![.\d]) ) [۔؟!.?]*
        (?: [\p{{Pi}}\p{{Pf}}\p{{Pe}}"']+ (?![\p{{L}}\p{{N}}]) )?
      | [。！？]+ [\p{{Pf}}\p{{Pe}}]*
      | \n [^\S\n]* \n
      | (?<![,،]\r?) \n (?! [^\S\n]* \p{{Ll}} )  # a line that was only wrapped goes on in lower case
    ) \s*
    """,
    regex.VERBOSE,
)
_DOUBTFUL_END = regex.compile(r"[.!?].*[\p{L}\p{N}]", regex.DOTALL)
# sentencex would end a paragraph at line breaks, and it crashes on any of the others between a capital and a full stop.
_ODD_SPACES = "\n\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_WORDY = regex.compile(r"[\p{L}\p{N}]")


def sentence_spans(text: str, language: str = "en", start: int = 0) -> list[Span]:
    """Split a text into sentences.

    Args:
        text: Any text.
        language: Its ISO 639 code, which tells its abbreviations from full stops.
        start: How many characters to pass over first.

    Returns:
        The start and end of each sentence, with its closing quote and the space after it. Together they cover the
        text, and each has a word unless the text has none.
    """
    certain_ends = [mark.end() for mark in _CERTAIN_END.finditer(text, start)]
    has_doubtful_mark = "." in text or "!" in text or "?" in text
    plain = _with_plain_spaces(text) if has_doubtful_mark else text
    edges = [start]
    for first, end in pairwise([start, *certain_ends, len(text)]):
        if has_doubtful_mark and _DOUBTFUL_END.search(text, first, end):
            sentences = sentencex.segment(language, plain[first:end])
            edges += [first + length for length in accumulate(map(len, sentences[:-1]))]
        edges.append(end)
    starts = [
        first
        for first, end in pairwise(edges)
        if first < end and (text[first].isalpha() or _WORDY.search(text, first, end))
    ]
    return list(pairwise([start, *starts[1:], len(text)])) if start < len(text) else []


def _with_plain_spaces(text: str) -> str:
    for space in _ODD_SPACES:
        text = text.replace(space, " ")
    return text
