"""Nazir et al.'s fifteen features of a sentence, and four ways to rank them."""

import numpy as np
import polars as pl
from scipy.stats import entropy

from khabar.summaries.options import RANKINGS
from khabar.summaries.sentences import Sentences
from khabar.text.tagging import Tagger, tag
from khabar.types import Flags

BINS = 10
_PARTS_OF_SPEECH = {
    "nouns": ("NOUN", "PROPN"),
    "verbs": ("VERB", "AUX"),
    "adjectives": ("ADJ",),
    "adpositions": ("ADP",),
}


def sentence_features(sentences: Sentences, tagger: Tagger | None = None) -> pl.DataFrame:
    """A row for each sentence. Lengths are shares of the article, and counts are shares of the sentence's words."""
    spaced = sentences.segmented
    words, texts = spaced.words, spaced.table["text"]
    orders = spaced.table["order"].to_numpy() + 1
    articles = np.cumsum(orders == 1) - 1
    characters, spaces = texts.str.len_chars().to_numpy(), texts.str.count_matches(r"\s").to_numpy()
    lengths = {"words": words.lengths, "characters": characters, "spaces": spaces}
    tags = [[kind for _, kind in tag(text, code, tagger)] for text, code in spaced.table["text", "language"].rows()]
    holders = np.bincount(np.unique(spaced.kinds * len(spaced) + words.rows) // len(spaced))
    is_shared = holders[spaced.kinds] > 1
    counts = {
        **{name: [sum(map(found.count, kinds)) for found in tags] for name, kinds in _PARTS_OF_SPEECH.items()},
        "punctuation": texts.str.count_matches(r"\p{P}"),
        "numerals": spaced.count(words.terms.str.contains(r"\p{N}").to_numpy()[words.term_ids]),
        "shared_words": spaced.count(is_shared),
        "unique_words": spaced.count(~is_shared),
        "title_words": spaced.count(spaced.in_title),
        "stop_words": spaced.count(~spaced.is_content),
    }
    return pl.DataFrame(
        {name: size / np.maximum(np.bincount(articles, size), 1)[articles] for name, size in lengths.items()}
        | {"order": orders.astype(float), "position": orders / np.bincount(articles)[articles]}
        | {name: np.asarray(count) / np.maximum(words.lengths, 1) for name, count in counts.items()}
    )


def rank_features(features: pl.DataFrame, labels: Flags) -> pl.DataFrame:
    """A row for each `feature`, and a column of scores for each ranking. Entropies are in bits, over deciles."""
    rows = []
    for column in features:
        values = column.to_numpy()
        bins = np.searchsorted(np.unique(np.quantile(values, np.linspace(0, 1, BINS + 1)[1:-1])), values)
        own, wanted, joint = (entropy(np.bincount(codes), base=2) for codes in (bins, labels, 2 * bins + labels))
        gain = max(own + wanted - joint, 0)
        correlation = abs(np.corrcoef(values, labels)[0, 1]) if np.ptp(values) and wanted else 0.0
        rows.append((column.name, gain, gain / (own or 1), 2 * gain / (own + wanted or 1), correlation))
    return pl.DataFrame(rows, {"feature": pl.String} | dict.fromkeys(RANKINGS, pl.Float64), orient="row")
