"""The report as one HTML file that asks the network for nothing."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from khabar.experiments.parts import Chart, Section, cells, heading

SHOWN_ROWS = 300


def render_page(
    title: str, answer: Sequence[str], sections: Sequence[Section], record: dict[str, Any], figures: Path
) -> str:
    pages = Environment(loader=PackageLoader("khabar.experiments"), autoescape=True, undefined=StrictUndefined)
    pages.tests["chart"] = lambda part: isinstance(part, Chart)
    pages.filters |= {"heading": heading, "cells": lambda rows: cells(rows.head(SHOWN_ROWS))}
    pages.filters["picture"] = lambda chart: b64encode((figures / f"{chart.name}.svg").read_bytes()).decode()
    shown = [section for section in sections if section.parts]
    return pages.get_template("bench.html").render(
        title=title, answer=answer, sections=shown, record=record, most=SHOWN_ROWS
    )
