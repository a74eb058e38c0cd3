"""Boilerplate as characters of the original text, so that it can be cut from what is quoted or encoded."""

from typing import NamedTuple

import numpy as np
import polars as pl
import regex

from khabar.text.boilerplate import Boilerplate, number_passages
from khabar.text.words import Words
from khabar.types import Flags

_OPENING_BRACKET = regex.compile(r"(?r)[(\[]?")
_TRAILING_MARKS = regex.compile(r"[^\s\p{L}\p{N}]*(?:\s+[-–—:|۔]+(?=\s))?[^\S\n]*")


class Passage(NamedTuple):
    """A run of boilerplate words, with its brackets and the marks and spaces after it."""

    start: int
    end: int
    words: int
    is_header: bool  # the outlet puts it above the news, so whatever comes before it is a caption


def find_passages(
    articles: pl.DataFrame, tokens: Words, covered: Flags, is_stop_term: Flags, boilerplate: Boilerplate
) -> dict[tuple[int, str], list[Passage]]:
    """Locate the `covered` tokens of each (row, "title" or "text") that has any, in order."""
    # An opening such as "on Saturday" can pass for a dateline. Counting does not miss it, but a reader would.
    numbers = number_passages(tokens, covered)
    covered = covered & np.isin(numbers, numbers[covered & ~is_stop_term[tokens.term_ids]])
    positions = np.flatnonzero(covered)
    _, first_indices, lengths = np.unique(numbers[positions], return_index=True, return_counts=True)
    firsts = positions[first_indices]
    lasts = firsts + lengths - 1
    ends = tokens.starts[lasts] + tokens.sizes[lasts]
    is_header = boilerplate.heads(tokens, covered)[firsts]
    columns = (tokens.fields[firsts], tokens.starts[firsts], ends, lengths, is_header)
    passages: dict[tuple[int, str], list[Passage]] = {}
    for field, start, end, *facts in zip(*(column.tolist() for column in columns), strict=True):
        key = field // 2, ("title", "text")[field % 2]
        text = articles.item(*key)
        span = _OPENING_BRACKET.match(text, 0, start).start(), _TRAILING_MARKS.match(text, end).end()
        passages.setdefault(key, []).append(Passage(*span, *facts))
    return passages
