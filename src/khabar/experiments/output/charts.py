"""The kinds of chart. Each draws plain data on the figure that it is given."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np

from khabar.experiments.output.sections import Chart, format_number, heading
from khabar.experiments.trials import Trial

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH_INCHES = 8.5
_UNFIT_FOR_SVG = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
Series = Mapping[str, tuple[Sequence[Any], Sequence[Any]]]  # by name: bars and their whiskers, or a line's x and y


def means_and_deviations(trials: Sequence[Trial], score: str) -> tuple[list[float | None], list[float | None]]:
    """Make one series for `bars`."""
    return [trial.mean(score) for trial in trials], [trial.deviation(score) for trial in trials]


def score_bars(name: str, caption: str, trials: Sequence[Trial], scores: Sequence[str]) -> Chart:
    """Chart each trial's scores as a group of bars."""
    series = {heading(score): means_and_deviations(trials, score) for score in scores}
    axis = "" if len(scores) > 1 else heading(scores[0])
    return Chart(name, caption, partial(bars, names=[trial.method for trial in trials], series=series, axis=axis))


def loss_curves(name: str, caption: str, losses: Mapping[str, Sequence[float]]) -> Chart:
    """Chart the training and validation losses by epoch."""
    lines = {part: (range(1, len(curve) + 1), curve) for part, curve in losses.items()}
    return Chart(name, caption, partial(curves, panels={"Loss": lines}, axis="Epoch", stars={}))


def bars(figure: "Figure", names: Sequence[str], series: Series, axis: str) -> None:
    """Draw a group of bars for each name. Each series has their values, and the half-lengths of their whiskers."""
    figure.set_size_inches(WIDTH_INCHES, 1.2 + len(names) * max(0.36, 0.12 + 0.19 * len(series)))
    axes = figure.subplots()
    height = 0.8 / len(series)
    drawn: list[Any] = []
    for number, (values, deviations) in enumerate(series.values()):
        lengths = np.array(values, float)
        whiskers = np.nan_to_num(np.array(deviations, float))
        positions = np.arange(len(names)) - 0.4 + height * (number + 0.5)
        drawn.append(axes.barh(positions, np.nan_to_num(lengths), height, xerr=whiskers, error_kw={"linewidth": 0.8}))
        axes.bar_label(drawn[-1], [format_number(length) for length in lengths], padding=3, fontsize=8)
    axes.set_yticks(range(len(names)), map(_wrap, names))
    axes.set(xlabel=axis, ylim=(len(names) - 0.5, -0.5), xmargin=0.12)
    if len(series) > 1:
        figure.legend(drawn, [_wrap(name) for name in series], loc="outside upper center", ncols=2)


def heat_map(
    figure: "Figure", rows: Sequence[str], columns: Mapping[str, Any], axis: str, lower_is_better: bool = False
) -> None:
    """Draw a table whose better cells are darker. Each of `columns` has a value for each of `rows`."""
    cells = np.array(list(columns.values()), float).T
    figure.set_size_inches(max(WIDTH_INCHES, 3.5 + 0.5 * len(columns)), 2.4 + 0.42 * len(rows))
    axes = figure.add_subplot(title=axis)
    image = axes.imshow(cells, cmap="Blues_r" if lower_is_better else "Blues", aspect="auto")
    axes.set_yticks(range(len(rows)), map(_wrap, rows))
    axes.set_xticks(range(len(columns)), [_wrap(name, 60) for name in columns])
    if max(map(len, columns)) * len(columns) > 70:
        axes.tick_params("x", labelrotation=40, labelrotation_mode="xtick")
    are_counts = np.all(cells == cells.round())
    for (row, column), value in np.ndenumerate(cells):
        ink = "white" if sum(image.cmap(image.norm(value))[:3]) < 1.5 else "black"
        text = f"{value:,.0f}" if are_counts else format_number(value)
        axes.text(column, row, text, ha="center", va="center", color=ink, fontsize=8)


def curves(figure: "Figure", panels: Mapping[str, Series], axis: str, stars: Mapping[tuple[str, str], Any]) -> None:
    """Draw a panel for each score and a line for each series. `stars` has the step to mark, by panel and line."""
    rows = (len(panels) + 1) // 2
    figure.set_size_inches(WIDTH_INCHES, 0.8 + 2.5 * rows)
    lines = {}
    for number, (title, series) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, min(2, len(panels)), number, xlabel=_wrap(axis), title=_wrap(title))
        axes.locator_params("x", integer=True)  # where the steps span whole numbers
        for colour, (name, (steps, values)) in enumerate(series.items()):
            marker = "." if len(steps) <= 40 else ""
            (lines[name],) = axes.plot(steps, np.array(values, float), marker=marker, color=f"C{colour}")
            if (star := stars.get((title, name))) is not None:
                axes.plot(star, values[list(steps).index(star)], "*", markersize=13, color=f"C{colour}")
    figure.legend(lines.values(), map(_wrap, lines), loc="outside upper center", ncols=2)


def scatter(figure: "Figure", points: Any, groups: Mapping[str, Any]) -> None:
    """Draw points in a plane, with a colour for each group. A group has a flag for each point."""
    figure.set_size_inches(WIDTH_INCHES, 5)
    axes = figure.add_subplot(xticks=[], yticks=[])
    x, y = np.array(points).T
    dots = [axes.scatter(x[flags], y[flags], s=9, linewidths=0, rasterized=True) for flags in groups.values()]
    figure.legend(dots, [_wrap(name, 34) for name in groups], loc="outside right upper", markerscale=2.5)


def _wrap(label: object, width: int = 46) -> str:
    """Break a label into lines. A spec has no spaces to break at, so it breaks before an option."""
    text = _UNFIT_FOR_SVG.sub(" ", str(label)[:160]).replace("?", " ?").replace("&", " &")
    return fill(text, width, break_on_hyphens=False).replace(" ?", "?").replace(" &", "&")
