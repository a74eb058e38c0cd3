"""Nazir et al.'s fifteen features of a sentence, and four ways to rank them."""

import numpy as np
import polars as pl
from scipy.special import entr

from khabar.summaries.options import RANKINGS
from khabar.summaries.sentences import Sentences
from khabar.text.tagging import Tagger, tag
from khabar.types import Flags, Ints

BINS = 10
_PARTS_OF_SPEECH = {
    "nouns": ("NOUN", "PROPN"),
    "verbs": ("VERB", "AUX"),
    "adjectives": ("ADJ",),
    "adpositions": ("ADP",),
}


def sentence_features(sentences: Sentences, tagger: Tagger | None = None) -> pl.DataFrame:
    """Measure each sentence. Lengths are shares of the article, and counts are shares of the sentence's words."""
    sentences = sentences.segmented
    words = sentences.words
    texts = sentences.table["text"]
    terms = sentences.group_term_ids
    tags = [[kind for _, kind in tag(text, code, tagger)] for text, code in sentences.table["text", "language"].rows()]
    sentences_with_term = np.bincount(np.unique(terms * len(sentences) + words.rows) // len(sentences))
    is_shared = sentences_with_term[terms] > 1
    lengths = {"words": words.lengths, "characters": texts.str.len_chars(), "spaces": texts.str.count_matches(r"\s")}
    counts = {
        **{name: [sum(map(tagged.count, kinds)) for tagged in tags] for name, kinds in _PARTS_OF_SPEECH.items()},
        "punctuation": texts.str.count_matches(r"\p{P}"),
        "numerals": sentences.sum_over_words(words.terms.str.contains(r"\p{N}").to_numpy()[words.term_ids]),
        "shared_words": sentences.sum_over_words(is_shared),
        "unique_words": sentences.sum_over_words(~is_shared),
        "title_words": sentences.sum_over_words(sentences.in_title),
        "stop_words": sentences.sum_over_words(~sentences.is_content),
    }
    order = pl.col("order") + 1.0
    return sentences.table.with_columns(pl.DataFrame(lengths | counts)).select(
        *(pl.col(name) / pl.sum(name).over("article").clip(1) for name in lengths),
        order,
        (order / pl.len().over("article")).alias("position"),
        pl.col(*counts) / pl.col("words").clip(1),
    )


def rank_features(features: pl.DataFrame, labels: Flags) -> pl.DataFrame:
    """Score each `feature` by how well it tells the chosen sentences, with a column for each of `RANKINGS`."""
    label_bits = _entropy(labels)
    rows = []
    for column in features:
        values = column.to_numpy()
        bins = np.searchsorted(np.unique(np.quantile(values, np.linspace(0, 1, BINS + 1)[1:-1])), values)
        bits = _entropy(bins)
        gain = max(bits + label_bits - _entropy(2 * bins + labels), 0)
        correlation = abs(np.corrcoef(values, labels)[0, 1]) if np.ptp(values) and label_bits else 0.0
        rows.append((column.name, gain, gain / (bits or 1), 2 * gain / (bits + label_bits or 1), correlation))
    return pl.DataFrame(rows, {"feature": pl.String} | dict.fromkeys(RANKINGS, pl.Float64), orient="row")


def _entropy(codes: Ints | Flags) -> float:
    return entr(np.bincount(codes) / len(codes)).sum() / np.log(2)
