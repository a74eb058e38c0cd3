"""Sentences labelled as chosen or not, from extracts, raters' votes or free-written summaries."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from khabar.errors import InputError
from khabar.metrics.rouge import rouge_words, runs
from khabar.progress import log
from khabar.summaries.features import sentence_features
from khabar.summaries.groups import group_sentences
from khabar.summaries.sentences import Sentences
from khabar.summaries.tables import column_named, rows_by
from khabar.text.tagging import CrfTagger
from khabar.types import Corpus, Flags

COPIED = 0.8  # of a sentence's word pairs are in an extract that holds it, and of an extract is such sentences
VOTES = 2
_YES, _NO = ["1", "true", "yes", "y", "x"], ["0", "false", "no", "n", ""]


@dataclass(frozen=True)
class Examples:
    """`references` has each group's summaries, and `labels` says whether each sentence is in them."""

    sentences: Sentences
    references: list[list[str]]
    labels: Flags
    tagger: CrfTagger | None = None

    @cached_property
    def features(self) -> pl.DataFrame:
        return sentence_features(self.sentences, self.tagger)


def read_examples(
    corpus: Corpus, columns: Sequence[str], group_by: str | None = None, tagger: CrfTagger | None = None
) -> Examples:
    """Each column holds one rater's summaries, or with `group_by` and a sentence in each row, that rater's 1 or 0.

    Groups keep the input's order, less those that lack a text or a reference.
    """
    cells = pl.DataFrame(
        column_named(corpus, name, "--reference-column").fill_null("") for name in dict.fromkeys(columns)
    )
    if (text := corpus.columns.get("text")) in cells.columns:
        raise InputError(f"The column {text!r} would be both the text and its summary: give --text-column.")
    # A summary that the reader took for a title would give the answer away.
    articles = (
        corpus.articles.with_columns(title=pl.lit(""))
        if corpus.columns.get("title") in cells.columns
        else corpus.articles
    )
    groups = [[row] for row in range(len(corpus))] if group_by is None else rows_by(corpus, group_by)["rows"].to_list()
    votes = cells.select(pl.all().str.strip_chars().str.to_lowercase())
    if all(column.is_in(_YES + _NO).all() for column in votes) and any(column.is_in(_YES).any() for column in votes):
        if group_by is None:
            raise InputError("The references are votes on sentences: give --group-by the column of their article.")
        texts, chosen = articles["text"].to_list(), [column.is_in(_YES).to_list() for column in votes]
        references = [[" ".join(texts[row] for row in rows if own[row]) for own in chosen] for rows in groups]
        bodies = pl.Series(["\n\n".join(texts[row] for row in rows) for rows in groups])
        articles, groups = (
            articles[[rows[0] for rows in groups]].with_columns(text=bodies),
            [[n] for n in range(len(groups))],
        )
    else:
        listed = [column.to_list() for column in cells]
        references = [[next((own[row] for row in rows if own[row].strip()), "") for own in listed] for rows in groups]
    has_text = articles["text"].str.contains(r"\p{L}").to_list()
    kept = [n for n, rows in enumerate(groups) if "".join(references[n]).strip() and any(has_text[row] for row in rows)]
    if not kept:
        raise InputError(f"No text has a summary in {', '.join(columns)}: give --reference-column another column.")
    if len(kept) < len(groups):
        log.warning(
            f"Left out {len(groups) - len(kept):,} of {len(groups):,} articles, which lack a text or a summary."
        )
    sentences = group_sentences(articles, [groups[n] for n in kept])
    references = [[reference for reference in references[n] if reference.strip()] for n in kept]
    return Examples(sentences, references, label_sentences(sentences, references), tagger)


def label_sentences(sentences: Sentences, references: Sequence[Sequence[str]]) -> Flags:
    """A sentence is chosen if two of its group's references hold it, or the only one does."""
    words, labels = rouge_words(sentences.table["text"]), np.zeros(len(sentences), bool)
    wanted = iter(rouge_words([reference for own in references for reference in own]))
    by_group = [[next(wanted) for _ in own] for own in references]
    for start, end in sentences.bounds:
        votes = [_chosen(words[start:end], reference) for reference in by_group[sentences.groups[start]]]
        labels[start:end] = np.sum(votes, axis=0) >= min(VOTES, len(votes))
    return labels


def _chosen(sentences: list[list[str]], reference: list[str]) -> list[bool]:
    """The sentences of an extract; or, for a free-written summary, those that together come nearest to it."""
    wanted = runs(reference, 1) + runs(reference, 2)
    own = [runs(words, 2) or runs(words, 1) for words in sentences]
    copied = [(pairs & wanted).total() > COPIED * pairs.total() for pairs in own]
    if sum(len(words) for words, is_in in zip(sentences, copied, strict=True) if is_in) >= COPIED * len(reference):
        return copied
    offers = {place: runs(words, 1) + runs(words, 2) for place, words in enumerate(sentences)}
    missing, shared, size = Counter(wanted), 0, wanted.total()
    while offers:
        scores = {
            place: (shared + (offer & missing).total()) / (size + offer.total() or 1) for place, offer in offers.items()
        }
        if scores[best := max(scores, key=scores.__getitem__)] <= shared / (size or 1):
            break
        offer = offers.pop(best)
        missing, shared, size = missing - offer, shared + (offer & missing).total(), size + offer.total()
    return [place not in offers for place in range(len(sentences))]
