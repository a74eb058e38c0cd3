"""What each article says of its event: what happened, to whom, where, and how many."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from khabar.analysis.documents import Documents
from khabar.embed.tfidf import term_keys
from khabar.story_model.tuning import TUNING
from khabar.text.copies import copy_groups, signatures
from khabar.text.languages import word_list
from khabar.text.languages.entries import listed_terms
from khabar.text.languages.stems import stemmer
from khabar.text.tokeniser import UNSPACED
from khabar.text.weights import document_frequencies, idf_weights, unit_rows
from khabar.text.words import Words, renumbered
from khabar.types import Flags, Floats, Ints

HASHED_COLUMNS = 2**21  # columns are the same in every chunk, so that no vocabulary need be gathered first
MOST_ORDINALS = 8
DIRECTION_NOUN = 0


@dataclass(frozen=True)
class Evidence:
    """Matrices with a row for each article.

    Attributes:
        terms: The TF-IDF weights of its stems and numbers, with the title and lead counting most. Rows are unit length.
        numbers: The same for its numbers alone.
        figure_shares: The share of its words that are numbers.
        key_terms: The terms of its lead that it comes back to, weighted by how much they behave like names.
        title_places: The places that its title names.
        places: The places that its title and opening name.
        counted: The nouns that an ordinal counts in its lead: "match" for "the second match". A rise or a fall in its
            title counts as one more noun.
        ordinals: The same nouns, each with its ordinal or direction.
    """

    terms: sp.csr_array
    numbers: sp.csr_array
    figure_shares: Floats
    key_terms: sp.csr_array
    title_places: sp.csr_array
    places: sp.csr_array
    counted: sp.csr_array
    ordinals: sp.csr_array


@dataclass(frozen=True)
class Keys:
    """What the terms of one chunk count toward.

    Attributes:
        of_terms: The matrix that takes counts of terms to counts of keys. It is narrow, so products with it are quick.
        columns: For each key, the hashed column that it has in every chunk.
    """

    of_terms: sp.csr_array
    columns: Ints

    @classmethod
    def of(cls, words: Words, keys: pl.DataFrame) -> "Keys":
        """Number the keys in a frame of `term` and `key`."""
        hashes = (keys["key"].hash() % HASHED_COLUMNS).to_numpy().astype(np.int32)
        columns, numbers = np.unique(hashes, return_inverse=True)
        cells = keys["term"].to_numpy().astype(np.int32), numbers.astype(np.int32)
        return cls(sp.csr_array((np.ones(len(keys), np.float32), cells), (len(words.terms), len(columns))), columns)

    def hashed(self, counts: sp.csr_array) -> sp.csr_array:
        """Move counts of these keys to their hashed columns."""
        cells = counts.data, self.columns.take(counts.indices), counts.indptr
        return sp.csr_array(cells, (counts.shape[0], HASHED_COLUMNS))


def gather_evidence(documents: Documents, rows: pl.Series, language: str, is_short: bool) -> tuple[Evidence, Ints]:
    """Read those rows, which are in one language, and weigh each term by what all of them show.

    Returns:
        The evidence, and for each article the first among its copies.
    """
    count = partial(_count, language, is_short)
    parts, repeats, marks = zip(*documents.map(count, "Reading the events", rows), strict=True)
    counts = Evidence(**{name: _stacked([vars(part)[name] for part in parts]) for name in vars(parts[0])})
    del parts
    copies = copy_groups(np.vstack(marks))
    terms = closed_up(counts.terms)
    key_terms = closed_up(counts.key_terms, like=counts.terms)
    frequencies = document_frequencies(terms)
    repeated = document_frequencies(closed_up(_stacked(repeats), like=counts.terms))
    # An article that uses a name once mostly uses it again, while other words come singly (Church, 2000).
    burstiness = np.where(frequencies < 3, 0, (repeated + 0.2) / (frequencies + 1))
    key_terms.data[:] = burstiness[key_terms.indices]
    evidence = replace(
        counts,
        terms=weighted(terms, np.unique(copies)),
        numbers=weighted(closed_up(counts.numbers), np.unique(copies)),
        key_terms=key_terms,
        counted=closed_up(counts.counted),
        ordinals=closed_up(counts.ordinals),
    )
    return evidence, copies


def weighted(counts: sp.csr_array, originals: Ints) -> sp.csr_array:
    """Turn counts into TF-IDF weights, in rows of unit length. A word is no commoner for being in many copies."""
    counted = counts[originals]
    weights = idf_weights(counted, TUNING.assumed_articles)
    # Among few articles, most telling words are unshared, and the shared ones are mostly common words.
    smallness = TUNING.small_articles / (TUNING.small_articles + len(originals))
    weights[document_frequencies(counted) <= 1] *= TUNING.unshared_weight + TUNING.small_unshared_weight * smallness
    values = counts.data**TUNING.count_power * weights[counts.indices]
    return unit_rows(sp.csr_array((values, counts.indices, counts.indptr), counts.shape))


def closed_up(matrix: sp.csr_array, like: sp.csr_array | None = None) -> sp.csr_array:
    """Drop the empty columns, or only those that are empty in a matrix that is `like` it and has all its others."""
    kept, columns = renumbered(matrix.indices, matrix.shape[1], None if like is None else like.indices)
    return sp.csr_array((matrix.data, columns, matrix.indptr), (matrix.shape[0], max(1, len(kept))))


def event_words(documents: Documents) -> Words:
    """Keep the words that tell the event: those near the top, less the stop words of a stray language."""
    leads = documents.leads(TUNING.event_words)
    if not leads.is_foreign.any():
        return leads.words
    # Such stop words are rare in the corpus, so they would make all the strays look alike.
    return leads.words.without(leads.is_own_stop_word & leads.is_foreign[leads.words.rows])


def emphasis(words: Words) -> Floats:
    """Weigh each word by its place: most in the title, and less and less down the body."""
    fading = np.exp(words.depths.astype(np.float32) / np.float32(-TUNING.lead_fading_words))
    weights = TUNING.body_emphasis + TUNING.lead_emphasis * fading
    weights[words.fields % 2 == 0] = TUNING.title_emphasis
    return weights


def number_keys(words: Words) -> pl.DataFrame:
    """List each `term` that is a number, as its own `key`."""
    return words.terms.to_frame("key").with_row_index("term").filter(pl.col("key").str.contains(r"^\d+$"))


def stem_keys(documents: Documents, language: str, is_short: bool) -> pl.DataFrame:
    """List the keys that each content `term` counts toward: its stem, and character n-grams where words are few."""
    whole = term_keys(documents, char_ngrams=False)
    stem = None if language == "ur" else stemmer(language)  # cutting does as well for Urdu, and knows every word
    stems = pl.Series("key", [stem(word) for word in whole["key"].to_list()], pl.String) if stem else whole["key"]
    keys = whole.with_columns(stems.str.head(TUNING.stem_letters if stem else TUNING.unstemmed_letters))
    if is_short or keys["key"].str.contains(UNSPACED).sum() > len(keys) / 2:
        return pl.concat([keys, term_keys(documents, char_ngrams=True)])
    return keys


def _stacked(parts: Sequence[Any]) -> Any:
    return sp.vstack(parts, format="csr") if sp.issparse(parts[0]) else np.concatenate(parts)


def _count(language: str, is_short: bool, documents: Documents) -> tuple[Evidence, sp.csr_array, Ints]:
    """Count one chunk's evidence, flag the terms that each article repeats, and give their MinHash."""
    words = event_words(documents)
    number_terms = number_keys(words)
    numbers = Keys.of(words, number_terms)
    keys = Keys.of(words, pl.concat([stem_keys(documents, language, is_short), number_terms]))
    emphasised = words.uses(emphasis(words))
    repeated = words.uses() @ keys.of_terms
    repeated.data[repeated.data < 2] = 0
    repeated.eliminate_zeros()
    figure_shares = words.uses() @ numbers.of_terms.sum(axis=1) / words.lengths.clip(TUNING.opening_words)

    # All the rest is read from the opening.
    opening = words.leads(TUNING.opening_words)
    depths = opening.depths
    is_title = opening.fields % 2 == 0
    is_lead = is_title | (depths < TUNING.lead_words)
    has_title = np.diff(opening.field_starts)[::2] > 0
    is_heading = np.where(has_title[opening.rows], is_title, depths < TUNING.untitled_words)
    in_lead = words.leads(TUNING.lead_words).uses() @ keys.of_terms

    # Most cities have one name in all languages of the Latin script, so the English list serves those that have none.
    gazetteer = language if word_list(language, "locations") else "en"
    places = listed_terms(opening, gazetteer, "locations")[opening.term_ids]
    place_count = len(word_list(gazetteer, "locations")) + 1
    ordinals = listed_terms(opening, language, "ordinals")[opening.term_ids]
    is_noun = ~documents.is_stop_term & (listed_terms(opening, language, "uncounted") < 0)
    is_counting = is_lead & (ordinals >= 0) & np.roll(is_noun[opening.term_ids] & ~opening.after_break, -1)
    nouns = np.roll((opening.term_hashes % (HASHED_COLUMNS // MOST_ORDINALS)).astype(np.int32)[opening.term_ids], -1)
    # Prices that rose and prices that fell conflict as the first match and the second do, so they count as one noun.
    directions = listed_terms(opening, language, "directions")[opening.term_ids]
    is_direction = is_heading & (directions >= 0)
    nouns[is_direction] = DIRECTION_NOUN
    ordinals = np.where(is_direction, directions, ordinals)
    is_counting |= is_direction
    evidence = Evidence(
        terms=keys.hashed(emphasised @ keys.of_terms),
        numbers=numbers.hashed(emphasised @ numbers.of_terms),
        figure_shares=figure_shares.astype(np.float32),
        key_terms=keys.hashed(in_lead * repeated),
        title_places=_presence(opening, places, is_heading & (places >= 0), place_count),
        places=_presence(opening, places, (depths < TUNING.opening_words) & (places >= 0), place_count),
        counted=_presence(opening, nouns, is_counting, HASHED_COLUMNS),
        ordinals=_presence(opening, nouns * MOST_ORDINALS + ordinals, is_counting, HASHED_COLUMNS),
    )
    return evidence, keys.hashed(repeated), signatures(words)


def _presence(words: Words, columns: Ints, is_wanted: Flags, width: int) -> sp.csr_array:
    """Put a 1 in each article's row at the column of each wanted word."""
    positions = np.flatnonzero(is_wanted)
    cells = words.fields[positions] >> 1, columns[positions]
    return sp.csr_array((np.ones(len(positions), bool), cells), (len(words), width)).astype(np.float32)
