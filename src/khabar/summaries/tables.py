"""Summaries of a text, of each row of a table, or of its groups."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, overload

import polars as pl

from khabar.analysis.documents import Analyser
from khabar.corpus.options import ReadOptions
from khabar.corpus.output.write import with_results
from khabar.corpus.read import read_corpus
from khabar.corpus.sources import warn_of_file_names
from khabar.corpus.table import as_text
from khabar.errors import InputError
from khabar.progress import log
from khabar.summaries.groups import Method, Summary, summarise_groups
from khabar.summaries.methods import find_method
from khabar.summaries.options import Length
from khabar.types import Corpus

_SPAN = pl.Struct({"article": pl.String, "field": pl.String, "start": pl.Int64, "end": pl.Int64})
RESULTS = {"summary": pl.String(), "spans": pl.List(_SPAN), "reason": pl.String()}


@dataclass(frozen=True)
class Summaries:
    """A `Summary` for each row of `table`, which is what the command writes."""

    table: pl.DataFrame
    summaries: list[Summary]

    def __len__(self) -> int:
        return len(self.summaries)

    def __iter__(self) -> Iterator[Summary]:
        return iter(self.summaries)

    def __getitem__(self, place: int) -> Summary:
        return self.summaries[place]

    def __str__(self) -> str:
        return "\n\n".join(self.summaries)

    def __repr__(self) -> str:
        return repr(self.table.select("id", "summary"))


@overload
def summarize(
    source: str,
    *,
    ratio: float | None = ...,
    words: int | None = ...,
    sentences: int | None = ...,
    group_by: None = ...,
    method: str | None = ...,
    model: str | PathLike[str] | None = ...,
    **options: Any,
) -> Summary: ...
@overload
def summarize(
    source: object,
    *,
    ratio: float | None = ...,
    words: int | None = ...,
    sentences: int | None = ...,
    group_by: str | None = ...,
    method: str | None = ...,
    model: str | PathLike[str] | None = ...,
    **options: Any,
) -> Summaries: ...
def summarize(
    source: Any,
    *,
    ratio: float | None = None,
    words: int | None = None,
    sentences: int | None = None,
    group_by: str | None = None,
    method: str | None = None,
    model: str | PathLike[str] | None = None,
    **options: Any,
) -> Summary | Summaries:
    """Summarise one text, given as a string, or each row or group of anything that `topics` takes.

    A summary has three sentences unless `ratio`, `words` or `sentences` says otherwise. `model` is a folder made by
    `train_summarizer`. A string is always the text itself, so name a file with a `Path`.
    """
    length, chosen = Length(ratio, words, sentences), find_method(method, model)
    reading = for_summaries(ReadOptions.of(options))
    if not isinstance(source, str):
        return summarise_corpus(read_corpus(source, reading), length, group_by, chosen)
    if group_by is not None:
        raise InputError(f"One text has no column {group_by!r} to group by: pass a table, or a pathlib.Path.")
    warn_of_file_names([source])
    if not source.strip():
        return Summary.of((), reason="empty")
    text = source.encode(errors="replace").decode()  # half an emoji is not valid Unicode
    return summarise_groups(pl.DataFrame({"title": "", "text": text, "source": ""}), [[0]], length, None, chosen)[0]


def for_summaries(reading: ReadOptions) -> ReadOptions:
    return replace(reading, lone_text_is_one_article=True, needs_dates=False)


def summarise_corpus(
    corpus: Corpus, length: Length, group_by: str | None, method: Method, analyser: Analyser | None = None
) -> Summaries:
    reasons, ids = corpus.articles["reason"].to_list(), corpus.articles["id"].to_list()
    named = None if group_by is None else rows_by(corpus, group_by)
    groups = [[row] for row in range(len(corpus))] if named is None else named["rows"].to_list()
    usable = corpus.articles.with_columns(
        pl.when(pl.col("reason").is_null()).then(pl.col("title", "text")).fill_null("")
    )
    summaries = [
        found or Summary.of((), reason=reasons[group[0]] or found.reason)
        for group, found in zip(groups, summarise_groups(usable, groups, length, analyser, method), strict=True)
    ]
    spans = [
        [
            {"article": ids[row], "field": field, "start": start, "end": end}
            for row, field, start, end, _ in found.sentences
        ]
        for found in summaries
    ]
    results = pl.DataFrame(
        {"summary": map(str, summaries), "spans": spans, "reason": [found.reason for found in summaries]},
        RESULTS,
    )
    if named is None:
        return Summaries(with_results(corpus, results), summaries)
    return Summaries(named.select("id", *results, articles=pl.col("rows").list.len()), summaries)


def rows_by(corpus: Corpus, column: str) -> pl.DataFrame:
    """Each value of the column as an `id`, with its `rows`."""
    keys = column_named(corpus, column, "--group-by").str.strip_chars().replace("", None)
    if keys.null_count() == len(keys):
        raise InputError(f"The column {column!r} is empty: give --group-by a column that names each row's group.")
    if keys.null_count():
        log.warning(f"Left out {keys.null_count():,} of {len(keys):,} rows, which have no {column}.")
    return pl.DataFrame({"id": keys}).with_row_index("rows").drop_nulls().group_by("id", maintain_order=True).all()


def column_named(corpus: Corpus, column: str, option: str) -> pl.Series:
    names = corpus.original.columns
    if not (alike := [name for name in names if name.strip().lower() == column.strip().lower()]):
        known = ", ".join(map(repr, names[:30]))
        raise InputError(f"The input has no column {column!r}: give {option} one of {known}.")
    return as_text(corpus.original[column if column in names else alike[0]])
