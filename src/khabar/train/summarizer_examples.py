"""Sentences labelled as chosen or not, from extracts, raters' votes or free-written summaries."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import polars as pl

from khabar.errors import InputError
from khabar.metrics.rouge import rouge_words, runs
from khabar.progress import warn_of_left_out
from khabar.summaries.features import sentence_features
from khabar.summaries.groups import group_sentences
from khabar.summaries.sentences import Sentences
from khabar.summaries.tables import column_named, rows_by
from khabar.text.tagging import CrfTagger
from khabar.train.tuning import TUNING
from khabar.types import Corpus, Flags

_YES = ["1", "true", "yes", "y", "x"]
_NO = ["0", "false", "no", "n", ""]


@dataclass(frozen=True)
class Examples:
    """Sentences to learn from.

    Attributes:
        sentences: The sentences, in a group for each article.
        references: Each group's summaries, one for each rater who gave one.
        labels: For each sentence, whether the references choose it.
        tagger: The trained tagger that the features use, if any.
    """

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
    """Split a corpus into sentences, and label each by the reference summaries.

    Args:
        corpus: The articles, or with `group_by` their parts.
        columns: A column for each rater, with summaries, or with a 1 or 0 for the sentence in each row.
        group_by: The column whose equal values join rows into one article.
        tagger: A trained tagger for the features, in place of the rules.

    Returns:
        The labelled sentences. Groups keep the input's order, less those that lack a text or a reference.
    """
    names = dict.fromkeys(columns)
    raters = pl.DataFrame(column_named(corpus, name, "--reference-column").fill_null("") for name in names)
    if (text := corpus.columns.get("text")) in raters.columns:
        raise InputError(f"The column {text!r} would be both the text and its summary: give --text-column.")
    articles = corpus.articles
    if corpus.columns.get("title") in raters.columns:  # a summary that was read as a title would give the answer away
        articles = articles.with_columns(title=pl.lit(""))
    groups = [[row] for row in range(len(corpus))] if group_by is None else rows_by(corpus, group_by)["rows"].to_list()
    votes = raters.select(pl.all().str.strip_chars().str.to_lowercase())
    if all(column.is_in(_YES + _NO).all() for column in votes) and any(column.is_in(_YES).any() for column in votes):
        if group_by is None:
            raise InputError("The references are votes on sentences: give --group-by the column of their article.")
        texts = articles["text"].to_list()
        choices = [column.is_in(_YES).to_list() for column in votes]
        references = [[" ".join(texts[row] for row in rows if chose[row]) for chose in choices] for rows in groups]
        bodies = pl.Series(["\n\n".join(texts[row] for row in rows) for rows in groups])
        articles = articles[[rows[0] for rows in groups]].with_columns(text=bodies)
        groups = [[row] for row in range(len(articles))]
    else:
        cells = [column.to_list() for column in raters]
        references = [[next(filter(str.strip, (rater[row] for row in rows)), "") for rater in cells] for rows in groups]
    references = [list(filter(str.strip, summaries)) for summaries in references]
    has_text = articles["text"].str.contains(r"\p{L}").to_list()
    kept = [group for group, rows in enumerate(groups) if references[group] and any(has_text[row] for row in rows)]
    if not kept:
        raise InputError(f"No text has a summary in {', '.join(columns)}: give --reference-column another column.")
    warn_of_left_out(len(groups) - len(kept), len(groups), "articles, which lack a text or a summary")
    sentences = group_sentences(articles, [groups[group] for group in kept])
    references = [references[group] for group in kept]
    return Examples(sentences, references, label_sentences(sentences, references), tagger)


def label_sentences(sentences: Sentences, references: Sequence[Sequence[str]]) -> Flags:
    """Flag each sentence that two of its group's references hold, or that the only one does."""
    words = rouge_words(sentences.table["text"])
    reference_words = iter(rouge_words([summary for summaries in references for summary in summaries]))
    by_group = [[next(reference_words) for _ in summaries] for summaries in references]
    labels = np.zeros(len(sentences), bool)
    for start, end in sentences.bounds:
        votes = [_chosen(words[start:end], reference) for reference in by_group[sentences.groups[start]]]
        labels[start:end] = np.sum(votes, axis=0) >= min(TUNING.votes, len(votes))
    return labels


def _chosen(sentences: list[list[str]], reference: list[str]) -> list[bool]:
    """Flag the sentences of an extract; or, for a freely written summary, those that together come nearest to it."""
    wanted = runs(reference, 1) + runs(reference, 2)
    word_pairs = [runs(words, 2) or runs(words, 1) for words in sentences]
    is_copied = [(pairs & wanted).total() > TUNING.copied_share * pairs.total() for pairs in word_pairs]
    if sum(map(len, compress(sentences, is_copied))) >= TUNING.copied_share * len(reference):
        return is_copied
    # Take the sentence that most raises the F-measure of words and word pairs, until none raises it.
    unused = {number: runs(words, 1) + runs(words, 2) for number, words in enumerate(sentences)}
    shared = 0
    size = wanted.total()
    while unused:
        overlaps = {number: shared + (ngrams & wanted).total() for number, ngrams in unused.items()}
        best = max(unused, key=lambda number: overlaps[number] / (size + unused[number].total() or 1))
        if overlaps[best] / (size + unused[best].total() or 1) <= shared / (size or 1):
            break
        shared = overlaps[best]
        size += unused[best].total()
        wanted -= unused.pop(best)
    return [number not in unused for number in range(len(sentences))]
