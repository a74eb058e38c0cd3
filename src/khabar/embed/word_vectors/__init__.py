"""A vector for each word, in one space for all languages. Those of Urdu and English ship with khabar."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from khabar.embed.base import MULTILINGUAL_LANGUAGES, TABLE_LANGUAGES, Pretrained
from khabar.embed.tfidf import count_keys, emphasis, term_keys, with_languages
from khabar.embed.word_vectors.table import shipped_table
from khabar.text.normalise import fold, tidy
from khabar.text.weights import unit_rows, weigh
from khabar.types import Floats, Vectors


def word_vectors(words: Sequence[str] | pl.Series, language: str) -> Floats:
    """Give each word a vector, which lies near those of its translations.

    Args:
        words: Single words, as they are written or folded.
        language: Their language's code. Urdu and English need no download, and each may have words of the other.
            Any other language that the multilingual encoder knows is encoded, and its vectors are cached.

    Returns:
        A float32 row for each word, ready to be summed: in Urdu and English, a common word has a shorter vector.
        A word with no vector gets zeros, and so does every word of a language that the encoder does not know.
    """
    table = shipped_table()
    spellings = pl.Series(words, dtype=pl.String)
    if language in TABLE_LANGUAGES:
        return table.look_up(fold(spellings))
    if language in MULTILINGUAL_LANGUAGES:  # folding would give Arabic and Persian words Urdu's letters
        from khabar.embed.encoder import MULTILINGUAL, Encoder

        return table.project(Encoder(MULTILINGUAL).encode(tidy(spellings).to_list()).values)
    return np.zeros((len(spellings), table.width), np.float32)


@dataclass(frozen=True)
class SummedWords(Pretrained):
    """The `word-vectors` embedder, which sums the vectors of an article's words and stresses its title and lead.

    A text that is in neither Urdu nor English gets zeros.
    """

    def transform(self, texts: Sequence[str]) -> Vectors:
        documents = with_languages(texts, {})
        keys = term_keys(documents, char_ngrams=False)
        columns = keys["key"].unique().sort()
        counts = count_keys(documents.words, keys, columns, emphasis(documents.words))
        # The vectors' lengths stand in for the IDF, so a text's vector does not depend on the other texts.
        weights = weigh(counts, np.ones(len(columns), np.float32))
        sums = weights.tocsc() @ shipped_table().look_up(columns)  # by columns, each vector is fetched only once
        sums[~np.isin(documents.languages, TABLE_LANGUAGES)] = 0
        return Vectors(unit_rows(sums), self.fingerprint)

    @property
    def fingerprint(self) -> str:
        return shipped_table().fingerprint

    @property
    def is_centred(self) -> bool:
        return True
