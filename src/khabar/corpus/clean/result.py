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
    """A research corpus, as `khabar.clean` returns it. Each input row is in `articles` or in `dropped`.

    Attributes:
        articles: The rows that stay, in input order. They have `id` and your own columns, with the title and the text
            cleaned in place.
        dropped: Every other row, uncleaned, with the `step` that dropped it, a `reason` where there is more to say, and
            for a copy the id of the row that it `repeats`.
        steps: A row for each `step`, with the number of rows that it `dropped`, `changed` and `left`.
        categories: A row for each `category`, with its numbers of articles and words before the text was cleaned.
        raters: The sheet for raters to label, or None unless `rater_sample` was given.
        key: The `id` and `label` of each `item` on that sheet, or None.
        inputs: The paths that were read. `save` never writes over them.
    """

    articles: pl.DataFrame
    dropped: pl.DataFrame
    steps: pl.DataFrame
    categories: pl.DataFrame
    raters: pl.DataFrame | None = None
    key: pl.DataFrame | None = None
    inputs: tuple[Path, ...] = ()

    def save(self, out: str | PathLike[str], overwrite: bool = False) -> list[Path]:
        """Write the articles to a file, and each other table beside it, such as `news.dropped.csv` for `news.csv`.

        Args:
            out: A .csv, .xlsx, .jsonl or .parquet file.
            overwrite: Whether to replace a sheet for raters, or a file that khabar did not write or that was edited.

        Returns:
            The paths that were written, with `out` first.

        Raises:
            OutputError: If one of the files may not or cannot be written.
        """
        paths = destinations(user_path(out), self.inputs, self.raters is not None, overwrite)
        for table, path in paths.items():
            write_table(getattr(self, table), path)
        return list(paths.values())


def beside(out: Path, table: str) -> Path:
    """Name the file for one of the other tables."""
    return out.with_suffix(f".{table}{out.suffix}")


def destinations(out: Path, inputs: tuple[Path, ...], has_raters: bool, overwrite: bool) -> dict[str, Path]:
    """Give the path of each table, once all of them have been checked."""
    check_destination(out, inputs)
    tables = ["dropped", "steps", "categories"] + (["raters", "key"] if has_raters else [])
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
    """Know a cleaned corpus by the table of steps beside it, since its columns are the user's own."""
    steps = beside(path, "steps")
    return is_own_table(path) or (untouched_columns(path)[:1] == ["id"] and steps.exists() and is_own_table(steps))
