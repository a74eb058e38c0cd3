"""One event told in several languages."""

from collections.abc import Sequence

import numpy as np
import polars as pl
import scipy.sparse as sp

from khabar.analysis.documents import Documents
from khabar.cluster.kmeans import membership
from khabar.story_model.evidence import Keys, closed_up, emphasis, event_words, number_keys, weighted
from khabar.story_model.graph import best_partners, connected, find_neighbours
from khabar.story_model.pairs import dense_products, dot_products
from khabar.story_model.stream import SECONDS_A_DAY
from khabar.story_model.tuning import TUNING
from khabar.text.languages.sounds import consonants
from khabar.text.weights import unit_rows
from khabar.types import Flags, Floats, Ints


def gather_clues(documents: Documents, rows: pl.Series) -> sp.csr_array:
    """Weigh the numbers of those articles and the sounds of their words, which survive translation."""
    counts = sp.vstack(documents.map(_count_clues, "Reading the names", rows), format="csr")
    return weighted(closed_up(counts), np.arange(len(rows)))


def shared_space(clues: sp.csr_array, embeddings: Floats, labels: Ints) -> tuple[sp.csr_array, Floats]:
    """Describe each group by all that two languages can have in common: its clues and its embeddings."""
    members = membership(labels, labels.max() + 1).tocsr()
    embeddings = unit_rows(members @ embeddings)
    share = (TUNING.bridge_embedding_share * embeddings.any(axis=1)).astype(np.float32)
    return sp.diags_array(np.sqrt(1 - share)) @ unit_rows(members @ clues), embeddings * np.sqrt(share)[:, None]


def bridge(
    articles: pl.DataFrame, clues: sp.csr_array, embeddings: Floats, labels: Ints, languages: Sequence[Flags]
) -> Ints:
    """Join each language's stories to those of the languages before it, where each is the other's best match.

    Args:
        articles: The articles, with `date`, and with `story` where they have been published.
        clues: What `gather_clues` gave for them.
        embeddings: A row for each, which is zeros where the encoder does not know its language.
        labels: Each one's story within its language, from 0.
        languages: For each language, commonest first, a flag on each of its articles.
    """
    is_published = articles["story"].is_not_null().to_numpy()
    for rank, is_in_language in enumerate(languages[1:], 1):
        has_this = np.bincount(labels, is_in_language) > 0
        has_earlier = np.bincount(labels, np.any(languages[:rank], axis=0)) > 0
        rows = np.flatnonzero(has_this != has_earlier)
        is_settled = (np.bincount(labels, is_published) > 0)[rows]
        sparse, dense = (part[rows] for part in shared_space(clues, embeddings, labels))
        days = _median_days(articles["date"], labels)[rows]
        pairs = find_neighbours(sparse, dense, days, TUNING.bridge_days, sides=has_this[rows]).pairs
        first, second = pairs
        similarity = dot_products(sparse, pairs) + dense_products(dense, pairs)
        similarity *= np.exp(-np.square(np.nan_to_num(days[first] - days[second]) / TUNING.bridge_days))
        partners, best = best_partners(len(rows), pairs, similarity)
        is_match = (partners[partners] == np.arange(len(rows))) & (best >= TUNING.bridge_similarity)
        is_match &= ~(is_settled & is_settled[partners])
        labels = connected(len(has_this), np.stack([rows[is_match], rows[partners[is_match]]]))[labels]
    return labels


def _count_clues(documents: Documents) -> sp.csr_array:
    words = event_words(documents)
    sounds = consonants(words.terms).to_frame("key").with_row_index("term")
    sounds = sounds.filter(~documents.is_stop_term, pl.col("key").str.len_chars() > 2)
    keys = Keys.of(words, pl.concat([sounds, number_keys(words)]))
    return keys.hashed(words.uses(emphasis(words)) @ keys.of_terms)


def _median_days(dates: pl.Series, labels: Ints) -> Floats:
    days = pl.DataFrame({"label": labels, "day": dates.dt.epoch("s") / SECONDS_A_DAY})
    return days.group_by("label").median().sort("label")["day"].to_numpy()
