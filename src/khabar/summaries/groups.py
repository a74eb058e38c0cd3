"""A summary for each group of articles."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import polars as pl

from khabar.progress import task
from khabar.summaries.options import Length
from khabar.summaries.overlap import ExpectedOverlap
from khabar.summaries.preparation import prepare
from khabar.summaries.selection import Worth, choose
from khabar.summaries.sentences import Sentences, split_groups
from khabar.text.analysis import Analyser

Method = Callable[[Sentences, Length], Worth]
Groups = Sequence[Sequence[int]]

BATCH_LETTERS = 2_000_000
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
    summaries = [Summary.of((), reason="no words")] * len(groups)
    with task("Summarising", len(groups)) as advance:
        for numbers, sentences in sentence_batches(articles, groups, analyser):
            for group, summary in summarise_sentences(sentences, method(sentences, length), length).items():
                summaries[numbers[group]] = summary
            advance(len(numbers))
    return summaries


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


def sentence_batches(
    articles: pl.DataFrame, groups: Groups, analyser: Analyser | None = None, most_letters: float | None = None
) -> Iterator[tuple[range, Sentences]]:
    """The numbers of some groups, and their sentences. Batches keep memory bounded."""
    prose = articles.select(pl.when(pl.col("text").str.contains(r"\p{L}")).then("text").otherwise("title")).to_series()
    has_words, letters = prose.str.contains(r"\p{L}").to_list(), prose.str.len_chars().to_list()
    if not any(has_words):
        return
    analyser, languages = prepare(articles, prose, analyser)
    waiting, size = [], 0
    for number, group in enumerate(groups, 1):
        rows = [int(row) for row in dict.fromkeys(group) if has_words[row]]
        commonest = Counter(languages[row] for row in rows).most_common(1)
        waiting.append([row for row in rows if languages[row] == commonest[0][0]])
        size += sum(letters[row] for row in waiting[-1])
        if size >= (most_letters or BATCH_LETTERS) or (size and number == len(groups)):
            yield range(number - len(waiting), number), split_groups(articles, waiting, languages, analyser)
            waiting, size = [], 0


def _gap(before: Quote | None, after: Quote) -> str:
    """A line break parts two articles, so that one's words do not seem to go on from the other's speaker."""
    if before is None or (before.row, before.end) == (after.row, after.start):
        return ""
    return "\n" if before.row != after.row else " "
