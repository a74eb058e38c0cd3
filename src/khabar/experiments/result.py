"""What a bench found, and the folder that it makes."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import polars as pl

from khabar.corpus.output.write import write_table
from khabar.experiments.grid import Grid
from khabar.experiments.latex import latex_document, latex_table
from khabar.experiments.page import render_page
from khabar.experiments.parts import Chart, Section, Table, cells, heading
from khabar.experiments.store import replacing_outputs, versions
from khabar.experiments.study import Study
from khabar.paths import user_path
from khabar.progress import task

Part = TypeVar("Part", Table, Chart)


def run_record(study: Study, grid: Grid) -> dict[str, Any]:
    return {
        "articles": len(study),
        "corpus_sha256": study.sha256,
        "seeds": list(range(grid.seed, grid.seed + grid.repeats)),
        "versions": versions(),
        "grid": asdict(grid),
    }


@dataclass(frozen=True, repr=False)
class Bench:
    """`results` has a row for each configuration, best first. `record` has the seeds, versions and corpus's hash."""

    title: str
    answer: Sequence[str]
    results: pl.DataFrame
    sections: Sequence[Section]
    record: dict[str, Any]
    exports: dict[str, Callable[[Path], None]] = field(default_factory=dict)

    @property
    def tables(self) -> dict[str, pl.DataFrame]:
        return {table.name: table.rows for table in self._parts(Table)}

    def leaders(self, count: int) -> tuple[list[str], list[list[str]]]:
        """The headings and rows at the top of the ranking, as the report words them."""
        best = self.tables["ranking"][:count, :5]
        return ["SD" if name.endswith("_sd") else heading(name) for name in best.columns], cells(best)

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write the report, tables and figures, and return the report's path."""
        from khabar.experiments.drawing import save_chart

        charts = self._parts(Chart)
        with replacing_outputs(user_path(folder)) as draft, task("Drawing the report", len(charts)) as advance:
            write_table(self.results, draft / "results.csv")
            for name, rows in self.tables.items():
                write_table(rows, draft / "tables" / f"{name}.csv")
                (draft / "tables" / f"{name}.tex").write_text(latex_table(rows), "utf-8")
            (draft / "tables" / "all.tex").write_text(latex_document(self._parts(Table)), "utf-8")
            for name, write in self.exports.items():
                write(draft / name)
            (draft / "figures").mkdir()
            for chart in charts:
                save_chart(chart.draw, draft / "figures" / chart.name)
                advance(1)
            (draft / "run.json").write_text(json.dumps(self.record, indent=2, ensure_ascii=False), "utf-8")
            page = render_page(self.title, self.answer, self.sections, self.record, draft / "figures")
            (draft / "report.html").write_text(page, "utf-8")
        return user_path(folder) / "report.html"

    def _parts(self, kind: type[Part]) -> list[Part]:
        return [part for section in self.sections for part in section.parts if isinstance(part, kind)]

    def __repr__(self) -> str:
        return "\n".join(self.answer)
