"""The kinds of chart. Each draws plain data on the figure that it is given."""

import re
from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH = 8.5
_UNFIT_FOR_SVG = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
Series = Mapping[str, tuple[Sequence[Any], Sequence[Any]]]


def _wrapped(label: object, width: int = 46) -> str:
    """A spec has no spaces to break at, so it breaks before an option."""
    text = _UNFIT_FOR_SVG.sub(" ", str(label)[:160]).replace("?", " ?").replace("&", " &")
    return fill(text, width, break_on_hyphens=False).replace(" ?", "?").replace(" &", "&")


def bars(figure: "Figure", names: Sequence[str], series: Series, axis: str) -> None:
    """A group of bars for each name. Each series has their values, and the half-lengths of their whiskers."""
    figure.set_size_inches(WIDTH, 1.2 + len(names) * max(0.36, 0.12 + 0.19 * len(series)))
    axes, height = figure.subplots(), 0.8 / len(series)
    drawn: list[Any] = []
    for place, (values, spreads) in enumerate(series.values()):
        lengths, margins = np.array(values, float), np.nan_to_num(np.array(spreads, float))
        places = np.arange(len(names)) - 0.4 + height * (place + 0.5)
        drawn.append(axes.barh(places, np.nan_to_num(lengths), height, xerr=margins, error_kw={"linewidth": 0.8}))
        axes.bar_label(drawn[-1], [number(length) for length in lengths], padding=3, fontsize=8)
    axes.set_yticks(range(len(names)), map(_wrapped, names))
    axes.set(xlabel=axis, ylim=(len(names) - 0.5, -0.5), xmargin=0.12)
    if len(series) > 1:
        figure.legend(drawn, [_wrapped(name) for name in series], loc="outside upper center", ncols=2)


def heat_map(
    figure: "Figure", rows: Sequence[str], columns: Sequence[str], cells: Any, low_is_good: bool, axis: str
) -> None:
    cells = np.array(cells, float)
    figure.set_size_inches(max(WIDTH, 3.5 + 0.5 * len(columns)), 2.4 + 0.42 * len(rows))
    axes = figure.add_subplot(title=axis)
    image = axes.imshow(cells, cmap="Blues_r" if low_is_good else "Blues", aspect="auto")
    axes.set_yticks(range(len(rows)), map(_wrapped, rows))
    axes.set_xticks(range(len(columns)), [_wrapped(name, 60) for name in columns])
    if max(map(len, columns)) * len(columns) > 70:
        axes.tick_params("x", labelrotation=40, labelrotation_mode="xtick")
    is_whole = np.all(cells == cells.round())
    for (row, column), value in np.ndenumerate(cells):
        ink = "white" if sum(image.cmap(image.norm(value))[:3]) < 1.5 else "black"
        text = f"{value:,.0f}" if is_whole else number(value)
        axes.text(column, row, text, ha="center", va="center", color=ink, fontsize=8)


def curves(figure: "Figure", panels: Mapping[str, Series], axis: str, stars: Mapping[tuple[str, str], Any]) -> None:
    """A panel for each score and a line for each series. `stars` has the step to mark on a panel's line."""
    rows, columns = (len(panels) + 1) // 2, min(2, len(panels))
    figure.set_size_inches(WIDTH, 0.8 + 2.5 * rows)
    lines = {}
    for place, (title, series) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, columns, place, xlabel=_wrapped(axis), title=_wrapped(title))
        axes.locator_params("x", integer=True)  # where the steps span whole numbers
        for shade, (name, (steps, values)) in enumerate(series.items()):
            marker = "." if len(steps) <= 40 else ""
            (lines[name],) = axes.plot(steps, np.array(values, float), marker=marker, color=f"C{shade}")
            if (title, name) in stars:
                star = stars[title, name]
                axes.plot(star, values[list(steps).index(star)], "*", markersize=13, color=f"C{shade}")
    figure.legend(lines.values(), map(_wrapped, lines), loc="outside upper center", ncols=2)


def scatter(figure: "Figure", points: Any, groups: Mapping[str, Any]) -> None:
    figure.set_size_inches(WIDTH, 5)
    axes = figure.add_subplot(xticks=[], yticks=[])
    across, up = np.array(points).T
    dots = [axes.scatter(across[rows], up[rows], s=9, linewidths=0, rasterized=True) for rows in groups.values()]
    figure.legend(dots, [_wrapped(name, 34) for name in groups], loc="outside right upper", markerscale=2.5)


def number(value: float | None) -> str:
    if value is None or np.isnan(value):
        return ""
    return f"{value:z,.0f}" if abs(value) >= 1000 else f"{value:z.1f}" if abs(value) >= 10 else f"{value:z.3f}"
