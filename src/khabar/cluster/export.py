"""The article-by-article matrix as a table, or as ARFF for WEKA."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from khabar.corpus.write import atomic_path, check_destination, write_table
from khabar.errors import OutputError
from khabar.types import Floats

_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "%": "\\%", "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def check_matrix_file(path: Path, inputs: Sequence[Path] = ()) -> None:
    if path.suffix.lower() not in (".csv", ".arff"):
        raise OutputError(f"{path} has no extension that a matrix is written in: end it with .csv or .arff.")
    try:
        check_destination(path, inputs, is_table=False)
    except OutputError as error:
        raise OutputError(str(error).replace("--out", "--matrix")) from error


def write_matrix(matrix: Floats, ids: Sequence[str], path: Path) -> None:
    """Rows and columns are in the order of `ids`. ARFF holds numbers alone, so that WEKA clusters it as it is."""
    check_matrix_file(path)
    is_distinct = len({*ids, "id"}) > len(ids)
    names = list(ids) if is_distinct else [f"{name} ({place})" for place, name in enumerate(ids, 1)]
    if path.suffix.lower() == ".csv":
        write_table(pl.DataFrame(matrix, names, orient="row").insert_column(0, pl.Series("id", ids)), path)
        return
    with atomic_path(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.write("@relation articles\n\n")
        file.writelines(f"@attribute '{name.translate(_ESCAPES)}' numeric\n" for name in names)
        file.write("\n@data\n")
        np.savetxt(file, matrix, "%.7g", ",")
