"""A section for each article, from the words that it has, and for each group of articles, from theirs."""

from functools import partial

import numpy as np
import polars as pl
import scipy.sparse as sp

from khabar import progress
from khabar.analysis.documents import Documents
from khabar.embed.base import MULTILINGUAL_LANGUAGES, TABLE_LANGUAGES
from khabar.embed.word_vectors import word_vectors
from khabar.parallel import repeatable_arithmetic
from khabar.section_model.iptc import LANGUAGES, OTHER
from khabar.section_model.options import SectionOptions
from khabar.section_model.seeds import Seeds, are_content_terms
from khabar.section_model.tuning import TUNING
from khabar.text.weights import unit_rows
from khabar.text.words import Words
from khabar.types import Floats, Ints


def assign_sections(documents: Documents, options: SectionOptions) -> pl.Series:
    """Give each article its `section`: `other` if none fits, and null if its language is not read."""
    with repeatable_arithmetic():
        seeds = Seeds.of(options, documents.analyser.languages)
        assign = partial(_chunk_sections, options=options, seeds=seeds)
        return pl.concat(documents.map(assign, "Finding sections", threaded=not options.languages))


def main_sections(articles: pl.DataFrame, group: str) -> pl.DataFrame:
    """Give each story, affair or topic the section that most of its articles have.

    `other` wins only where no article has a better one. In a tie, the earliest row decides, so that a story does not
    change its section until more of its articles say so.
    """
    votes = articles.drop_nulls([group, "section"]).group_by(group, "section").agg(pl.len(), pl.min("row"))
    ranked = votes.sort(pl.col("section") == OTHER, "len", "row", descending=[False, True, False])
    return ranked.group_by(group).agg(pl.first("section"))


def _chunk_sections(documents: Documents, options: SectionOptions, seeds: Seeds) -> pl.Series:
    sections = pl.repeat(None, len(documents), dtype=pl.String, eager=True).alias("section")
    leads = documents.leads(TUNING.read_words)
    for language in np.unique(documents.languages):
        has_vectors = language in TABLE_LANGUAGES or language in options.languages
        if not has_vectors and not options.own:
            continue
        rows = np.flatnonzero(documents.languages == language)
        # A standard seed means something else in another language, as "pain" does in French.
        has_seeds = language in TABLE_LANGUAGES or bool(options.own)
        evidence, needed = _evidence(leads.words.take(rows), language, seeds, has_seeds, has_vectors)
        best = pl.Series(options.keys).gather(evidence.argmax(axis=1))
        is_unfit = pl.Series(evidence.max(axis=1) < needed)
        sections.scatter(rows, best.set(is_unfit, OTHER if has_vectors else None))
    return sections


def _evidence(words: Words, language: str, seeds: Seeds, has_seeds: bool, has_vectors: bool) -> tuple[Floats, Floats]:
    """Sum what the words of each article say for each section.

    Returns:
        An array of articles by sections, and how much evidence each article needs for any section to fit.
    """
    is_in_title = words.fields % 2 == 0
    weights = np.where(is_in_title, TUNING.title_weight, 1 / (1 + words.depths / TUNING.half_depth)).astype(np.float32)
    stop_languages = list(LANGUAGES) if language in TABLE_LANGUAGES else [language]
    is_content = are_content_terms(words.terms, stop_languages)
    is_counted = is_content[words.term_ids]
    total_weights = np.bincount(words.rows, np.sqrt(weights) * is_counted, len(words))
    evidence = np.zeros((len(words), seeds.weights.shape[1]), np.float32)
    if has_seeds:
        seed_ids, is_in_seed = seeds.matches(words)
        evidence += _damped_counts(words, weights, seed_ids, len(seeds.hashes)) @ seeds.weights
        is_counted &= ~is_in_seed
    if has_vectors:
        counts = _damped_counts(words, weights, np.where(is_counted, words.term_ids, -1), len(words.terms))
        evidence += counts @ _affinities(words, language, seeds)
    return evidence, np.maximum(TUNING.least_evidence, TUNING.least_density * total_weights)


def _damped_counts(words: Words, weights: Floats, columns: Ints, width: int) -> sp.csr_array:
    """Sum the words' weights by article and column, and take the root: two words say more than one word twice."""
    kept = np.flatnonzero(columns >= 0)
    return sp.csc_array((weights[kept], (words.rows[kept], columns[kept])), (len(words), width)).tocsr().sqrt()


def _affinities(words: Words, language: str, seeds: Seeds) -> Floats:
    """Measure how much each term is like each section's seeds, from 0 to 1."""
    if language in TABLE_LANGUAGES:
        vectors = word_vectors(words.terms, language)
    else:
        first_spellings = np.unique(words.term_of_spelling, return_index=True)[1]
        vectors = unit_rows(word_vectors(words.spellings.gather(first_spellings).str.to_lowercase(), language))
    excess = vectors @ seeds.directions - TUNING.chance_similarity
    return (excess / (TUNING.full_similarity - TUNING.chance_similarity)).clip(0, 1)


def report_unread(languages: pl.Series) -> None:
    """Say which languages' articles got no section, and what would give them one."""
    counts = languages.alias("language").value_counts().sort("count", "language", descending=[True, False])
    is_encoded = pl.col("language").is_in(MULTILINGUAL_LANGUAGES)
    advice = [
        (counts.filter(is_encoded), "--section-languages all reads them with the multilingual encoder, a download."),
        (counts.filter(~is_encoded), "No model here knows their words, but --sections can match words that you list."),
    ]
    for unread, way_out in advice:
        if len(unread):
            codes = ", ".join(unread["language"])
            progress.log.info(f"Articles with no section: {unread['count'].sum():,}, in {codes}. {way_out}")
