"""Whole words in every script, as integer arrays that the rest of a run shares."""

from dataclasses import dataclass, replace
from functools import cached_property
from zlib import crc32

import numpy as np
import polars as pl
import scipy.sparse as sp

from khabar.text.invisible import with_real_spaces
from khabar.text.normalise import INVISIBLE, fold
from khabar.types import Flags, Floats, Ints

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\p{Cf}--\u200b]*"
WORD = rf"{_LETTERS}(?:['’]{_LETTERS})*"
TAG = r"</?[A-Za-z][A-Za-z0-9]*(?:\s[^<>]*=[^<>]*)?\s?/?>"
ENTITY = r"&#?[A-Za-z0-9]{2,6};"
LINK = r"(?:https?://|www\.)[!-~]+|[A-Za-z0-9._+-]+@[A-Za-z0-9-]+\.[A-Za-z0-9.-]+"
_PUNCTUATION = r"[\p{P}\p{S}\n\r--\u1361]+"  # Ethiopic's word space is punctuation in name only
_CLITICS = r"^(?:[cdjlmnst]|qu|dell|nell|all)'(\w{3})|'s$"
_SPELT_WITH_JOINERS = r"[\p{L}\p{M}--\p{Latin}][\u200c\u200d]\p{L}"
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Words:
    """The words of many articles, end to end. Article `i` has its title in field `2i` and its body in `2i + 1`."""

    spellings: pl.Series  # each distinct way that a word is written
    terms: pl.Series  # each distinct folded word, sorted
    term_of_spelling: Ints
    spelling_ids: Ints  # one for each word of each article
    after_break: Flags  # whether punctuation, a gap or the start of a field comes before that word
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
        return np.diff(self.field_starts[::2])

    @cached_property
    def _term_hashes(self) -> Ints:
        checks = [crc32(term) << 32 | crc32(term[::-1]) for term in self.terms.cast(pl.Binary).to_list()]
        return np.array(checks, np.uint64)

    def counts(self, weights: Floats | None = None) -> sp.csr_array:
        """Articles by terms. Each word counts as one, or as its weight."""
        weights = np.ones(len(self.term_ids), np.float32) if weights is None else weights
        by_term = sp.csc_array((weights, (self.rows, self.term_ids)), (len(self), len(self.terms)))
        return by_term.tocsr()  # two counting sorts beat sorting each row

    def run_hashes(self, length: int) -> Ints:
        """For each word, a hash of the `length` words from it on, or 0 where its field ends sooner.

        Hashes depend on the words alone, so they can be compared between batches and between runs.
        """
        single = self._term_hashes[self.term_ids]
        hashes = np.zeros_like(single)
        for step in range(min(length, len(single))):
            hashes[: len(single) - step] += single[step:]
            hashes *= _MIX
            hashes ^= hashes >> np.uint64(29)
        hashes[np.arange(len(single)) + length > self.field_starts[self.fields + 1]] = 0
        return hashes

    def openings(self, count: int) -> pl.Series:
        """The first words of each article, with spaces between them."""
        kept = np.arange(len(self.fields)) - self.field_starts[self.fields & ~1] < count
        found = pl.DataFrame({"row": self.rows[kept], "term": self.spellings.gather(self.spelling_ids[kept])})
        joined = found.group_by("row").agg(pl.col("term").str.join(" "))
        return pl.repeat("", len(self), eager=True).scatter(joined["row"], joined["term"])

    def without(self, dropped: Flags) -> "Words":
        after_gap = self.after_break | np.roll(dropped, 1)
        return replace(
            self,
            spelling_ids=self.spelling_ids[~dropped],
            after_break=after_gap[~dropped],
            field_starts=_running_total(~dropped)[self.field_starts],
        )

    def take(self, rows: Ints) -> "Words":
        lengths = self.lengths[rows]
        places = np.repeat(self.field_starts[2 * rows] - _running_total(lengths)[:-1], lengths) + np.arange(
            lengths.sum()
        )
        return replace(
            self,
            spelling_ids=self.spelling_ids[places],
            after_break=self.after_break[places],
            field_starts=_running_total(np.diff(self.field_starts).reshape(-1, 2)[rows].ravel()),
        )


def split_words(titles: pl.Series, bodies: pl.Series) -> Words:
    spaced = with_real_spaces(pl.DataFrame({"title": titles, "body": bodies}))
    fields = pl.concat(spaced.get_columns()).gather(np.arange(2 * len(titles)).reshape(2, -1).T.ravel())
    # A corpus has few distinct space-separated pieces, so the costly patterns run on those alone.
    pieces = fields.str.replace_all(TAG, " ").str.split(" ")
    distinct_pieces, piece_ids = _encode_unsorted(_flat(pieces))
    marks = space_out(_visible(distinct_pieces).str.replace_all(f"{ENTITY}|{LINK}", "/")).str.extract_all(
        f"{WORD}|{_PUNCTUATION}"
    )
    spellings, mark_ids = _encode(_flat(marks))
    mark_starts = _running_total(marks.list.len().to_numpy())
    sizes = np.diff(mark_starts)[piece_ids]
    starts = _running_total(sizes)
    spelling_ids = mark_ids[np.repeat(mark_starts[piece_ids] - starts[:-1], sizes) + np.arange(starts[-1])]
    field_starts = starts[_running_total(pieces.list.len().to_numpy())]

    terms, term_of_spelling = _encode(fold(spellings).str.replace_all(_CLITICS, "${1}"))
    opens_field = np.zeros(len(spelling_ids) + 1, bool)
    opens_field[field_starts] = True
    marked = Words(spellings, terms, term_of_spelling, spelling_ids, opens_field[:-1], field_starts)
    return marked.without(~terms.str.contains(r"[\p{L}\p{N}]").to_numpy()[marked.term_ids])


def _visible(pieces: pl.Series) -> pl.Series:
    """Drop the invisible characters, but for the joiners that shape a word when it is shown as a keyword."""
    rows = pieces.str.contains(INVISIBLE).arg_true()
    marked = pieces.gather(rows)
    is_shaped = marked.str.contains(_SPELT_WITH_JOINERS) & ~marked.str.contains(UNSPACED)
    shaped = marked.str.replace_all(rf"[{INVISIBLE}--\u200c\u200d]", "")
    return pieces.clone().scatter(rows, shaped.zip_with(is_shaped, marked.str.replace_all(INVISIBLE, "")))


def space_out(pieces: pl.Series) -> pl.Series:
    """Put spaces between the words of scripts that are written without them."""
    unspaced = pieces.str.contains(UNSPACED).arg_true()
    if unspaced.is_empty():
        return pieces
    from icu4py.breakers import WordBreaker

    return pieces.scatter(unspaced, [" ".join(WordBreaker(piece, "und")) for piece in pieces.gather(unspaced)])


def _flat(lists: pl.Series) -> pl.Series:
    return lists.explode(empty_as_null=False)


def _encode(strings: pl.Series) -> tuple[pl.Series, Ints]:
    distinct = strings.unique().sort()
    return distinct, strings.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.int32)


def _encode_unsorted(strings: pl.Series) -> tuple[pl.Series, Ints]:
    """In half the time, since each string is looked up once."""
    firsts = strings.to_frame("text").with_row_index().select(pl.first("index").over("text")).to_series().to_numpy()
    places = np.flatnonzero(firsts == np.arange(len(firsts), dtype=firsts.dtype))
    numbers = np.empty(len(firsts), np.int32)
    numbers[places] = np.arange(len(places))
    return strings.gather(places), numbers[firsts]


def _running_total(sizes: Ints | Flags) -> Ints:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])
