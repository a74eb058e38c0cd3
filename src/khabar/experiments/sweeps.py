"""One setting varied, with a curve for each score and the value that each would choose."""

from typing import Any

import numpy as np
import polars as pl

from khabar.experiments.embedding import Embedding
from khabar.experiments.figures import curves
from khabar.experiments.grid import VALUE, Sweep, expanded
from khabar.experiments.outcome import Outcome
from khabar.experiments.parts import LOW_IS_GOOD, Chart, Section, Table, chart, heading
from khabar.experiments.runner import Runner
from khabar.metrics.internal import elbow

CRITERIA = ("inertia", "silhouette", "calinski_harabasz", "davies_bouldin", "ari")
_NAMES = {
    "inertia": ("Inertia, as a share of its highest", "elbow"),
    "calinski_harabasz": ("Calinski-Harabasz, as a share of its highest", "calinski_harabasz"),
    "ari": ("ARI (sees the labels)", "ari (sees the labels)"),
}


def sweep_specs(sweep: Sweep) -> list[tuple[str, str]]:
    """Each embedder and clusterer, for each value."""
    return [
        (spec.replace(VALUE, str(value)), sweep.clusterer.replace(VALUE, str(value)))
        for spec in expanded(sweep.embedders)
        for value in sweep.values
    ]


def run_sweep(sweep: Sweep, line: str, points: dict[Any, Outcome], embedding: Embedding) -> None:
    """Add to `points` the values of the embedder `line` that `embedding` serves: all, unless it is what varies."""
    varies_count = VALUE not in line + sweep.clusterer
    values = [value for value in sorted(set(sweep.values)) if line.replace(VALUE, str(value)) == embedding.spec]
    asked = [
        (sweep.clusterer.replace(VALUE, str(value)), int(value) if varies_count else embedding.runner.count)
        for value in values
    ]
    points.update(zip(values, embedding.outcomes(asked, repeats=1), strict=True))


def sweep_section(number: int, sweep: Sweep, runner: Runner, lines: dict[str, dict[Any, Outcome]]) -> Section:
    rows = [
        {"embedder": line, "value": value, "reason": outcome.reason}
        | {score: outcome.mean(score) for score in ("clusters", "noise", *CRITERIA, "ari_kept")}
        for line, outcomes in lines.items()
        for value, outcome in sorted(outcomes.items())
    ]
    table = pl.DataFrame(rows, infer_schema_length=None)
    panels: dict[str, dict[str, Any]] = {}
    stars, choices = {}, []
    for (line,), points in table.group_by("embedder", maintain_order=True):
        choices.append({"embedder": line})
        for score in CRITERIA:
            if (known := points.select("value", score).drop_nulls()).is_empty():
                continue
            steps, values = known["value"].to_numpy(), known[score].to_numpy()
            if score == "inertia" and VALUE in line:
                continue  # each value has its own space, so inertia has no common unit
            title, column = _NAMES.get(score, (heading(score), score))
            # These two differ by orders of magnitude between embedders, and one curve would flatten the rest.
            scale = (values.max() or 1) if score in ("inertia", "calinski_harabasz") else 1
            panels.setdefault(title, {})[line] = steps, values / scale
            if np.ptp(values) > 1e-12:
                stars[title, line] = steps[_choice(score, steps, values)].item()
                choices[-1][column] = str(stars[title, line])
    name = f"sweep_{number}"
    parts: list[Table | Chart] = [Table(name, "Every value", table.select(c for c in table if c.count()), bool(panels))]
    if panels:
        parts[:0] = [
            chart(name, "A star marks each score's choice", curves, panels=panels, axis=sweep.name, stars=stars),
            Table(f"{name}_choices", "Each score's choice", pl.DataFrame(choices)),
        ]
    note = f"One run of {sweep.clusterer} for each value, on {len(runner.study):,} articles. A choice made by ARI has "
    note += "seen the labels, so none of these runs is ranked with the methods above."
    return Section(f"Sweep: {sweep.name}", note, parts)


def _choice(score: str, steps: np.ndarray, values: np.ndarray) -> int:
    if score == "inertia":
        return elbow(steps, values)
    return int(values.argmin() if score in LOW_IS_GOOD else values.argmax())
