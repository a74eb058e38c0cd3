"""A trial is one method with all its runs. It is what a bench ranks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from khabar.embed.encoder.hub import WORDS_ALONE
from khabar.errors import InputError, KhabarError, ModelError

DEFAULT = "khabar (default)"
COUNT_GIVEN = "khabar (count given)"
BASELINE = "random (baseline)"
SKIPPING_ERRORS = (InputError, ModelError, MemoryError)  # these skip one method, and the bench goes on
Run = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    """One method's runs.

    Attributes:
        method: Its name in the report.
        settings: What the grid chose for it. khabar's default and the baseline have none.
        runs: Each has its `scores`, `seed` and `seconds`, and is plain data, since it is cached as JSON.
        reason: Why the method was skipped, if it has no runs.
    """

    method: str
    settings: dict[str, Any] = field(default_factory=dict)
    runs: Sequence[Run] = ()
    reason: str | None = None

    @cached_property
    def labels(self) -> np.ndarray:
        """Each article's cluster in the first run of a clustering, or -1 for noise."""
        return np.array(self.runs[0]["labels"])

    def values(self, score: str) -> list[float]:
        """List a score's value in each run where it is defined."""
        return [run["scores"][score] for run in self.runs if np.isfinite(run["scores"].get(score, np.nan))]

    def mean(self, score: str) -> float | None:
        return float(np.mean(values)) if (values := self.values(score)) else None

    def deviation(self, score: str) -> float | None:
        return float(np.std(values, ddof=1)) if len(values := self.values(score)) > 1 else None


def skip_reason(error: Exception) -> str:
    """Word one of `SKIPPING_ERRORS` for the report."""
    if not isinstance(error, KhabarError):
        return "There is too little memory: give a smaller --size."
    return str(error).replace(WORDS_ALONE, "")  # in a bench, --embedder adds a method and replaces none


def rank_trials(trials: Sequence[Trial], score: str) -> list[Trial]:
    """Sort the trials that have this score, best first."""
    return sorted((trial for trial in trials if trial.values(score)), key=lambda trial: -np.mean(trial.values(score)))


def best_and_weakest(ranking: Sequence[Trial]) -> dict[int, Trial]:
    """Pick the trials whose mistakes are shown, by their rank: the three best and the last."""
    return {rank: trial for rank, trial in enumerate(ranking, 1) if rank <= 3 or rank == len(ranking)}


def results_table(trials: Sequence[Trial], scores: Sequence[str]) -> pl.DataFrame:
    """Make a row for each trial, with the mean of each score over its runs and then their standard deviations."""
    settings = dict.fromkeys(name for trial in trials for name in trial.settings)
    rows = [
        {"method": trial.method, "status": "ok" if trial.runs else "skipped", "reason": trial.reason}
        | {name: trial.mean(name) for name in scores}
        | {f"{name}_sd": trial.deviation(name) for name in scores}
        | {name: trial.settings.get(name) for name in settings}
        | {"runs": len(trial.runs), "seconds": round(sum(run["seconds"] for run in trial.runs), 2)}
        for trial in trials
    ]
    numbers = {name + suffix: pl.Float64 for name in scores for suffix in ("", "_sd")}
    table = pl.DataFrame(rows, schema_overrides={"reason": pl.String, **numbers}, infer_schema_length=None)
    return table.with_columns(pl.col(pl.Float64).round(6))


def runs_table(trials: Sequence[Trial]) -> pl.DataFrame:
    """Make a row for each run, with its scores."""
    runs = [(trial.method, run) for trial in trials for run in trial.runs]
    rows = [{"method": method, "seed": run["seed"], "seconds": run["seconds"], **run["scores"]} for method, run in runs]
    return pl.DataFrame(rows, infer_schema_length=None).fill_nan(None)
