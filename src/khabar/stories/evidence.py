"""What two reports of one event have in common: words, numbers, names, meaning and a date."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
import scipy.sparse as sp
from numpy.typing import NDArray

from khabar.cluster.kmeans import membership
from khabar.embed.centre import LanguageCentres
from khabar.embed.choice import EncoderChoice
from khabar.embed.tfidf import hashed_counts, term_keys
from khabar.parallel import map_chunks
from khabar.text.analysis import Analyser
from khabar.text.copies import copy_groups, signatures
from khabar.text.sounds import consonants
from khabar.text.weights import rarities, unit_rows, weigh
from khabar.types import Floats, Ints

LEAD_LETTERS = 2500  # the event is told first; the rest is background, which other events share
CHUNK_ROWS, PAIRS_AT_ONCE = 2500, 10_000
EVENT_DAYS = 2.5  # reports this far apart keep a third of their likeness, and four days apart next to none


@dataclass(frozen=True)
class Points:
    """Articles, or groups of them as their means: the product of two means is their members' mean likeness."""

    words: sp.csr_array
    meaning: Floats
    days: NDArray[np.float64]  # NaN where unknown

    def __len__(self) -> int:
        return len(self.days)

    def take(self, rows: Ints) -> "Points":
        return Points(self.words[rows], self.meaning[rows], self.days[rows])

    def means(self, labels: Ints) -> "Points":
        sizes = np.bincount(labels)
        average = (membership(labels, len(sizes)) * (1 / sizes[labels]).astype(np.float32)).tocsr()
        middle = pl.DataFrame({"label": labels, "day": self.days}, nan_to_null=True).group_by("label").median()
        return Points(average @ self.words, average @ self.meaning, middle.sort("label")["day"].to_numpy())

    def likeness(self, first: Ints, second: Ints, other: "Points | None" = None) -> Floats:
        """For pairs of rows, whatever their dates. The second rows are `other`'s, if given."""
        other, found = other or self, np.zeros(len(first), np.float32)
        for start in range(0, len(first), PAIRS_AT_ONCE):
            ours, theirs = first[start : start + PAIRS_AT_ONCE], second[start : start + PAIRS_AT_ONCE]
            by_meaning = np.einsum("ij,ij->i", self.meaning[ours], other.meaning[theirs])
            found[start : start + PAIRS_AT_ONCE] = (self.words[ours] * other.words[theirs]).sum(axis=1) + by_meaning
        return found


def closeness_in_time(days_apart: NDArray[np.floating]) -> Floats:
    """A factor for likeness: 1 on the same day, and where a date is unknown."""
    return np.exp(np.fmin(-np.square(days_apart / EVENT_DAYS), 0)).astype(np.float32, copy=False)


def blend(words: sp.csr_array, meaning: Floats, days: NDArray[np.float64], meaning_share: float) -> Points:
    """Likeness is that share of the cosine in meaning, where there is any, and the rest of the cosine in words."""
    share = (meaning_share * meaning.any(axis=1)).astype(np.float32)
    weighted = (sp.diags_array(np.sqrt(1 - share)) @ words).tocsr()
    return Points(weighted, meaning * np.sqrt(share)[:, None] if meaning_share else meaning[:, :0], days)


@dataclass(frozen=True)
class Evidence:
    words: sp.csr_array
    clues: sp.csr_array  # numbers and the sounds of words, which survive translation
    meaning: Floats
    days: NDArray[np.float64]
    languages: NDArray[np.str_]
    lengths: Ints
    copies: Ints  # the same number for copies of one text

    @classmethod
    def gather(cls, articles: pl.DataFrame, analyser: Analyser, encoder: EncoderChoice | None) -> "Evidence":
        chunks = list(articles.select("title", pl.col("text").str.head(LEAD_LETTERS)).iter_slices(CHUNK_ROWS))
        parts = map_chunks(partial(_read, analyser, encoder), chunks, "Reading the events", threaded=encoder is None)
        words, clues, meaning, languages, lengths, marks = (
            sp.vstack(part, format="csr") if sp.issparse(part[0]) else np.concatenate(part)
            for part in zip(*parts, strict=True)
        )
        del parts
        copies = copy_groups(marks)
        is_known = meaning.any(axis=1)
        if is_known.any():
            known = meaning[is_known], languages[is_known]
            meaning[is_known] = LanguageCentres.fit(*known).apply(*known)
        days = articles["date"].dt.epoch("s").to_numpy() / 86400
        return cls(_weighed(words, copies), _weighed(clues, copies), meaning, days, languages, lengths, copies)


def _read(analyser: Analyser, encoder: EncoderChoice | None, articles: pl.DataFrame) -> tuple:
    texts = analyser.analyse(articles)
    main, *others = texts.analyser.languages
    terms = texts.words.terms.to_frame("key").with_row_index("term")
    numbers = terms.filter(pl.col("key").str.contains(r"^\d+$"))
    sounds = terms.with_columns(consonants(terms["key"])).filter(~texts.is_stop_term, pl.col("key").str.len_chars() > 2)
    return (
        hashed_counts(texts, pl.concat([term_keys(texts, pieces=True), numbers])),
        hashed_counts(texts, pl.concat([sounds, numbers]) if others else terms.clear()),
        encoder.vectors(texts) if encoder else np.zeros((len(texts), 0), np.float32),
        np.where(np.isin(texts.languages, others), texts.languages, main),
        texts.words.lengths,
        signatures(texts.words),
    )


def _weighed(counts: sp.csr_array, copies: Ints) -> sp.csr_array:
    """A word is no commoner for being in many copies, nor in a handful of articles that happen to be all there are."""
    originals = counts[np.unique(copies)]
    used = np.unique(counts.indices)
    return unit_rows(weigh(counts[:, used], rarities(originals[:, used], at_least=50)))
