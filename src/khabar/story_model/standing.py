"""How the articles of a few stories stand to each other, where an editor has settled which story each is in."""

import numpy as np
import polars as pl

from khabar.analysis.documents import Documents
from khabar.cluster.kmeans import from_zero, membership
from khabar.story_model.evidence import emphasis, event_words
from khabar.story_model.find import language_flags
from khabar.story_model.headlines import headline_scores
from khabar.story_model.pairs import products_with_own
from khabar.story_model.table import copied_ids
from khabar.story_model.tuning import TUNING
from khabar.text.copies import copy_groups, signatures
from khabar.text.weights import unit_rows
from khabar.text.words import Words
from khabar.types import Floats, Ints


def judge_reports(documents: Documents) -> pl.DataFrame:
    """Give each article the `copy_of`, `typicality` and `headline_score` that `group_stories` gives in a corpus."""
    stories = documents.articles["story"].to_numpy()
    copies = np.zeros(len(documents), int)
    typicality = np.zeros(len(documents), np.float32)
    scores = np.zeros(len(documents))
    for language, flags in language_flags(documents).items():
        rows = np.flatnonzero(flags)
        own = documents if flags.all() else documents.take(rows)
        words = event_words(own)
        copies[rows] = rows[copy_groups(signatures(words))]
        typicality[rows] = _typicality(words.without(own.is_stop_term[words.term_ids]), stories[rows], copies[rows])
        scores[rows] = headline_scores(own, language, stories[rows], typicality[rows], copies[rows])
        scores[rows] += TUNING.main_language_lead * (language == documents.analyser.languages[0])
    articles = documents.articles.with_columns(
        copies=copies, typicality=typicality.astype(float), headline_score=scores
    )
    return articles.select(copied_ids(articles), "typicality", "headline_score")


def _typicality(words: Words, stories: Ints, copies: Ints) -> Floats:
    """Sum each article's similarity to the reports of its story, among which copies count once.

    No word is weighed by its rarity, since the words that a story's articles share would seem the commonest.
    """
    terms = unit_rows(words.counts(emphasis(words)).power(TUNING.count_power))
    labels = from_zero(stories)
    shares = pl.DataFrame({"story": labels, "copies": copies}).select(1 / pl.len().over("story", "copies"))
    totals = (membership(labels, labels.max() + 1) * shares.to_series().to_numpy()).tocsr() @ terms
    return products_with_own(terms, totals, labels)
