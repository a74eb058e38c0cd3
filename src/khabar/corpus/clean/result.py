"""A cleaned corpus, and the files that it is saved as."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import polars as pl

from khabar.corpus.output.own_tables import is_own_table, untouched_columns
from khabar.corpus.output.write import check_destination, check_replaceable, write_table
from khabar.errors import OutputError
from khabar.paths import user_path


@dataclass(frozen=True)
class CleanCorpus:
    """Each input row is in `articles` or in `dropped`. `raters` and `key` are None unless a sample was asked for."""

    articles: pl.DataFrame
    dropped: pl.DataFrame
    steps: pl.DataFrame
    categories: pl.DataFrame
    raters: pl.DataFrame | None = None
    key: pl.DataFrame | None = None
    inputs: tuple[Path, ...] = ()

    def save(self, out: str | PathLike[str], overwrite: bool = False) -> list[Path]:
        """Write the articles to `out`, and each other table beside it: `news.dropped.csv` for `news.csv`."""
        paths = destinations(user_path(out), self.inputs, self.raters is not None, overwrite)
        for table, path in paths.items():
            write_table(getattr(self, table), path)
        return list(paths.values())


def beside(out: Path, table: str) -> Path:
    return out.with_suffix(f".{table}{out.suffix}")


def destinations(out: Path, inputs: tuple[Path, ...], has_raters: bool, overwrite: bool) -> dict[str, Path]:
    """The path of each table, all of them checked before any is written."""
    check_destination(out, inputs)
    tables = ["dropped", "steps", "categories", *["raters", "key"] * has_raters]
    paths = {table: beside(out, table) for table in tables}
    for path in paths.values():
        check_destination(path, inputs)
    if has_raters and paths["raters"].exists() and not overwrite:
        raise OutputError(f"{paths['raters']} may hold raters' work: give --overwrite, or another path to --out.")
    if not overwrite:
        check_replaceable(out, _is_own_corpus)
        for table in set(tables) - {"raters"}:
            check_replaceable(paths[table], is_own_table)
    return {"articles": out, **paths}


def _is_own_corpus(path: Path) -> bool:
    """A cleaned corpus has the user's own columns, so it is known by the table of steps beside it."""
    steps = beside(path, "steps")
    return is_own_table(path) or (untouched_columns(path)[:1] == ["id"] and steps.exists() and is_own_table(steps))
