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
    word_count: int
    is_header: bool  # the outlet puts it above the news, so whatever comes before it is a caption


Passages = dict[tuple[int, str], list[Passage]]  # those of each (row, "title" or "text") that has any, in order


def find_passages(
    articles: pl.DataFrame, tokens: Words, covered: Flags, is_stop_term: Flags, boilerplate: Boilerplate
) -> Passages:
    """Locate the `covered` tokens in the articles' own characters."""
    # An opening such as "on Saturday" can pass for a dateline. Counting does not miss it, but a reader would.
    positions = np.flatnonzero(covered)
    numbers = number_passages(tokens, positions)
    is_kept = np.isin(numbers, numbers[~is_stop_term[tokens.term_ids[positions]]])
    positions = positions[is_kept]
    _, first_indices, word_counts = np.unique(numbers[is_kept], return_index=True, return_counts=True)
    firsts = positions[first_indices]
    lasts = firsts + word_counts - 1
    ends = tokens.starts[lasts] + tokens.sizes[lasts]
    are_headers = boilerplate.heads(tokens, positions)
    columns = (tokens.fields[firsts], tokens.starts[firsts], ends, word_counts, are_headers)
    passages: Passages = {}
    for field, start, end, word_count, is_header in zip(*(column.tolist() for column in columns), strict=True):
        key = field // 2, "text" if field % 2 else "title"
        text = articles.item(*key)
        start = _OPENING_BRACKET.match(text, 0, start).start()
        end = _TRAILING_MARKS.match(text, end).end()
        passages.setdefault(key, []).append(Passage(start, end, word_count, is_header))
    return passages
