"""One configuration's runs, and the table of them all."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

DEFAULT, TOLD_COUNT, BASELINE = "khabar (default)", "khabar (count given)", "random (baseline)"


@dataclass(frozen=True)
class Outcome:
    """Each run has its `scores`, `seed` and `seconds`. With no runs, `reason` says why."""

    method: str
    settings: dict[str, Any] = field(default_factory=dict)
    runs: Sequence[dict[str, Any]] = ()
    reason: str | None = None

    def each(self, score: str) -> list[float]:
        return [value for run in self.runs if np.isfinite(value := run["scores"].get(score, np.nan))]

    def mean(self, score: str) -> float | None:
        return float(np.mean(values)) if (values := self.each(score)) else None

    def deviation(self, score: str) -> float | None:
        return float(np.std(values, ddof=1)) if len(values := self.each(score)) > 1 else None


def ranked(outcomes: Sequence[Outcome], score: str) -> list[Outcome]:
    """Those that ran, best first."""
    return sorted((outcome for outcome in outcomes if outcome.each(score)), key=lambda it: -np.mean(it.each(score)))


def results_table(outcomes: Sequence[Outcome], scores: Sequence[str]) -> pl.DataFrame:
    """A row for each outcome: the mean of each score over its runs, then their standard deviations."""
    settings = list(dict.fromkeys(name for outcome in outcomes for name in outcome.settings))
    rows = [
        {"method": outcome.method, "status": "ok" if outcome.runs else "skipped", "reason": outcome.reason}
        | {name: outcome.mean(name) for name in scores}
        | {f"{name}_sd": outcome.deviation(name) for name in scores}
        | {name: outcome.settings.get(name) for name in settings}
        | {"runs": len(outcome.runs), "seconds": round(sum(run["seconds"] for run in outcome.runs), 2)}
        for outcome in outcomes
    ]
    numbers = {name + suffix: pl.Float64 for name in scores for suffix in ("", "_sd")}
    table = pl.DataFrame(rows, schema_overrides={"reason": pl.String, **numbers}, infer_schema_length=None)
    return table.with_columns(pl.col(pl.Float64).round(6))


def runs_table(outcomes: Sequence[Outcome]) -> pl.DataFrame:
    rows = [
        {"method": outcome.method, "seed": run["seed"], "seconds": run["seconds"], **run["scores"]}
        for outcome in outcomes
        for run in outcome.runs
    ]
    return pl.DataFrame(rows, infer_schema_length=None).fill_nan(None)
