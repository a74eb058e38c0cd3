"""What a report is made of. A part's `name` is also its files' name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import polars as pl

from khabar.experiments.figures import bars, number
from khabar.experiments.outcome import Outcome

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LOW_IS_GOOD = ("davies_bouldin", "mse", "inertia", "noise")
_TITLES = {
    **{name: name.upper() for name in ("ari", "nmi", "mcc", "mse", "f1")},
    **{f"rouge{size}": f"ROUGE-{size}" for size in "12L"},
    **{name: name.title().replace("_", "-") for name in ("davies_bouldin", "calinski_harabasz", "fowlkes_mallows")},
    "ari (sees the labels)": "ARI (sees the labels)",
    "shared_silhouette": "Silhouette (shared)",
    **{"v_measure": "V-measure", "sd": "SD", "p": "p", "t": "t", "holm": "(Holm)", "kept": "(kept)", "id": "ID"},
}


@dataclass(frozen=True)
class Table:
    name: str
    caption: str
    rows: pl.DataFrame
    folded: bool = False


@dataclass(frozen=True)
class Chart:
    name: str
    caption: str
    draw: Callable[["Figure"], None]


@dataclass(frozen=True)
class Section:
    title: str
    note: str
    parts: Sequence[Table | Chart]


def chart(name: str, caption: str, kind: Callable[..., None], **data: Any) -> Chart:
    return Chart(name, caption, partial(kind, **data))


def score_bars(name: str, caption: str, outcomes: Sequence[Outcome], scores: Sequence[str]) -> Chart:
    series = {
        heading(score): ([it.mean(score) for it in outcomes], [it.deviation(score) for it in outcomes])
        for score in scores
    }
    axis = "" if len(scores) > 1 else heading(scores[0])
    return chart(name, caption, bars, names=[it.method for it in outcomes], series=series, axis=axis)


def heading(column: str) -> str:
    if column in _TITLES:
        return _TITLES[column]
    first, _, last = column.rpartition("_")
    return f"{heading(first)} {_TITLES.get(last, last)}" if first else column.capitalize()


def cells(rows: pl.DataFrame) -> list[list[str]]:
    return [[_cell(column, value) for column, value in row.items()] for row in rows.rows(named=True)]


def _cell(column: str, value: Any) -> str:
    if not isinstance(value, float):
        return "" if value is None else f"{value:,}" if type(value) is int else str(value)
    if column in ("p", "p_holm") and value < 0.001:
        return "<0.001"
    return f"{value:g}" if column in ("clusters", "value") else f"{value:.0%}" if column == "noise" else number(value)


def skipped_section(skipped: Sequence[Outcome]) -> Section:
    """A row for each reason, so that an embedder that cannot be had is not listed again for every clusterer."""
    rows = pl.DataFrame([(it.method, it.reason) for it in skipped], ["methods", "reason"], orient="row")
    rows = rows.group_by("reason", maintain_order=True).agg(pl.col("methods").cast(pl.String).str.join("; "))
    tables = [Table("skipped", "What did not run, and why", rows.select("methods", "reason"))] if skipped else []
    return Section("Skipped", "No other method stands in for one that cannot run.", tables)
