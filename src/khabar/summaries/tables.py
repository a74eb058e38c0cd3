"""Summaries of a text, of each row of a table, or of its groups. A large table goes from file to file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Unpack, overload

import polars as pl

from khabar.analysis.documents import Analyser, Documents
from khabar.corpus.aligned import input_column
from khabar.corpus.options import ReadOptions
from khabar.corpus.output.notebook import as_pandas, html_table
from khabar.corpus.output.spool import spooled
from khabar.corpus.output.write import with_results
from khabar.corpus.read import read_corpus
from khabar.corpus.readers.sources import warn_of_file_names
from khabar.corpus.sample import draw_sample
from khabar.corpus.table import as_text
from khabar.errors import InputError
from khabar.keywords import ReadKeywords, spell_out_keywords
from khabar.progress import log
from khabar.summaries.groups import (
    NO_WORDS,
    Method,
    Summary,
    analyse_texts,
    as_summaries,
    group_quotes,
    summarise_groups,
)
from khabar.summaries.methods import find_method
from khabar.summaries.options import Length
from khabar.summaries.quotes import summary_texts
from khabar.types import Corpus

_SPAN = pl.Struct({"article": pl.String, "field": pl.String, "start": pl.Int64, "end": pl.Int64})
RESULTS = {"summary": pl.String(), "spans": pl.List(_SPAN), "reason": pl.String()}


@dataclass(frozen=True)
class Summaries:
    """The summaries of many articles or groups. Iterate over it or index it to get each `Summary`.

    Attributes:
        table: What `khabar summarize --out` writes: `id`, `summary`, `spans` and `reason`, and then the input's
            columns, or for groups their count of `articles`.
        quotes: A row for each sentence of the summaries. Its `group` is the number of its row in `table`.
        index: That of the pandas frame or series whose rows were summarised, if they were.
    """

    table: pl.DataFrame
    quotes: pl.DataFrame
    index: Any = None

    @cached_property
    def summaries(self) -> list[Summary]:
        """A `Summary` for each row of `table`."""
        return as_summaries(self.quotes, self.table["reason"].to_list())

    def to_pandas(self) -> Any:
        """Convert `table` for pandas.

        Returns:
            A pandas frame. Unless the rows were grouped, it has the index of the frame or series that you gave.
        """
        return as_pandas(self.table, self.index)

    def _repr_html_(self) -> str:
        return html_table(f"{len(self):,} summaries", self.table.select("id", "summary"))

    def __len__(self) -> int:
        return len(self.table)

    def __iter__(self) -> Iterator[Summary]:
        return iter(self.summaries)

    def __getitem__(self, row: int) -> Summary:
        return self.summaries[row]

    def __str__(self) -> str:
        return "\n\n".join(self.summaries)

    def __repr__(self) -> str:
        return repr(self.table.select("id", "summary"))


class SummaryKeywords(ReadKeywords, total=False):
    """The options of `summarize` that have no bearing on the type of its result."""

    ratio: float | None
    words: int | None
    sentences: int | None
    method: str | None
    model: str | PathLike[str] | None


@overload
def summarize(source: str, **options: Unpack[SummaryKeywords]) -> Summary: ...  # type: ignore[overload-overlap]
@overload
def summarize(source: object, *, group_by: str | None = None, **options: Unpack[SummaryKeywords]) -> Summaries: ...
@spell_out_keywords
def summarize(
    source: Any,
    *,
    ratio: float | None = None,
    words: int | None = None,
    sentences: int | None = None,
    group_by: str | None = None,
    method: str | None = None,
    model: str | PathLike[str] | None = None,
    **reading: Unpack[ReadKeywords],
) -> Summary | Summaries:
    """Summarise one text, each article, or each group of articles, in their own sentences.

    A summary has three sentences unless one of `ratio`, `words` and `sentences` says otherwise.

    Args:
        source: One text as a string, or anything that `topics` takes. A string is always the text itself, so name a
            file with a `pathlib.Path`.
        ratio: The share of the body's words to keep, above 0 and up to 1.
        words: The number of words to come nearest to, in whole sentences.
        sentences: The number of sentences to keep.
        group_by: A column of the input. The articles that share a value there get one summary together.
        method: "overlap" (the default), "lead", "tfidf", "bow", "textrank", "word2vec", "sentence-weight" or "hybrid".
        model: A folder made by `train_summarizer`, to use in place of `method`.

    Returns:
        A `Summary` for a string. For anything else, `Summaries` with one for each row or group.
    """
    length = Length(ratio, words, sentences)
    summariser = find_method(method, model)
    read_options = for_summaries(ReadOptions(**reading))
    if not isinstance(source, str):
        return summarise_corpus(read_corpus(source, read_options), length, group_by, summariser)
    if group_by is not None:
        raise InputError(f"One text has no column {group_by!r} to group by: pass a table, or a pathlib.Path.")
    warn_of_file_names([source])
    if not source.strip():
        return Summary.of((), reason="empty")
    text = source.encode(errors="replace").decode()  # half an emoji is not valid Unicode
    documents = analyse_texts(pl.DataFrame({"title": "", "text": text, "source": ""}))
    return summarise_groups(documents, [[0]], length, summariser)[0]


def for_summaries(reading: ReadOptions) -> ReadOptions:
    """Read a lone text file as one article, and need no dates."""
    return replace(reading, lone_text_is_one_article=True, needs_dates=False, gives_spans=True)


def summarise_corpus(
    corpus: Corpus, length: Length, group_by: str | None, method: Method, analyser: Analyser | None = None
) -> Summaries:
    """Summarise each article of a corpus, or each group of them.

    Args:
        corpus: The articles. Those that have a `reason` to be unusable count as empty.
        length: How long each summary is.
        group_by: The input's column that names each row's group, or None for a summary of each row.
        method: What `find_method` gave.
        analyser: What was learnt from the whole input, if the corpus is only a chunk of it.

    Returns:
        The summaries, and the table that the command writes.
    """
    named = None if group_by is None else rows_by(corpus, group_by)
    groups = [[row] for row in range(len(corpus))] if named is None else named["rows"].to_list()
    usable_texts = pl.when(pl.col("reason").is_null()).then(pl.col("title", "text")).fill_null("")
    articles = corpus.articles.with_columns(usable_texts)
    documents = analyse_texts(articles) if analyser is None else Documents(articles, analyser)
    quotes = group_quotes(documents, groups, length, method)
    first_rows = pl.Series([rows[0] for rows in groups], dtype=pl.Int64)
    results = _results(quotes, articles["id"], articles["reason"].gather(first_rows))
    if named is None:
        return Summaries(with_results(corpus, results), quotes, corpus.index)
    return Summaries(named.select("id", *results, articles=pl.col("rows").list.len()), quotes)


def _results(quotes: pl.DataFrame, ids: pl.Series, reasons: pl.Series) -> pl.DataFrame:
    """Make the columns of `RESULTS` from `group_quotes`, the articles' ids and each group's reason to be unusable."""
    spans = quotes.select("group", spans=pl.struct(ids.gather(quotes["row"]).alias("article"), "field", "start", "end"))
    summaries = summary_texts(quotes, "group").join(spans.group_by("group").agg("spans"), on="group")
    groups = pl.DataFrame({"reason": reasons}).with_columns(group=pl.row_index().cast(pl.Int64))
    results = groups.join(summaries, on="group", how="left", maintain_order="left").select(
        pl.col("summary").fill_null(""),
        pl.col("spans").fill_null([]),
        reason=pl.when(pl.col("summary").is_null()).then(pl.col("reason").fill_null(NO_WORDS)),
    )
    return results.cast(pl.Schema(RESULTS))


def stream_summaries(chunks: Iterator[Corpus], length: Length, method: Method, out: Path) -> int:
    """Write what `summarise_corpus` would give for each row, with only a chunk and a sample in memory.

    Returns:
        How many rows have a summary.
    """
    counts = []
    with spooled(chunks, list(RESULTS), out) as spool:
        analyser = Documents.fit(draw_sample(spool.sample)).analyser

        def summarised(articles: pl.DataFrame) -> pl.DataFrame:
            summaries = summarise_corpus(Corpus.of(articles), length, None, method, analyser)
            counts.append(summaries.table["reason"].null_count())
            return summaries.table.select(list(RESULTS))

        spool.write(summarised, out)
    return sum(counts)


def rows_by(corpus: Corpus, column: str) -> pl.DataFrame:
    """List each value of the column as an `id`, with its `rows`."""
    keys = column_named(corpus, column, "--group-by").str.strip_chars().replace("", None)
    if keys.null_count() == len(keys):
        raise InputError(f"The column {column!r} is empty: give --group-by a column that names each row's group.")
    if keys.null_count():
        log.warning(f"Left out {keys.null_count():,} of {len(keys):,} rows, which have no {column}.")
    return pl.DataFrame({"id": keys}).with_row_index("rows").drop_nulls().group_by("id", maintain_order=True).all()


def column_named(corpus: Corpus, column: str, option: str) -> pl.Series:
    """Find the input's column of that name, in any case, as text. An error names the `option` to mend."""
    return as_text(input_column(corpus, column, option))
