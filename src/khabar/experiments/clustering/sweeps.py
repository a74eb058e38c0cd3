"""One setting varied, with a curve for each score and the value that each would choose."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from khabar.experiments.grid import PLACEHOLDER, Sweep, SweepPoint
from khabar.experiments.output.charts import curves
from khabar.experiments.output.sections import LOWER_IS_BETTER, Chart, Section, Table, heading
from khabar.experiments.trials import Trial
from khabar.metrics.internal import elbow

CRITERIA = ("inertia", "silhouette", "calinski_harabasz", "davies_bouldin", "ari")
_CRITERION_NAMES = {"inertia": "elbow", "ari": "ari (sees the labels)"}
# These two differ by orders of magnitude between embedders, and one curve would flatten the rest.
_RESCALED = ("inertia", "calinski_harabasz")


def sweep_section(name: str, sweep: Sweep, trials: Mapping[SweepPoint, Trial], article_count: int) -> Section:
    """Show a sweep's scores at every point, and the value that each criterion chooses. `name` is for its files."""
    rows = [
        {"embedder": point.curve, "value": point.value, "reason": trials[point].reason}
        | {score: trials[point].mean(score) for score in ("clusters", "noise", *CRITERIA, "ari_kept")}
        for point in sweep.points()
    ]
    table = pl.DataFrame(rows, infer_schema_length=None)
    panels: dict[str, dict[str, Any]] = defaultdict(dict)
    stars = {}
    choices = []
    for (curve,), points in table.group_by("embedder", maintain_order=True):
        choices.append({"embedder": curve})
        for score in CRITERIA:
            steps, values = (column.to_numpy() for column in points.select("value", score).drop_nulls())
            # Where the embedder varies, each value has its own space, so inertia has no common unit.
            if not len(steps) or (score == "inertia" and PLACEHOLDER in curve):
                continue
            criterion = _CRITERION_NAMES.get(score, score)
            title = f"{heading(score)}, as a share of its highest" if score in _RESCALED else heading(criterion)
            scale = (values.max() or 1) if score in _RESCALED else 1
            panels[title][curve] = (steps, values / scale)
            if np.ptp(values) > 1e-12:  # a flat curve chooses nothing
                stars[title, curve] = steps[_best_step(score, steps, values)].item()
                choices[-1][criterion] = str(stars[title, curve])
    parts: list[Table | Chart] = []
    if panels:
        draw = partial(curves, panels=panels, axis=sweep.name, stars=stars)
        parts.append(Chart(name, "A star marks each score's choice", draw))
        parts.append(Table(f"{name}_choices", "Each score's choice", pl.DataFrame(choices), folded=False))
    parts.append(Table(name, "Every value", table.select(column for column in table if column.count()), bool(panels)))
    note = f"One run of {sweep.clusterer} for each value, on {article_count:,} articles. A choice made by ARI has "
    note += "seen the labels, so none of these runs is ranked with the methods above."
    return Section(f"Sweep: {sweep.name}", note, parts)


def _best_step(score: str, steps: np.ndarray, values: np.ndarray) -> int:
    if score == "inertia":
        return elbow(steps, values)
    return int(values.argmin() if score in LOWER_IS_BETTER else values.argmax())
