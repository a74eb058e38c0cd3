"""The one reader behind every command and the Python interface."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import polars as pl

from khabar.corpus.fields.columns import NoTextColumn, cell_texts, find_columns
from khabar.corpus.fields.dates import DateReader
from khabar.corpus.fields.names import kind_of
from khabar.corpus.mending import LOST_LETTERS, LOST_LETTERS_CAUSE, Mender, have_lost_letters
from khabar.corpus.options import DEFAULT_READING, ROLES, ReadOptions
from khabar.corpus.readers.files import ARTICLE_BYTES, article_too_long
from khabar.corpus.readers.sources import tables_of
from khabar.corpus.table import BROKEN, REASON, Table, stack
from khabar.errors import NoRows, NoUsableArticle
from khabar.progress import log
from khabar.types import Corpus

_PLACEHOLDERS = ["N/A", "n/a", "#N/A", "NA", "NaN", "nan", "NULL", "null", "None", "\\N", "#VALUE!", "#REF!", "#NAME?"]


def read_corpus(source: Any, options: ReadOptions = DEFAULT_READING) -> Corpus:
    """Read every row of an input, usable or not.

    Args:
        source: A path (file, folder, glob or `-`), a list of paths, a sequence of texts, or a pandas or Polars frame.
        options: What the user has said about it. All else is found from the input.

    Returns:
        The articles in fixed columns, beside the input's own columns.
    """
    return replace(joined(list(_parts(source, options))), index=pandas_index(source))


def pandas_index(source: Any) -> Any:
    return source.index if hasattr(source, "iloc") else None


def read_chunks(source: Any, options: ReadOptions = DEFAULT_READING, rows: int = 50_000) -> Iterator[Corpus]:
    """Yield the articles of `read_corpus`, `rows` at a time. A fault late in the input is raised when it is reached."""
    waiting: list[Corpus] = []
    for part in _parts(source, options):
        waiting.append(part)
        if sum(map(len, waiting)) >= rows:
            chunks = list(joined(waiting).chunks(rows))
            waiting = [chunks.pop()] if len(chunks[-1]) < rows else []
            yield from chunks
    if waiting:
        yield joined(waiting)


def _parts(source: Any, options: ReadOptions) -> Iterator[Corpus]:
    """Yield each batch of each table, and at the end refuse an input that gave no article."""
    names: list[str] = []
    reasons: Counter[str | None] = Counter()
    for table in tables_of(source, options):
        names.append(table.name)
        for part in _table_parts(table, options, reasons.total()):
            reasons.update(dict(part.articles["reason"].value_counts().rows()))
            yield part
    where = ", ".join(names[:3]) + (" and the other inputs" if len(names) > 3 else "") or str(source)
    if not reasons:
        raise NoRows(f"{where} has no rows: give an input with at least one article.")
    skipped = ", ".join(f"{reason}: {reasons[reason]:,}" for reason in sorted(filter(None, reasons)))
    if not reasons[None] and options.needs_an_article:
        advice = LOST_LETTERS_CAUSE if reasons[LOST_LETTERS] else "check the input, or give --text-column"
        message = f"{where} has no usable article ({skipped}): {advice}."
        raise NoUsableArticle(message, reasons.total())
    if reasons[LOST_LETTERS]:
        log.warning(f"{where} has {reasons[LOST_LETTERS]:,} rows that are left out, as {LOST_LETTERS_CAUSE}.")
    if skipped:
        log.info(f"{reasons.total() - reasons[None]:,} of {reasons.total():,} rows cannot be used ({skipped}).")


def _table_parts(table: Table, options: ReadOptions, rows_before: int) -> Iterator[Corpus]:
    """Give a table's columns their roles, and yield each of its batches as a corpus."""
    batches = (_within_limit(batch, table.name) for batch in table.batches() if len(batch))
    if (first := next(batches, None)) is None:
        return
    try:
        columns = find_columns(first.drop(BROKEN, REASON, strict=False), table.name, options)
    except NoTextColumn:
        if not table.is_optional:
            raise
        log.warning("%s is left out, as it has no column of text.", table.name)
        return
    choice = ", ".join(f"{role} from {name!r}" for role, name in columns.items())
    log.info("Reading %s%s: %s.", table.name, f" ({table.note})" if table.note else "", choice)

    def cells(batch: pl.DataFrame, role: str) -> pl.Series:
        if columns.get(role) in batch.columns and (role != "date" or options.needs_dates):
            return cell_texts(batch[columns[role]]).alias(role)
        return pl.repeat(None, len(batch), dtype=pl.String, eager=True).alias(role)

    where = f"{table.name}: the column {columns.get('date')!r}"
    dates = DateReader(where, options, lambda: (cells(batch, "date") for batch in table.batches()), table.is_sheet)
    mender = Mender(options.keeps_html)
    for batch in chain([first], batches):
        fields = pl.DataFrame([cells(batch, role) for role in ROLES if role != "date"])
        if table.is_file and not (table.is_saved_frame and options.gives_spans):
            fields = mender.mend(fields, partial(_summaries, batch))
        articles = _articles(fields, dates.read(cells(batch, "date")), _faults(batch, fields), rows_before)
        yield Corpus(articles, batch.drop(BROKEN, REASON, strict=False), columns, dates.order)
        rows_before += len(batch)
    mender.report(table.name)
    if dates.unread:
        log.info(f"{where} gave no date for {dates.unread:,} of its values; those articles have none.")


def _summaries(batch: pl.DataFrame) -> pl.Series:
    """Give each row's description or abstract, if the table has any."""
    columns = [cell_texts(column) for column in batch if kind_of(column.name) == "summary"]
    return pl.select(pl.coalesce(*columns, pl.repeat(None, len(batch), dtype=pl.String))).to_series()


def _faults(batch: pl.DataFrame, fields: pl.DataFrame) -> pl.Expr:
    """Give the reason for each row that its file has damaged."""
    has_no_text = fields["text"].str.len_bytes().fill_null(0) == 0
    is_lost = have_lost_letters(fields["text"]) | (has_no_text & have_lost_letters(fields["title"]))
    broken = pl.when(batch.get_column(BROKEN, default=False)).then(pl.lit("broken row"))
    return pl.coalesce(
        pl.lit(batch.get_column(REASON, default=None)), broken, pl.when(is_lost).then(pl.lit(LOST_LETTERS))
    )


def _within_limit(batch: pl.DataFrame, name: str) -> pl.DataFrame:
    for column in batch:
        is_text = column.dtype in (pl.String, pl.List(pl.String))
        if is_text and (cell_texts(column).str.len_bytes() > ARTICLE_BYTES).any():
            raise article_too_long(f"{name}, in its column {column.name!r},")
    return batch


def _articles(fields: pl.DataFrame, dates: pl.Series, faults: pl.Expr, rows_before: int) -> pl.DataFrame:
    """Bring the fields to the fixed columns, with a `reason` for each row that cannot be used."""

    def label(role: str) -> pl.Expr:
        return pl.col(role).str.strip_chars().replace("", None)

    def either_has(pattern: str) -> pl.Expr:
        return pl.col("title").str.contains(pattern) | pl.col("text").str.contains(pattern)

    row_number = pl.int_range(rows_before + 1, rows_before + 1 + pl.len()).cast(pl.String)
    prose = [pl.when(~pl.col(role).is_in(_PLACEHOLDERS)).then(role).otherwise(pl.lit("")) for role in ("title", "text")]
    ids = label("id").fill_null(row_number)
    articles = fields.select(ids, *prose, dates.alias("date"), label("source"), label("url"))
    tests = {"empty": ~either_has(r"\S"), "no words": ~either_has(r"\p{L}")}
    reasons = [pl.when(test).then(pl.lit(reason)) for reason, test in tests.items()]
    return articles.with_columns(reason=pl.coalesce(faults, *reasons))


def joined(parts: Sequence[Corpus]) -> Corpus:
    """Put parts of the input end to end. Each role keeps the column of the first part that has one."""
    columns = {role: name for part in reversed(parts) for role, name in part.columns.items()}
    order = next((part.date_order for part in parts if part.date_order), None)
    return Corpus(pl.concat(part.articles for part in parts), stack([part.original for part in parts]), columns, order)
