"""Sentences, as spans that cover the text."""

from itertools import pairwise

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
_WORDY = regex.compile(r"[\p{L}\p{N}]")


def sentence_spans(text: str, language: str = "en") -> list[Span]:
    """Each span has a word, unless the text has none, and keeps its closing quote and the space after it."""
    certain = [0, *(match.end() for match in _CERTAIN_END.finditer(text)), len(text)]
    ends = [end for span in pairwise(certain) for end in _ends_within(text, span, language)]
    starts = [start for start, end in pairwise([0, *ends]) if _WORDY.search(text, start, end)]
    return list(pairwise([0, *starts[1:], len(text)])) if text else []


def _ends_within(text: str, span: Span, language: str) -> list[int]:
    start, end = span
    if not _DOUBTFUL_END.search(text, start, end):
        return [end]
    found = sentencex.get_sentence_boundaries(language, text[start:end].replace("\n", " "))
    return [*(start + sentence["start_index"] for sentence in found[1:]), end]
