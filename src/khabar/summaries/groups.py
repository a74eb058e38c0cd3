"""A summary for each group of articles."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import polars as pl

from khabar.analysis.documents import Analyser
from khabar.parallel import map_chunks
from khabar.summaries.batches import Batch, Groups, group_batches
from khabar.summaries.options import Length
from khabar.summaries.overlap import ExpectedOverlap
from khabar.summaries.selection import Worth, choose
from khabar.summaries.sentences import Sentences

Method = Callable[[Sentences, Length], Worth]

_THREE_SENTENCES = Length()


class Quote(NamedTuple):
    """A sentence, and where it stands: `articles[field][row][start:end]` is its `text`."""

    row: int
    field: str
    start: int
    end: int
    text: str


class Summary(str):
    """The summary's text, which also knows its `sentences`, its `language`, and the `reason` if it is empty."""

    sentences: tuple[Quote, ...] = ()
    language: str | None = None
    reason: str | None = None

    @classmethod
    def of(cls, sentences: Sequence[Quote], language: str | None = None, reason: str | None = None) -> "Summary":
        summary = cls(
            "".join(_gap(one, other) + other.text for one, other in zip([None, *sentences], sentences, strict=False))
        )
        summary.sentences, summary.language, summary.reason = tuple(sentences), language, reason
        return summary

    @property
    def text(self) -> str:
        return str(self)


_NO_WORDS = Summary.of((), reason="no words")


def summarise_groups(
    articles: pl.DataFrame,
    groups: Groups,
    length: Length = _THREE_SENTENCES,
    analyser: Analyser | None = None,
    method: Method = ExpectedOverlap,
) -> list[Summary]:
    """`articles` has title and text, and source if there is no `analyser`. Each group lists rows, and may share them.

    A `language` column is used if there is one. A summary keeps to the commonest language of its group.
    """
    batches = list(group_batches(articles, groups, analyser))
    found = [
        summary for part in map_chunks(partial(_summarise, length, method), batches, "Summarising") for summary in part
    ]
    return found + [_NO_WORDS] * (len(groups) - len(found))


def _summarise(length: Length, method: Method, batch: Batch) -> list[Summary]:
    sentences = batch.sentences()
    found = summarise_sentences(sentences, method(sentences, length), length)
    return [found.get(group, _NO_WORDS) for group in range(len(batch))]


def summarise_sentences(sentences: Sentences, worth: Worth, length: Length) -> dict[int, Summary]:
    """The summary of each group that has a sentence."""
    chosen, summaries = list(choose(sentences, worth, length)), {}
    rows = iter(sentences.table.select(Quote._fields)[[sentence for found in chosen for sentence in found]].rows())
    orders, languages = sentences.table["order"].to_list(), sentences.table["language"].to_list()
    for found in chosen:
        quotes = [Quote(*next(rows)) for _ in found]
        # An article that gives its opening goes first, so that the summary begins with the news.
        depths = {quote.row: orders[sentence] for quote, sentence in zip(quotes[::-1], found[::-1], strict=True)}
        quotes.sort(key=lambda quote: depths[quote.row])
        summaries[int(sentences.groups[found[0]])] = Summary.of(quotes, languages[found[0]])
    return summaries


def _gap(before: Quote | None, after: Quote) -> str:
    """A line break parts two articles, so that one's words do not seem to go on from the other's speaker."""
    if before is None or (before.row, before.end) == (after.row, after.start):
        return ""
    return "\n" if before.row != after.row else " "
