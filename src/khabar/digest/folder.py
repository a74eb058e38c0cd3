"""A digest's folder: which ones may be written to, and how, without harming what is there."""

import hashlib
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from khabar.errors import OutputError

REPORT, ARTICLES, TOPICS, MANIFEST = "report.html", "articles.csv", "topics.csv", "khabar.json"
FORMAT = 1


def check_folder(folder: Path, overwrite: bool) -> None:
    """Refuse a folder that is not a digest, and a digest whose tables were edited."""
    try:
        if folder.exists() and not folder.is_dir():
            raise OutputError(f"{folder} is a file: give --out a new or empty folder.")
        if not (folder / MANIFEST).exists():
            if any(not path.name.startswith(".") for path in folder.glob("*")):
                raise OutputError(f"{folder} holds other files and is not a digest: give --out a new or empty folder.")
        elif not overwrite and (folder / MANIFEST).read_text("utf-8") != _manifest(folder):
            raise OutputError(f"The digest in {folder} was edited: give --overwrite to replace it, or another --out.")
    except OSError as error:
        raise OutputError(f"{folder} cannot be read ({error.strerror}): give --out another folder.") from error


@contextmanager
def replacing_folder(folder: Path, overwrite: bool) -> Iterator[Path]:
    """A folder to write in, whose files take the place of `folder`'s only if the block ends well."""
    check_folder(folder, overwrite)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".khabar-", dir=folder) as name:
            yield Path(name)
            Path(name, MANIFEST).write_text(_manifest(Path(name)), "utf-8")
            for path in sorted(Path(name).iterdir()):
                path.replace(folder / path.name)
    except OSError as error:
        raise OutputError(f"{folder} cannot be written ({error.strerror}): give --out another folder.") from error


def _manifest(folder: Path) -> str:
    tables = [path for path in (folder / ARTICLES, folder / TOPICS) if path.exists()]
    return json.dumps(
        {"format": FORMAT, "tables": {t.name: hashlib.sha256(t.read_bytes()).hexdigest() for t in tables}}
    )
