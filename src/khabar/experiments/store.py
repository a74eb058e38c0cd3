"""A bench folder: finished work is kept in it as it comes, and the report is replaced only when it is whole."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from platform import python_version
from typing import Any

from khabar.corpus.files import matches
from khabar.corpus.output.write import atomic_path, check_destination
from khabar.errors import OutputError

WORK = ".khabar-bench"
_OUTPUTS = (
    "report.html",
    "results.csv",
    "assignments.csv",
    "summaries.csv",
    "run.json",
    "tables",
    "figures",
    "matrices",
)
_PACKAGES = "khabar numpy scipy scikit-learn onnxruntime torch transformers umap-learn hdbscan gensim"


@cache
def versions() -> dict[str, str]:
    found = {"python": python_version()}
    for package in _PACKAGES.split():
        with suppress(PackageNotFoundError):
            found[package] = version(package)
    return found


@dataclass(frozen=True)
class Store:
    """Results by what made them. Without a folder, nothing is kept."""

    folder: Path | None
    scope: str = ""

    @property
    def has_runs(self) -> bool:
        return bool(self.folder and any((self.folder / WORK).glob("*.json")))

    def within(self, *scope: object) -> "Store":
        return Store(self.folder, json.dumps([self.scope, *scope], default=sorted))

    def get(self, key: object) -> Any:
        try:
            return json.loads(self._path(key).read_bytes()) if self.folder else None
        except (OSError, ValueError):
            return None

    def kept(self, key: object, make: Callable[[], Any]) -> Any:
        if (found := self.get(key)) is None:
            found = make()
            if self.folder:
                with atomic_path(self._path(key)) as draft:
                    draft.write_text(json.dumps(found))
        return found

    def _path(self, key: object) -> Path:
        digest = hashlib.sha256(json.dumps([versions(), self.scope, key]).encode()).hexdigest()
        return Path(self.folder or "", WORK, f"{digest[:32]}.json")


def check_folder(folder: Path, inputs: Sequence[Path] = ()) -> None:
    check_destination(folder / "results.csv", inputs)
    for path in (path for given in inputs for path in matches(given)):
        if any(path.resolve().is_relative_to(folder.resolve() / name) for name in _OUTPUTS):
            raise OutputError(f"The input {path} would be replaced: give --out another folder.")
    if not (folder / WORK).is_dir() and any(not path.name.startswith(".") for path in folder.glob("*")):
        raise OutputError(f"{folder} holds other files and is not a bench: give --out a new or empty folder.")


@contextmanager
def replacing_outputs(folder: Path) -> Iterator[Path]:
    check_folder(folder)
    try:
        (folder / WORK).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder / WORK) as name:
            yield Path(name)
            for output in _OUTPUTS:
                if (folder / output).is_dir():
                    shutil.move(folder / output, Path(name, f"earlier-{output}"))
                if Path(name, output).exists():
                    Path(name, output).replace(folder / output)
                else:
                    (folder / output).unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"{folder} cannot be written ({error.strerror}): give --out another folder.") from error
