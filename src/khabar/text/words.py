"""The words of many articles, as integer arrays that the rest of a run shares."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
import scipy.sparse as sp

from khabar.types import Flags, Floats, Ints

_MIX = np.uint64(0x9E3779B97F4A7C15)
_PER_WORD = ("spelling_ids", "after_break", "starts", "sizes")


@dataclass(frozen=True)
class Words:
    """The words of many articles, end to end. Article `i` has its title in field `2i` and its body in `2i + 1`.

    Attributes:
        spellings: Each distinct way that a word is written.
        terms: Each distinct folded word, sorted. "Rain" and "rain" are two spellings of one term.
        term_hashes: For each term, a number that is the same in every run.
        term_of_spelling: For each spelling, the number of its term.
        spelling_ids: For each word, the number of its spelling.
        after_break: For each word, whether punctuation, a gap or the start of a field comes before it.
        starts: For each word, how many characters of its field come before it.
        sizes: For each word, how many characters it takes there, up to 255.
        field_starts: The number of each field's first word, and then the count of all words.
    """

    spellings: pl.Series
    terms: pl.Series
    term_hashes: Ints
    term_of_spelling: Ints
    spelling_ids: Ints
    after_break: Flags
    starts: Ints
    sizes: Ints
    field_starts: Ints

    def __len__(self) -> int:
        return len(self.field_starts) // 2

    @cached_property
    def term_ids(self) -> Ints:
        return self.term_of_spelling[self.spelling_ids]

    @cached_property
    def fields(self) -> Ints:
        return np.repeat(np.arange(2 * len(self), dtype=np.int32), np.diff(self.field_starts))

    @property
    def rows(self) -> Ints:
        return self.fields >> 1

    @property
    def lengths(self) -> Ints:
        """How many words each article has."""
        return np.diff(self.field_starts[::2])

    @property
    def depths(self) -> Ints:
        """For each word, how many words of its field come before it."""
        return np.arange(len(self.fields), dtype=np.int32) - self.field_starts.astype(np.int32)[self.fields]

    def counts(self, weights: Floats | None = None) -> sp.csr_array:
        """Count each term in each article. A word counts as one, or as its weight."""
        weights = np.ones(len(self.term_ids), np.float32) if weights is None else weights
        by_term = sp.csc_array((weights, (self.rows, self.term_ids)), (len(self), len(self.terms)))
        return by_term.tocsr()  # two counting sorts beat sorting each row

    def run_hashes(self, length: int) -> Ints:
        """Hash the `length` words from each word on, or give 0 where its field ends sooner.

        Hashes depend on the words alone, so they can be compared between batches and between runs.
        """
        single = self.term_hashes[self.term_ids]
        hashes = np.zeros_like(single)
        shifted = np.empty_like(single)
        for step in range(min(length, len(single))):
            hashes[: len(single) - step] += single[step:]
            hashes *= _MIX
            hashes ^= np.right_shift(hashes, np.uint64(29), out=shifted)
        last_words = self.field_starts[1:, None] - np.arange(1, length)
        hashes[last_words[last_words >= self.field_starts[:-1, None]]] = 0
        return hashes

    def openings(self, count: int) -> pl.Series:
        """Join the first words of each article with spaces."""
        lengths = self.lengths.clip(max=count)
        spellings = self.spellings.gather(self.spelling_ids[ranges(self.field_starts[:-1:2], lengths)])
        by_row = pl.DataFrame({"row": np.repeat(np.arange(len(self)), lengths), "spelling": spellings})
        joined = by_row.group_by("row").agg(pl.col("spelling").str.join(" "))
        return pl.repeat("", len(self), eager=True).scatter(joined["row"], joined["spelling"])

    def without(self, dropped: Flags) -> "Words":
        """Leave out the flagged words, and mark a break where they stood."""
        kept = np.flatnonzero(~dropped)
        with_gaps = replace(self, after_break=self.after_break | np.roll(dropped, 1))
        return with_gaps.pick(kept, np.searchsorted(kept, self.field_starts))

    def positions(self, rows: Ints) -> Ints:
        """List the numbers of the words of those articles."""
        return ranges(self.field_starts[:-1:2][rows], self.lengths[rows])

    def take(self, rows: Ints) -> "Words":
        """Keep those articles, and no spelling or term that they do not use."""
        field_lengths = np.diff(self.field_starts).reshape(-1, 2)[rows].ravel()
        taken = self.pick(self.positions(rows), running_total(field_lengths))
        used_spellings, spelling_ids = renumbered(taken.spelling_ids, len(self.spellings))
        used_terms, term_of_spelling = renumbered(self.term_of_spelling[used_spellings], len(self.terms))
        return replace(
            taken,
            spellings=self.spellings.gather(used_spellings),
            terms=self.terms.gather(used_terms),
            term_hashes=self.term_hashes[used_terms],
            term_of_spelling=term_of_spelling,
            spelling_ids=spelling_ids,
        )

    def pick(self, positions: Ints, field_starts: Ints) -> "Words":
        """Keep the words with those numbers, divided into new fields."""
        return replace(self, field_starts=field_starts, **{name: getattr(self, name)[positions] for name in _PER_WORD})

    @staticmethod
    def concat(parts: Sequence["Words"]) -> "Words":
        """Put several batches of articles end to end, with one list of spellings and one of terms."""
        if len(parts) == 1:
            return parts[0]
        spellings, new_spellings = _merged([part.spellings for part in parts])
        terms, new_terms = _merged([part.terms for part in parts])
        term_hashes = np.empty(len(terms), np.uint64)
        term_of_spelling = np.empty(len(spellings), np.int32)
        new_parts = []
        for part, spelling_ids, term_ids in zip(parts, new_spellings, new_terms, strict=True):
            term_hashes[term_ids] = part.term_hashes
            term_of_spelling[spelling_ids] = term_ids[part.term_of_spelling]
            new_parts.append(replace(part, spelling_ids=spelling_ids[part.spelling_ids]))
        per_word = {name: np.concatenate([getattr(part, name) for part in new_parts]) for name in _PER_WORD}
        field_starts = running_total(np.concatenate([np.diff(part.field_starts) for part in parts]))
        return Words(spellings, terms, term_hashes, term_of_spelling, field_starts=field_starts, **per_word)


def number_strings(strings: pl.Series) -> tuple[pl.Series, Ints]:
    """List the distinct strings in sorted order, and give each string its number in that list."""
    distinct = strings.unique().sort()
    return distinct, strings.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.int32)


def running_total(sizes: Ints | Flags) -> Ints:
    """Sum the sizes before each one, and then all of them."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Count that many numbers on from each start, end to end."""
    numbers = np.repeat(starts - running_total(lengths)[:-1], lengths)
    numbers += np.arange(len(numbers))
    return numbers


def renumbered(numbers: Ints, count: int) -> tuple[Ints, Ints]:
    """List the numbers below `count` that are used, and number them again without gaps."""
    is_used = np.zeros(count, bool)
    is_used[numbers] = True
    return np.flatnonzero(is_used), (np.cumsum(is_used, dtype=np.int32) - 1)[numbers]


def _merged(lists: Sequence[pl.Series]) -> tuple[pl.Series, list[Ints]]:
    distinct, numbers = number_strings(pl.concat(lists))
    return distinct, np.split(numbers, np.cumsum([len(strings) for strings in lists])[:-1])
