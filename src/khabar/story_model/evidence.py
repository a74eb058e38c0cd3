"""What two reports of one event have in common: words, numbers, names, meaning and a date."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
import scipy.sparse as sp
from numpy.typing import NDArray

from khabar.analysis.documents import Documents
from khabar.cluster.kmeans import membership
from khabar.embed.base import FittedEmbedder
from khabar.embed.centre import LanguageCentres
from khabar.embed.tfidf import hashed_counts, term_keys
from khabar.parallel import thread_map
from khabar.text.copies import copy_groups, signatures
from khabar.text.languages.sounds import consonants
from khabar.text.weights import document_frequencies, idf_weights, unit_rows, weigh
from khabar.types import Floats, Ints

LEAD_WORDS = 450  # the event is told first; the rest is background, which other events share
PAIRS_AT_ONCE = 2000
LONG_ROW, TELLING = 150, 1.4  # in columns; and as a multiple of the row's usual weight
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

    def means(self, labels: Ints, sizes: Ints | None = None) -> "Points":
        """`sizes` says how many articles each point stands for, if it is a mean already."""
        sizes = np.ones(len(labels), int) if sizes is None else sizes
        shares = (sizes / np.bincount(labels, sizes)[labels]).astype(np.float32)
        average = (membership(labels, labels.max() + 1) * shares).tocsr()
        dated = pl.DataFrame({"label": labels, "day": self.days}, nan_to_null=True)[
            np.repeat(np.arange(len(sizes)), sizes)
        ]
        days = dated.group_by("label").median().sort("label")["day"].to_numpy()
        # Most groups have one member, which is far quicker to copy than to multiply and sort.
        is_merged, firsts = np.diff(average.indptr) > 1, average.indices[average.indptr[:-1]]
        merged = average[is_merged] @ self.words
        merged.sort_indices()  # sorted rows multiply several times faster
        rows = np.where(is_merged, len(self) + np.cumsum(is_merged) - 1, firsts)
        return Points(sp.vstack([self.words, merged], format="csr")[rows], average @ self.meaning, days)

    def most_telling(self) -> "Points":
        """Only the heaviest words of each long text: a tenth of them, which finds the same neighbours far sooner."""
        words, lengths = self.words.copy(), np.diff(self.words.indptr)
        least = TELLING * np.sqrt(words.power(2).sum(axis=1) / lengths.clip(1)) * (lengths > LONG_ROW)
        words.data[words.data < np.repeat(least.astype(np.float32), lengths)] = 0
        words.eliminate_zeros()
        return Points(words, self.meaning, self.days)

    def self_likeness(self) -> Floats:
        return self.words.power(2).sum(axis=1) + np.einsum("ij,ij->i", self.meaning, self.meaning)

    def likeness(self, first: Ints, second: Ints, other: "Points | None" = None) -> Floats:
        """For pairs of rows, whatever their dates. The second rows are `other`'s, if given."""
        partner = self if other is None else other

        def compare(start: int) -> Floats:
            ours, theirs = first[start : start + PAIRS_AT_ONCE], second[start : start + PAIRS_AT_ONCE]
            by_meaning = np.einsum("ij,ij->i", self.meaning[ours], partner.meaning[theirs])
            return (self.words[ours] * partner.words[theirs]).sum(axis=1) + by_meaning

        return np.concatenate([np.zeros(0, np.float32), *thread_map(compare, range(0, len(first), PAIRS_AT_ONCE))])


def closeness_in_time(days_apart: NDArray[np.floating]) -> Floats:
    """A factor for likeness: 1 on the same day, and where a date is unknown."""
    fading = np.square(days_apart, dtype=np.float32)
    fading *= -(EVENT_DAYS**-2)
    # Past this floor the factor is as good as zero, and far slower to multiply by.
    return np.exp(np.fmin(np.maximum(fading, -40, out=fading), 0, out=fading), out=fading)


def blend(words: sp.csr_array, meaning: Floats, days: NDArray[np.float64], meaning_share: float) -> Points:
    """Likeness is that share of the cosine in meaning, where there is any, and the rest of the cosine in words."""
    if not meaning_share:
        return Points(words, meaning[:, :0], days)
    share = (meaning_share * meaning.any(axis=1)).astype(np.float32)
    weighted = (sp.diags_array(np.sqrt(1 - share)) @ words).tocsr()
    return Points(weighted, meaning * np.sqrt(share)[:, None], days)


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
    def gather(cls, documents: Documents, encoder: FittedEmbedder | None) -> "Evidence":
        parts = documents.map(partial(_read, encoder), "Reading the events", threaded=encoder is None)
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
        days = documents.articles["date"].dt.epoch("s").to_numpy() / 86400
        return cls(_weighed(words, copies), _weighed(clues, copies), meaning, days, languages, lengths, copies)


def _read(encoder: FittedEmbedder | None, texts: Documents) -> tuple:
    is_background = texts.words.depths >= LEAD_WORDS
    lead = texts.words.without(is_background)
    main, *others = texts.analyser.languages
    terms = texts.words.terms.to_frame("key").with_row_index("term")
    numbers = terms.filter(pl.col("key").str.contains(r"^\d+$"))
    sounds = terms.with_columns(consonants(terms["key"])).filter(~texts.is_stop_term, pl.col("key").str.len_chars() > 2)
    # A stray language's stop words are rare in the corpus, so they would make all its articles look alike.
    is_stray_grammar = texts.is_own_stop_word & texts.is_foreign[texts.words.rows]
    content = texts.words.without(is_background | is_stray_grammar) if is_stray_grammar.any() else lead
    return (
        hashed_counts(content, pl.concat([term_keys(texts, char_ngrams=True), numbers])),
        hashed_counts(lead, pl.concat([sounds, numbers]) if others else terms.clear()),
        encoder.transform(texts).values if encoder else np.zeros((len(texts), 0), np.float32),
        np.where(np.isin(texts.languages, others), texts.languages, main),
        texts.words.lengths,
        signatures(lead),
    )


def _weighed(counts: sp.csr_array, copies: Ints) -> sp.csr_array:
    """A word is no commoner for being in many copies, nor in a handful of articles that happen to be all there are."""
    is_used = document_frequencies(counts) > 0
    columns = (np.cumsum(is_used, dtype=np.int32) - 1)[counts.indices]
    counts = sp.csr_array((counts.data, columns, counts.indptr), (counts.shape[0], is_used.sum()))
    return unit_rows(weigh(counts, idf_weights(counts[np.unique(copies)], at_least=50)))
