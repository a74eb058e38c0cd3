"""Scores for labels and summaries made anywhere. Each option given adds its rows to one table."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from khabar.corpus.clean.options import Names, listed
from khabar.corpus.fields.columns import asked_for
from khabar.corpus.options import ROLES, ReadOptions
from khabar.corpus.sources import tables_of
from khabar.corpus.table import BROKEN, as_text, stack
from khabar.errors import InputError
from khabar.metrics.external import external_scores
from khabar.metrics.raters import fleiss_kappa, kappa_by_label, pair_agreement, vote_counts
from khabar.metrics.rouge import KINDS, rouge
from khabar.progress import log
from khabar.text.normalise import tidy

Score = tuple[str, str | None, float, int]
_SCORES = {"score": pl.String, "label": pl.String, "value": pl.Float64, "items": pl.Int64}


def evaluate(
    source: Any,
    *,
    label_column: str | None = None,
    topic_column: str = "topic",
    raters: Names = (),
    summary_column: str = "summary",
    reference_column: Names = (),
    encoding: str | None = None,
    sheet: str | None = None,
) -> pl.DataFrame:
    """A row for each score: its name, the `label` that it is about (null for all), its `value` and its `items`.

    `source` is a path, a list of paths, or a pandas or Polars frame. `raters` names two or more columns of labels.
    `label_column` names the true categories to score `topic_column` against, where a blank or -1 is noise.
    `reference_column` names the summaries to score `summary_column` against; of several, the nearest counts.
    """
    pairs = [summary_column, *listed(reference_column)] if listed(reference_column) else []
    groups = [topic_column, label_column] if label_column else []
    kinds = [(_label_scores, groups), (_rater_scores, listed(raters)), (_rouge_scores, pairs)]
    if not (asked := [(score, columns) for score, columns in kinds if columns]):
        raise InputError(
            "Nothing to score: give --label-column for topics, --reference-column for summaries, "
            "or --raters a,b,c for raters' labels."
        )
    wanted = [column for _, columns in asked for column in columns]
    # Named columns tell the reader which row is the header, where labels such as "news" could pass for one.
    hints: dict[str, Any] = {f"{role}_column": name for role, name in zip(ROLES, wanted, strict=False)}
    roles = {summary_column: "summary", topic_column: "topic", label_column or "": "label"}
    roles |= dict.fromkeys(listed(reference_column), "reference") | dict.fromkeys(listed(raters), "raters")
    table = _read_columns(
        source, {name: roles[name] for name in wanted}, ReadOptions(**hints, encoding=encoding, sheet=sheet)
    )
    return pl.DataFrame([row for score, columns in asked for row in score(table, columns)], _SCORES, orient="row")


def _read_columns(source: Any, names: dict[str, str], options: ReadOptions) -> pl.DataFrame:
    batches = []
    for table in tables_of(source, options):
        for batch in table.batches():
            known = [name for name in batch.columns if name != BROKEN]
            found = {name: _column(name, option, known, table.name) for name, option in names.items()}
            whole = batch.filter(~batch[BROKEN].fill_null(False)) if BROKEN in batch.columns else batch
            if len(whole) < len(batch):
                log.warning(f"{table.name}: left out {len(batch) - len(whole):,} broken rows.")
            batches.append(whole.select(pl.col(own).alias(name) for name, own in found.items()))
    if not sum(map(len, batches)):
        raise InputError("The input has no rows: give a table with a row for each item.")
    return stack(batches)


def _column(name: str, role: str, known: list[str], table: str) -> str:
    try:
        return asked_for(name, role, known, table)
    except InputError as error:
        raise InputError(str(error).replace("--raters-column one", "--raters some")) from None


def _label_scores(table: pl.DataFrame, columns: list[str]) -> Iterator[Score]:
    if columns[0] == columns[1]:
        raise InputError(f"{columns[0]!r} would be scored against itself: give --topic-column the labels to score.")
    topics, labels = (as_text(table[name]).str.strip_chars().replace("", None) for name in columns)
    if labels.drop_nulls().n_unique() < 2:
        raise InputError(f"{columns[1]!r} has fewer than two categories: give --label-column another column.")
    if labels.null_count():
        log.warning(f"Left out {labels.null_count():,} of {len(table):,} rows, which have no {columns[1]}.")
    found, truth = (
        column.filter(labels.is_not_null()).rank("dense").fill_null(0).to_numpy().astype(int) - 1
        for column in (topics.replace(["-1", "-1.0"], [None, None]), labels)
    )
    kept = found >= 0
    yield "clusters", None, float(found.max() + 1), len(found)
    yield "noise", None, float(1 - kept.mean()), len(found)
    yield from ((name, None, value, len(found)) for name, value in external_scores(truth, found).items())
    if kept.any():
        among_kept = external_scores(truth[kept], found[kept])
        yield from ((f"{name}_kept", None, value, int(kept.sum())) for name, value in among_kept.items())


def _rouge_scores(table: pl.DataFrame, columns: list[str]) -> Iterator[Score]:
    summaries, *references = (as_text(table[name]).fill_null("") for name in columns)
    found = pl.concat(
        rouge(summaries, reference).with_row_index("item").filter(reference.str.contains(r"[\p{L}\p{N}]"))
        for reference in references
    )
    if not (items := found["item"].n_unique()):
        raise InputError(f"No row has a summary in {', '.join(columns[1:])}: give --reference-column another column.")
    if items < len(table):
        log.warning(f"Left out {len(table) - items:,} of {len(table):,} rows, which have no reference.")
    for kind in KINDS:
        nearest = found.sort(kind, maintain_order=True).unique("item", keep="last").sort("item")
        for name in (kind, f"{kind}_precision", f"{kind}_recall"):
            yield name, None, float(nearest[name].to_numpy().mean()), items


def _rater_scores(table: pl.DataFrame, raters: list[str]) -> Iterator[Score]:
    if len(set(raters)) < max(2, len(raters)):
        raise InputError("Agreement needs two or more different raters: give --raters each column once, as a,b,c.")
    ratings = pl.DataFrame([tidy(as_text(table[name])).str.to_lowercase().replace("", None) for name in raters])
    ratings = ratings.drop_nulls()
    if ratings.is_empty():
        raise InputError(f"No row has a label from each of {', '.join(raters)}: fill them in, or name fewer --raters.")
    if len(ratings) < len(table):
        log.warning(f"Left out {len(table) - len(ratings):,} of {len(table):,} rows, which lack a rater's label.")
    labels = pl.concat(ratings.get_columns()).unique().sort()
    if len(labels) == 1:
        raise InputError(f"Every label is {labels[0]!r}, so kappa is undefined: rate items of two or more categories.")
    votes = vote_counts(ratings.select(pl.all().cast(pl.Enum(labels)).to_physical().cast(pl.Int64)).to_numpy())
    yield "fleiss_kappa", None, fleiss_kappa(votes), len(votes)
    yield "agreement", None, pair_agreement(votes), len(votes)
    for label, kappa, items in zip(labels, kappa_by_label(votes), (votes > 0).sum(axis=0), strict=True):
        yield "fleiss_kappa", label, float(kappa), int(items)
