"""The words of many articles, as integer arrays that the rest of a run shares."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
import scipy.sparse as sp

from khabar.types import Flags, Floats, Ints

_MIX = np.uint64(0x9E3779B97F4A7C15)
_HASHED_AT_ONCE = 50_000  # so few hashes stay in the processor's cache from one step to the next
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
        return self.term_of_spelling.take(self.spelling_ids)

    @cached_property
    def fields(self) -> Ints:
        return np.repeat(np.arange(2 * len(self), dtype=np.int32), np.diff(self.field_starts))

    @property
    def rows(self) -> Ints:
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    @property
    def lengths(self) -> Ints:
        """How many words each article has."""
        return np.diff(self.field_starts[::2])

    @property
    def depths(self) -> Ints:
        """For each word, how many words of its field come before it."""
        firsts = np.repeat(self.field_starts[:-1].astype(np.int32), np.diff(self.field_starts))
        return np.arange(len(firsts), dtype=np.int32) - firsts

    def depths_at(self, positions: Ints) -> Ints:
        """Give `depths` for those words alone."""
        return positions - self.field_starts.take(self.fields.take(positions))

    def uses(self, weights: Floats | None = None) -> sp.csr_array:
        """Do what `counts` does, but leave each use of a term as an entry of its own. A product sums them anyway."""
        weights = np.ones(len(self.term_ids), np.float32) if weights is None else weights
        row_starts = self.field_starts[::2].astype(np.int32)
        return sp.csr_array((weights, self.term_ids, row_starts), (len(self), len(self.terms)))

    def counts(self, weights: Floats | None = None) -> sp.csr_array:
        """Count each term in each article. A word counts as one, or as its weight."""
        return self.counts_by_term(weights).tocsr()

    def counts_by_term(self, weights: Floats | None = None) -> sp.csc_array:
        """Give `counts` as they are first made, column by column. Two counting sorts beat sorting each row."""
        by_term = self.uses(weights).tocsc()
        by_term.sum_duplicates()
        return by_term

    def sums(self, values: Flags | Ints | Floats) -> np.ndarray:
        """Sum a value for each word over each article."""
        has_words = self.lengths > 0
        sums = np.zeros(len(self))
        sums[has_words] = np.add.reduceat(values, self.field_starts[:-1:2][has_words], dtype=float)
        return sums

    def run_hashes(self, length: int) -> Ints:
        """Hash the `length` words from each word on, or give 0 where its field ends sooner.

        Hashes depend on the words alone, so they can be compared between batches and between runs.
        """
        hashes = np.zeros(len(self.term_ids), np.uint64)
        for start in range(0, len(hashes), _HASHED_AT_ONCE):
            single = self.term_hashes.take(self.term_ids[start : start + _HASHED_AT_ONCE + length])
            _mix_into(hashes[start : start + _HASHED_AT_ONCE], (single[step:] for step in range(length)))
        last_words = self.field_starts[1:, None] - np.arange(1, length)
        hashes[last_words[last_words >= self.field_starts[:-1, None]]] = 0
        return hashes

    def run_hashes_at(self, starts: Ints, length: int) -> Ints:
        """Give `run_hashes` for those words alone."""
        hashes = np.zeros(len(starts), np.uint64)
        term_ids = (self.term_ids.take(starts + step, mode="clip") for step in range(length))
        _mix_into(hashes, map(self.term_hashes.take, term_ids))
        hashes[starts + length > self.field_starts[1:].take(self.fields.take(starts))] = 0
        return hashes

    def openings(self, count: int) -> pl.Series:
        """Join the first words of each article with spaces."""
        lengths = self.lengths.clip(max=count)
        spellings = self.spellings.gather(self.spelling_ids[ranges(self.field_starts[:-1:2], lengths)])
        by_row = pl.DataFrame({"row": np.repeat(np.arange(len(self)), lengths), "spelling": spellings})
        joined = by_row.set_sorted("row").group_by("row").agg(pl.col("spelling").str.join(" "))
        return pl.repeat("", len(self), eager=True).scatter(joined["row"], joined["spelling"])

    def without(self, dropped: Flags) -> "Words":
        """Leave out the flagged words, and mark a break where they stood."""
        kept = np.flatnonzero(~dropped)
        with_gaps = replace(self, after_break=self.after_break | np.roll(dropped, 1))
        return with_gaps.pick(kept, np.searchsorted(kept, self.field_starts))

    def positions(self, rows: Ints) -> Ints | slice:
        """List the numbers of the words of those articles. A run of articles gets a slice, which copies nothing."""
        starts = self.field_starts[:-1:2][rows]
        ends = self.field_starts[2::2][rows]
        if len(rows) and np.array_equal(starts[1:], ends[:-1]):
            return slice(starts[0], ends[-1])
        return ranges(starts, ends - starts)

    def leads(self, count: int) -> "Words":
        """Keep the words of each title, and only the first `count` of each body."""
        lengths = np.diff(self.field_starts)
        lengths[1::2] = lengths[1::2].clip(max=count)
        return self.pick(ranges(self.field_starts[:-1], lengths), running_total(lengths))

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

    def pick(self, positions: Ints | slice, field_starts: Ints) -> "Words":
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
            new_parts.append(replace(part, spelling_ids=spelling_ids.take(part.spelling_ids)))
        per_word = {name: np.concatenate([getattr(part, name) for part in new_parts]) for name in _PER_WORD}
        field_starts = running_total(np.concatenate([np.diff(part.field_starts) for part in parts]))
        return Words(spellings, terms, term_hashes, term_of_spelling, field_starts=field_starts, **per_word)


def are_among(hashes: Ints, listed: Ints | pl.Series) -> Flags:
    """Flag the hashes that are listed. NumPy would sort them all to tell."""
    return pl.Series(hashes).is_in(pl.Series(listed).implode()).to_numpy()


def repeated(hashes: Ints, times: int) -> Ints:
    """List, in order, the hashes that come at least so many times, which is two or more."""
    ordered = np.sort(hashes)
    found = ordered[times - 1 :][ordered[times - 1 :] == ordered[: 1 - times]]
    return pl.Series(found).set_sorted().unique(maintain_order=True).to_numpy()


def number_strings(strings: pl.Series) -> tuple[pl.Series, Ints]:
    """List the distinct strings in sorted order, and give each string its number in that list."""
    numbers = strings.rank("dense").to_numpy().astype(np.int32) - 1
    examples = np.zeros(numbers.max(initial=-1) + 1, np.uint32)
    examples[numbers] = np.arange(len(numbers))
    return strings.gather(examples), numbers


def running_total(sizes: Ints | Flags) -> Ints:
    """Sum the sizes before each one, and then all of them."""
    totals = np.zeros(len(sizes) + 1, np.int64)
    totals[1:] = sizes
    return totals.cumsum(out=totals)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Count that many numbers on from each start, end to end."""
    numbers = np.repeat(starts - running_total(lengths)[:-1], lengths)
    numbers += np.arange(len(numbers))
    return numbers


def renumbered(numbers: Ints, count: int, kept: Ints | None = None) -> tuple[Ints, Ints]:
    """List the numbers below `count` that are used or are to be `kept`, and number the used ones without gaps."""
    is_used = np.zeros(count, bool)
    is_used[numbers if kept is None else kept] = True
    return np.flatnonzero(is_used), (np.cumsum(is_used, dtype=np.int32) - 1).take(numbers)


def _mix_into(hashes: Ints, steps: Iterable[Ints]) -> None:
    """Mix the hashes of each run's first word into `hashes`, then those of its second, and so on, while any follow."""
    for following in steps:
        hashes[: len(following)] += following[: len(hashes)]
        hashes *= _MIX
        hashes ^= hashes >> np.uint64(29)


def _merged(lists: Sequence[pl.Series]) -> tuple[pl.Series, list[Ints]]:
    distinct, numbers = number_strings(pl.concat(lists))
    return distinct, np.split(numbers, np.cumsum([len(strings) for strings in lists])[:-1])
