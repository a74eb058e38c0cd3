"""The words and phrases that point to each section, and the direction of each section among the word vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
import polars as pl
import scipy.sparse as sp

from khabar.analysis.documents import Documents
from khabar.embed.word_vectors import word_vectors
from khabar.errors import InputError
from khabar.section_model.iptc import CODES, LANGUAGES, OTHER, namesake, section_data
from khabar.section_model.options import SectionOptions
from khabar.section_model.tuning import TUNING
from khabar.text.languages import word_list
from khabar.text.languages.stopwords import are_stop_words
from khabar.text.weights import unit_rows
from khabar.text.words import Words, are_among
from khabar.types import Flags, Floats, Ints

_SEEDS = pl.Schema({"section": pl.Int64(), "text": pl.String(), "weight": pl.Float32()})
Seed = tuple[int, str, float]  # a row of that form


@dataclass(frozen=True)
class Seeds:
    """What is known of the sections before any article is read.

    Attributes:
        hashes: The hash of each seed's run of words, in order. A plural is a seed of its own.
        weights: An array of those seeds by sections, with how much each seed tells of each section.
        openers: For each number of words that seeds have, longest first, the hashes of those seeds' first terms.
        directions: An array of dimensions by sections, in the space of the word vectors.
    """

    hashes: Ints
    weights: Floats
    openers: dict[int, Ints]
    directions: Floats

    @classmethod
    def of(cls, options: SectionOptions, languages: list[str]) -> Self:
        """Prepare the user's seeds, which may be in any of the articles' `languages`, or else the standard ones."""
        if options.own:
            return cls._from_rows(_own_seeds(options.own, languages), len(options.keys), options.languages)
        return cls._standard()

    @classmethod
    @cache
    def _standard(cls) -> Self:
        return cls._from_rows(_standard_seeds(), len(CODES), ())

    @classmethod
    def _from_rows(cls, rows: list[Seed], section_count: int, encoded_languages: Sequence[str]) -> Self:
        listed = _hashed(pl.DataFrame(rows, _SEEDS, orient="row")).filter(pl.col("length") > 0)
        plurals = _hashed(_plurals(listed)).join(listed, on="hash", how="anti")
        forms = pl.concat([listed, plurals])
        hashes, seed_ids = np.unique(forms["hash"], return_inverse=True)
        weights = np.zeros((len(hashes), section_count), np.float32)
        np.maximum.at(weights, (seed_ids, forms["section"].to_numpy()), forms["weight"].to_numpy())
        lengths = forms["length"].unique().sort(descending=True)
        openers = {length: forms.filter(length=length)["opener"].unique().to_numpy() for length in lengths}
        return cls(hashes, _shared_out(weights), openers, _directions(listed, section_count, encoded_languages))

    def matches(self, words: Words) -> tuple[Ints, Flags]:
        """Find the seeds in some articles. A phrase hides the shorter seeds within it.

        Returns:
            For each word, the number of the seed that starts there or else -1, and whether it is part of any seed.
        """
        seed_ids = np.full(len(words.term_ids), -1, np.int32)
        is_taken = np.zeros(len(seed_ids), bool)
        for length, openers in self.openers.items():
            starts = np.flatnonzero(are_among(words.term_hashes, openers).take(words.term_ids) & ~is_taken)
            runs = words.run_hashes_at(starts, length)
            is_seed = are_among(runs, self.hashes)
            seed_ids[starts[is_seed]] = self.hashes.searchsorted(runs[is_seed])
            is_taken[starts[is_seed, None] + np.arange(length)] = True
        return seed_ids, is_taken


def are_content_terms(terms: pl.Series, languages: list[str]) -> Flags:
    """Flag the terms that are neither numbers nor stop words of these languages."""
    return terms.str.contains(r"\p{L}").to_numpy() & ~are_stop_words(terms, languages)


def _standard_seeds() -> list[Seed]:
    neutral = _listed_seeds(OTHER, section=0, weight=0)  # with no weight, it does not matter whose they are
    return neutral + [seed for section, key in enumerate(CODES) for seed in _listed_seeds(key, section, weight=1)]


def _listed_seeds(key: str, section: int, weight: float) -> list[Seed]:
    """Read a standard section's seeds in every language."""
    rows = []
    for language in LANGUAGES:
        for kind, share in (("words", 1), ("hints", TUNING.hint_weight)):
            texts = section_data(language)[key].get(kind, "").split()
            rows += [(section, text.replace("_", " "), share * weight) for text in texts]
    return rows


def _own_seeds(own: dict[str, list[str]], languages: list[str]) -> list[Seed]:
    """List each section's words and phrases, the words of its name and examples, and those of its IPTC namesake."""
    rows: list[Seed] = []
    for section, (name, texts) in enumerate(own.items()):
        lengths = Documents.of(texts).words.lengths
        if not lengths.any():
            raise InputError(f"The section {name!r} has signs but no words: give it some words or example articles.")
        is_phrase = pl.Series(lengths <= TUNING.phrase_words)
        rows += [(section, text, 1) for text in pl.Series(texts).filter(is_phrase)]
        rows += [(section, term, TUNING.hint_weight) for term in _content_terms([name], languages)]
        terms = _content_terms(pl.Series(texts).filter(~is_phrase).to_list(), languages)
        rarities = np.linalg.norm(_table_vectors(terms), axis=1).clip(max=1)  # a common word has a short vector
        rarities[rarities == 0] = 1
        rows += [(section, term, TUNING.example_weight * rarity) for term, rarity in zip(terms, rarities, strict=True)]
        if key := namesake(name):
            rows += _listed_seeds(key, section, TUNING.borrowed_weight)
    return rows


def _content_terms(texts: list[str], languages: list[str]) -> pl.Series:
    words = Documents.of(texts).words
    terms = words.terms.gather(np.unique(words.term_ids[words.depths < TUNING.read_words]))
    return terms.filter(are_content_terms(terms, [*LANGUAGES, *languages]))


def _hashed(seeds: pl.DataFrame) -> pl.DataFrame:
    """Add each seed's `length` in words, the `hash` that those words have in an article, and its `opener`'s."""
    words = Documents.of(seeds["text"].to_list()).words
    hashes = np.zeros(len(seeds), np.uint64)
    openers = np.zeros(len(seeds), np.uint64)
    for length in np.unique(words.lengths[words.lengths > 0]):
        is_that_long = words.lengths == length
        starts = words.field_starts[:-1:2][is_that_long]
        hashes[is_that_long] = words.run_hashes_at(starts, length)
        openers[is_that_long] = words.term_hashes[words.term_ids[starts]]
    return seeds.select(*_SEEDS, length=pl.Series(words.lengths), hash=pl.Series(hashes), opener=pl.Series(openers))


def _plurals(seeds: pl.DataFrame) -> pl.DataFrame:
    """Give each seed every plural ending of its script. A form that is no word matches nothing."""
    is_latin = pl.col("text").str.contains(r"\p{Latin}$")
    forms = []
    for language, is_in_script in (("en", is_latin), ("ur", ~is_latin)):
        stems = seeds.filter(is_in_script)
        forms += [stems.with_columns(pl.col("text") + ending) for ending in word_list(language, "plurals")]
    return pl.concat(forms)


def _shared_out(weights: Floats) -> Floats:
    """Divide a seed that several sections have between them, by their weights, since it tells less of each."""
    return weights**2 / weights.sum(axis=1, keepdims=True).clip(1e-9)


def _directions(seeds: pl.DataFrame, section_count: int, encoded_languages: Sequence[str]) -> Floats:
    """Regress each section's weights on the vectors of all the single words, so that it parts from the others."""
    single = seeds.filter(length=1)
    vectors = _table_vectors(single["text"])
    is_unknown = np.count_nonzero(vectors, axis=1) == 0
    if encoded_languages and is_unknown.any():  # the user's words may be in one of those languages
        vectors[is_unknown] = word_vectors(single["text"].filter(is_unknown), encoded_languages[0])
    vectors = unit_rows(vectors)
    cells = (np.arange(len(single)), single["section"].to_numpy())
    targets = sp.csr_array((single["weight"].to_numpy(), cells), (len(single), section_count))
    width = vectors.shape[1]
    penalty = TUNING.ridge * max(1, len(single) / width) * np.eye(width, dtype=np.float32)
    directions = np.linalg.solve(vectors.T @ vectors + penalty, vectors.T @ targets)
    return unit_rows(directions.T).T


def _table_vectors(words: pl.Series) -> Floats:
    """Look words up in the shipped table, which Urdu and English share."""
    return word_vectors(words, "en")
