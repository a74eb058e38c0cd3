"""A model's files, from a folder or the Hugging Face cache. Only a file that is missing causes a network call."""

import errno
import hashlib
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from khabar import progress
from khabar.embed.hub_errors import failures_explained, model_error

CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
SAFETENSORS = ".safetensors"


def required_file(model: str, name: str) -> Path:
    if file := optional_file(model, name):
        return file
    raise model_error(model, f"it has no {name}", f"Choose a model with {CONFIG}, {TOKENIZER} and {WEIGHTS}")


def optional_file(model: str, name: str) -> Path | None:
    """The file on this disk, downloaded if need be, or None if the model has no such file."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder / name if (folder / name).is_file() else None

    from huggingface_hub import try_to_load_from_cache

    with failures_explained(model):
        cached = try_to_load_from_cache(model, name)
        if cached is None:
            return _download(model, name)
    return Path(cached) if isinstance(cached, str) else None


def promised_sha256(file: Path) -> str | None:
    """The hub's cache names a large file by its hash."""
    return name if file.is_symlink() and re.fullmatch("[0-9a-f]{64}", name := file.readlink().name) else None


def sha256(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _download(model: str, name: str) -> Path | None:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
    from huggingface_hub.errors import HfHubHTTPError, RemoteEntryNotFoundError

    # Stay on the commit that the first file came from, so that one model never mixes two revisions.
    config = try_to_load_from_cache(model, CONFIG)
    revision = Path(config).parent.name if isinstance(config, str) else None
    size, is_weights = 0, name.endswith(SAFETENSORS)
    try:
        # Unlike the download, this call does not retry, so being offline is known at once.
        # An absent file goes on to the download, which notes it in the cache so that later runs do not ask.
        with suppress(RemoteEntryNotFoundError):
            size = get_hf_file_metadata(hf_hub_url(model, name, revision=revision)).size or 0
        cache = Path(constants.HF_HUB_CACHE)
        cache.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(cache).free < size:
            raise OSError(errno.ENOSPC, f"{size / 1e6:.0f} MB do not fit")
        if is_weights:
            progress.log.warning("Downloading %s (%.0f MB), once, into %s.", model, size / 1e6, cache)
        with _download_bar(size if is_weights else None) as bar:
            file = Path(hf_hub_download(model, name, revision=revision, tqdm_class=bar))
    except RemoteEntryNotFoundError:
        return None
    except HfHubHTTPError as error:
        # A mirror's 404 does not say what is missing. The model's settings came from it, so it is this file.
        if not isinstance(config, str) or error.response.status_code != 404 or is_weights:
            raise
        absence = Path(config).parents[2] / ".no_exist" / str(revision) / name
        absence.parent.mkdir(parents=True, exist_ok=True)
        absence.touch()
        return None
    if (promised := promised_sha256(file)) and promised != sha256(file):  # the client checks only the length
        file.resolve().unlink()
        file.unlink()
        raise model_error(model, f"{name} was damaged on the way", "Try again")
    return file


@contextmanager
def _download_bar(size: int | None) -> Iterator[Any]:
    """A tqdm class that prints nothing. Given a size, it advances a task instead."""
    from huggingface_hub.utils import tqdm

    with progress.task("Downloading the model", size) if size else nullcontext(lambda steps: None) as advance:

        class Bar(tqdm):
            def __init__(self, *args: Any, **options: Any) -> None:
                super().__init__(*args, **{**options, "disable": True})

            def update(self, n: float | None = 1) -> None:
                advance(int(n or 0))

            def update_transfer(self, n: float | None = 1) -> None:
                """Having this stops a Xet download from counting its bytes on a second bar."""

        yield Bar
