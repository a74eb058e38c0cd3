"""The article-by-article matrix as a table, or as ARFF for WEKA."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from khabar.corpus.output.own_tables import has_changed, note_checksum, untouched_columns
from khabar.corpus.output.write import atomic_path, check_destination, check_replaceable, write_table
from khabar.errors import OutputError
from khabar.paths import AnyPath, user_path
from khabar.types import Floats

_ARFF_OPENING = "@relation articles\n\n"
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "%": "\\%", "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def check_matrix_file(path: Path, inputs: Sequence[Path] = (), overwrite: bool = False) -> None:
    """Refuse the path of a matrix before any work, if need be."""
    if path.suffix.lower() not in (".csv", ".arff"):
        raise OutputError(f"{path} has no extension that a matrix is written in: end it with .csv or .arff.")
    try:
        check_destination(path, inputs, is_table=False)
        if not overwrite:
            check_replaceable(path, _is_own_matrix)
    except OutputError as error:
        raise OutputError(str(error).replace("--out", "--matrix")) from error


def write_matrix(matrix: Floats, ids: Sequence[str], out: AnyPath, overwrite: bool = False) -> None:
    """Write a matrix as CSV, or as ARFF, which holds the numbers alone so that WEKA clusters it as it is.

    Args:
        matrix: A row and a column for each article.
        ids: The articles' ids, in the same order.
        out: A .csv or .arff file.
        overwrite: Whether to replace a file that is not khabar's own unedited matrix.
    """
    path = user_path(out)
    check_matrix_file(path, overwrite=overwrite)
    is_distinct = len({*ids, "id"}) > len(ids)
    names = list(ids) if is_distinct else [f"{name} ({number})" for number, name in enumerate(ids, 1)]
    if path.suffix.lower() == ".csv":
        write_table(pl.DataFrame(matrix, names, orient="row").insert_column(0, pl.Series("id", ids)), path)
        return
    with atomic_path(path) as draft:
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            file.write(_ARFF_OPENING)
            file.writelines(f"@attribute '{name.translate(_ESCAPES)}' numeric\n" for name in names)
            file.write("\n@data\n")
            np.savetxt(file, matrix, "%.7g", ",")
        note_checksum(draft)


def _is_own_matrix(path: Path) -> bool:
    with path.open("rb") as file:
        if path.suffix.lower() == ".arff":
            return file.read(len(_ARFF_OPENING)) == _ARFF_OPENING.encode() and not has_changed(path)
        lines = sum(1 for _ in file)
    columns = untouched_columns(path)
    return columns[:1] == ["id"] and len(columns) == lines
