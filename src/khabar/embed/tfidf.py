"""The `words` embedder: khabar's own TF-IDF, which drops stop words and stresses the title and the lead."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp

from khabar.analysis.documents import UNFITTED, Analyser, Documents
from khabar.embed.base import Embedder, FittedEmbedder, State, pack_languages, unpack_languages
from khabar.embed.tuning import TUNING
from khabar.text.identify import language_odds, language_shares
from khabar.text.normalise import unaccented
from khabar.text.weights import document_frequencies, idf_weights, unit_rows, weigh
from khabar.text.words import Words
from khabar.types import Floats, Vectors

MOST_NGRAMS = 40  # of one word
_TONES_ARE_WRITTEN = {"vi"}  # elsewhere Latin accents come and go with the typist, and rarely change the subject


@dataclass(frozen=True)
class Tfidf:
    """One vocabulary with its weights.

    Attributes:
        columns: The word or character n-gram that each column counts.
        idf: Each column's inverse document frequency.
        char_ngrams: Whether the columns are parts of words, which join the inflections that short texts cannot.
    """

    columns: pl.Series
    idf: Floats
    char_ngrams: bool

    @classmethod
    def fit(cls, documents: Documents, char_ngrams: bool = False) -> tuple["Tfidf", sp.csr_array]:
        """Learn the vocabulary, and return it with a row of unit length for each article."""
        keys = term_keys(documents, char_ngrams)
        columns = keys["key"].unique().sort()
        counts = count_keys(documents.words, keys, columns, emphasis(documents.words))
        # A few strays in another language would bring in its commonest words, as if those told of a subject.
        frequencies = document_frequencies(counts[~documents.is_foreign])
        # Chance pairs of rare words are noise in a large corpus, and the only evidence in a small one.
        size = len(documents)
        min_df = 1 if size < 30 else 2 if size < 200 else 3
        max_df = max(TUNING.common_share * size, min(50, 0.8 * size), 1)
        is_kept = (frequencies >= min_df) & (frequencies <= max_df)
        counts = counts[:, is_kept]
        fitted = cls(columns.filter(is_kept), idf_weights(counts), char_ngrams)
        return fitted, unit_rows(weigh(counts, fitted.idf))

    def transform(self, documents: Documents) -> sp.csr_array:
        keys = term_keys(documents, self.char_ngrams)
        counts = count_keys(documents.words, keys, self.columns, emphasis(documents.words))
        return unit_rows(weigh(counts, self.idf))

    def known_shares(self, documents: Documents) -> Floats:
        """Give each term the share of its keys that have a column. A stop word or a number has none."""
        keys = term_keys(documents, self.char_ngrams)
        terms = keys["term"].to_numpy()
        is_known = keys["key"].is_in(self.columns.implode()).to_numpy()
        size = len(documents.words.terms)
        return np.bincount(terms, is_known, size) / np.bincount(terms, minlength=size).clip(1)


@dataclass(frozen=True)
class FittedWords(FittedEmbedder):
    """The weights of whole words, and after them those of character n-grams if the corpus was of short texts."""

    tfidfs: list[Tfidf]
    language_shares: dict[str, float]

    def transform(self, texts: Sequence[str]) -> Vectors:
        documents = with_languages(texts, self.language_shares)
        return self.side_by_side([tfidf.transform(documents) for tfidf in self.tfidfs])

    def side_by_side(self, weights: list[sp.csr_array]) -> Vectors:
        return Vectors(unit_rows(sp.hstack(weights, format="csr")), self.fingerprint)

    def state(self) -> State:
        state = pack_languages(self.language_shares)
        for number, tfidf in enumerate(self.tfidfs):
            state |= {f"columns.{number}": pack_terms(tfidf.columns), f"idf.{number}": tfidf.idf}
        return state


@dataclass(frozen=True)
class WeightedWords(Embedder):
    def fit(self, texts: Sequence[str]) -> tuple[FittedWords, Vectors]:
        documents = with_languages(texts, {})
        fits = [Tfidf.fit(documents)]
        if documents.is_short:  # headlines share few whole words
            fits.append(Tfidf.fit(documents, char_ngrams=True))
        fitted = FittedWords([tfidf for tfidf, _ in fits], documents.analyser.language_shares)
        return fitted, fitted.side_by_side([weights for _, weights in fits])

    def restore(self, state: State) -> FittedWords:
        numbers = [number for number in (0, 1) if f"idf.{number}" in state]
        tfidfs = [Tfidf(unpack_terms(state[f"columns.{n}"]), state[f"idf.{n}"], char_ngrams=n == 1) for n in numbers]
        return FittedWords(tfidfs, unpack_languages(state))


def term_keys(documents: Documents, char_ngrams: bool) -> pl.DataFrame:
    """List what each content term counts toward.

    Args:
        documents: The articles. Their stop words and numbers are left out.
        char_ngrams: Whether a term counts toward each of its character n-grams, in place of itself.

    Returns:
        A frame of `term`, a number in `documents.words.terms`, and `key`, a word or an n-gram.
    """
    key = pl.col("key")
    keys = documents.words.terms.to_frame("key").with_row_index("term")
    keys = keys.filter(~documents.is_stop_term, key.str.contains(r"\p{L}"))
    if _TONES_ARE_WRITTEN.isdisjoint(documents.analyser.languages):
        keys = keys.with_columns(unaccented(keys["key"]))
    if not char_ngrams:
        return keys
    is_han = key.str.contains(r"\p{Han}")  # a Han letter is a morpheme
    width = pl.when(is_han).then(1).otherwise(TUNING.ngram_letters)
    keys = keys.with_columns(width=width, key=pl.when(is_han).then(key).otherwise("<" + key + ">"))
    ngram_count = key.str.len_chars().cast(pl.Int64) - pl.col("width") + 1
    keys = keys.with_columns(start=pl.int_ranges(0, ngram_count.clip(1, MOST_NGRAMS))).explode("start")
    return keys.select("term", key.str.slice(pl.col("start"), pl.col("width")))


def count_keys(words: Words, keys: pl.DataFrame, columns: pl.Series, weights: Floats | None = None) -> sp.csr_array:
    """Count, in each article, the `keys` that are among the `columns`. A word counts as one, or as its weight."""
    known = keys.join(columns.to_frame("key").with_row_index("column"), on="key", maintain_order="left")
    cells = known["term"].to_numpy().astype(np.int32), known["column"].to_numpy().astype(np.int32)
    to_columns = sp.csc_array((np.ones(len(known), np.float32), cells), (len(words.terms), len(columns)))
    return (words.counts_by_term(weights) @ to_columns).tocsr()


def pack_terms(terms: pl.Series) -> np.ndarray:
    return np.frombuffer(terms.str.join("\n").item().encode(), np.uint8)


def unpack_terms(packed: np.ndarray) -> pl.Series:
    return pl.Series(packed.tobytes().decode().splitlines(), dtype=pl.String)


def emphasis(words: Words) -> Floats:
    """Weigh each word by where it stands: in the title's lead, the rest of it, the body's lead, or the rest."""
    lengths = np.diff(words.field_starts)
    leads = lengths.clip(max=TUNING.lead_words)
    weights = np.tile(np.array([3, 2, 2, 1], np.float32), len(words))
    return np.repeat(weights, np.column_stack([leads, lengths - leads]).ravel())


def with_languages(texts: Sequence[str], shares: dict[str, float]) -> Documents:
    """Give plain strings the languages that choose their stop words: these `shares`, or else their own."""
    documents = Documents.of(texts)
    if documents.analyser.language_shares:
        return documents
    shares = shares or language_shares(language_odds(pl.Series(documents.texts)))
    return documents.with_analyser(Analyser(UNFITTED.boilerplate, shares))
