"""The report as one HTML file that asks the network for nothing, and its tables as LaTeX."""

import re
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined

from khabar.bench.figures import number
from khabar.bench.parts import Chart, Section, heading

SHOWN_ROWS = 300
_LATEX = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "[": "{[}", "*": "{*}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def render_page(
    title: str, answer: Sequence[str], sections: Sequence[Section], record: dict[str, Any], figures: Path
) -> str:
    pages = Environment(loader=PackageLoader("khabar.bench"), autoescape=True, undefined=StrictUndefined)
    pages.tests["chart"] = lambda part: isinstance(part, Chart)
    pages.filters |= {"heading": heading, "cells": lambda rows: cells(rows.head(SHOWN_ROWS))}
    pages.filters["picture"] = lambda chart: b64encode((figures / f"{chart.name}.svg").read_bytes()).decode()
    shown = [section for section in sections if section.parts]
    return pages.get_template("bench.html").render(
        title=title, answer=answer, sections=shown, record=record, most=SHOWN_ROWS
    )


def latex_table(rows: pl.DataFrame) -> str:
    """A `tabular` for booktabs."""

    def line(row: Sequence[str]) -> str:
        return " & ".join(re.sub(r"[\s\x00-\x1f\x7f]+", " ", cell).translate(_LATEX) for cell in row) + r" \\"

    columns = "".join("r" if kind.is_numeric() else "l" for kind in rows.dtypes)
    head = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", line([*map(heading, rows.columns)]), r"\midrule"]
    return "\n".join([*head, *map(line, cells(rows)), r"\bottomrule", r"\end{tabular}", ""])


def cells(rows: pl.DataFrame) -> list[list[str]]:
    return [[_cell(column, value) for column, value in row.items()] for row in rows.rows(named=True)]


def _cell(column: str, value: Any) -> str:
    if not isinstance(value, float):
        return "" if value is None else f"{value:,}" if type(value) is int else str(value)
    if column in ("p", "p_holm") and value < 0.001:
        return "<0.001"
    return f"{value:g}" if column in ("clusters", "value") else f"{value:.0%}" if column == "noise" else number(value)
