"""What each article says of its event: what happened, to whom, where, and how many."""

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
from khabar.text.words import Words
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


def gather_evidence(documents: Documents, language: str, is_short: bool) -> tuple[Evidence, Ints]:
    """Read articles that are in one language, and weigh each term by what all of them show.

    Returns:
        The evidence, and for each article the first row among its copies.
    """
    parts, repeats, marks = zip(*documents.map(partial(_count, language, is_short), "Reading the events"), strict=True)
    counts = Evidence(**{name: _stacked([vars(part)[name] for part in parts]) for name in vars(parts[0])})
    del parts
    copies = copy_groups(np.vstack(marks))
    frequencies = document_frequencies(counts.terms)
    repeated = np.bincount(np.concatenate(repeats), minlength=HASHED_COLUMNS)
    # An article that uses a name once mostly uses it again, while other words come singly (Church, 2000).
    key_columns = counts.key_terms.indices
    counts.key_terms.data[:] = (repeated[key_columns] + 0.2) / (frequencies[key_columns] + 1)
    counts.key_terms.data[frequencies[key_columns] < 3] = 0
    is_used = frequencies > 0
    evidence = replace(
        counts,
        terms=weighted(with_columns(counts.terms, is_used), np.unique(copies)),
        numbers=weighted(with_columns(counts.numbers), np.unique(copies)),
        key_terms=with_columns(counts.key_terms, is_used),
        counted=with_columns(counts.counted),
        ordinals=with_columns(counts.ordinals),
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


def with_columns(matrix: sp.csr_array, is_kept: Flags | None = None) -> sp.csr_array:
    """Close up the empty columns, or those of them that are not to be kept."""
    is_kept = document_frequencies(matrix) > 0 if is_kept is None else is_kept
    columns = (np.cumsum(is_kept, dtype=np.int32) - 1)[matrix.indices]
    return sp.csr_array((matrix.data, columns, matrix.indptr), (matrix.shape[0], max(1, is_kept.sum())))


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


def hashed_columns(words: Words, keys: pl.DataFrame) -> sp.csr_array:
    """Make the matrix that takes counts of terms to counts of their hashed keys."""
    columns = (keys["key"].hash() % HASHED_COLUMNS).to_numpy().astype(np.int32)
    ones = np.ones(len(keys), np.float32)
    return sp.csr_array((ones, (keys["term"].to_numpy().astype(np.int32), columns)), (len(words.terms), HASHED_COLUMNS))


def stem_keys(documents: Documents, language: str, is_short: bool) -> pl.DataFrame:
    """List the keys that each content `term` counts toward: its stem, and character n-grams where words are few."""
    whole = term_keys(documents, char_ngrams=False)
    stem = None if language == "ur" else stemmer(language)  # cutting does as well for Urdu, and knows every word
    stems = pl.Series("key", map(stem, whole["key"]), pl.String) if stem else whole["key"]
    keys = whole.with_columns(stems.str.head(TUNING.stem_letters if stem else TUNING.unstemmed_letters))
    if is_short or keys["key"].str.contains(UNSPACED).sum() > len(keys) / 2:
        return pl.concat([keys, term_keys(documents, char_ngrams=True)])
    return keys


def _stacked(parts: list[Any]) -> Any:
    return sp.vstack(parts, format="csr") if sp.issparse(parts[0]) else np.concatenate(parts)


def _count(language: str, is_short: bool, documents: Documents) -> tuple[Evidence, Ints, Ints]:
    """Count one chunk's evidence, list the column of each term that an article repeats, and give their MinHash."""
    words = event_words(documents)
    depths = words.depths
    is_title = words.fields % 2 == 0
    is_lead = is_title | (depths < TUNING.lead_words)
    has_title = np.diff(words.field_starts)[::2] > 0
    is_heading = np.where(has_title[words.rows], is_title, depths < TUNING.untitled_words)

    numbers = number_keys(words)
    to_keys = hashed_columns(words, pl.concat([stem_keys(documents, language, is_short), numbers]))
    emphasised = words.counts(emphasis(words))
    to_numbers = hashed_columns(words, numbers)
    counts = words.counts()
    figure_shares = (counts @ to_numbers).sum(axis=1) / words.lengths.clip(TUNING.opening_words)
    repeated = (counts @ to_keys) > 1
    in_lead = _presence(words, words.term_ids, is_lead, len(words.terms)) @ to_keys

    # Most cities have one name in all languages of the Latin script, so the English list serves those that have none.
    gazetteer = language if word_list(language, "locations") else "en"
    places = listed_terms(words, gazetteer, "locations")[words.term_ids]
    place_count = len(word_list(gazetteer, "locations")) + 1
    ordinals = listed_terms(words, language, "ordinals")[words.term_ids]
    is_noun = ~documents.is_stop_term & (listed_terms(words, language, "uncounted") < 0)
    is_counting = is_lead & (ordinals >= 0) & np.roll(is_noun[words.term_ids] & ~words.after_break, -1)
    nouns = np.roll((words.term_hashes % (HASHED_COLUMNS // MOST_ORDINALS)).astype(np.int32)[words.term_ids], -1)
    # Prices that rose and prices that fell conflict as the first match and the second do, so they count as one noun.
    directions = listed_terms(words, language, "directions")[words.term_ids]
    is_direction = is_heading & (directions >= 0)
    nouns[is_direction] = DIRECTION_NOUN
    ordinals = np.where(is_direction, directions, ordinals)
    is_counting |= is_direction
    evidence = Evidence(
        terms=emphasised @ to_keys,
        numbers=emphasised @ to_numbers,
        figure_shares=figure_shares.astype(np.float32),
        key_terms=in_lead * repeated,
        title_places=_presence(words, places, is_heading & (places >= 0), place_count),
        places=_presence(words, places, (depths < TUNING.opening_words) & (places >= 0), place_count),
        counted=_presence(words, nouns, is_counting, HASHED_COLUMNS),
        ordinals=_presence(words, nouns * MOST_ORDINALS + ordinals, is_counting, HASHED_COLUMNS),
    )
    return evidence, repeated.indices, signatures(words)


def _presence(words: Words, columns: Ints, is_wanted: Flags, width: int) -> sp.csr_array:
    """Put a 1 in each article's row at the column of each wanted word."""
    positions = np.flatnonzero(is_wanted)
    cells = words.fields[positions] >> 1, columns[positions]
    return sp.csr_array((np.ones(len(positions), bool), cells), (len(words), width)).astype(np.float32)
