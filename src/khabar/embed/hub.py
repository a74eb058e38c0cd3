"""A model's files, from a folder or the Hugging Face cache. Only a file that is missing causes a network call."""

import errno
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from khabar import progress
from khabar.errors import ModelError

CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"


def model_error(model: str, cause: str, remedy: str) -> ModelError:
    return ModelError(f"Cannot use the model {model}: {cause}. {remedy}, or run on words alone with --embedder tfidf.")


def damaged(model: str, file: Path) -> ModelError:
    if Path(model).expanduser().is_dir():
        return model_error(model, f"{file.name} is damaged", "Copy that file again")
    # The snapshot holds only links: the whole of the model's cache folder has to go.
    folder = next((parent for parent in file.parents if parent.name.startswith("models--")), file)
    return model_error(model, f"{file.name} is damaged", f"Delete {folder} to download it again")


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

    with _failures_explained(model):
        cached = try_to_load_from_cache(model, name)
        if cached is None:
            return _download(model, name)
    return Path(cached) if isinstance(cached, str) else None


def _download(model: str, name: str) -> Path | None:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    # Stay on the commit that the first file came from, so that one model never mixes two revisions.
    config = try_to_load_from_cache(model, CONFIG)
    revision = Path(config).parent.name if isinstance(config, str) else None
    size = 0
    try:
        # Unlike the download, this call does not retry, so being offline is known at once.
        # An absent file goes on to the download, which notes it in the cache so that later runs do not ask.
        with suppress(RemoteEntryNotFoundError):
            size = get_hf_file_metadata(hf_hub_url(model, name, revision=revision)).size or 0
        cache = Path(constants.HF_HUB_CACHE)
        cache.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(cache).free < size:
            raise OSError(errno.ENOSPC, f"{size / 1e6:.0f} MB do not fit")
        if name == WEIGHTS:
            progress.log.warning("Downloading %s (%.0f MB), once, into %s.", model, size / 1e6, cache)
        with _download_bar(size if name == WEIGHTS else None) as bar:
            return Path(hf_hub_download(model, name, revision=revision, tqdm_class=bar))
    except RemoteEntryNotFoundError:
        return None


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


@contextmanager
def _failures_explained(model: str) -> Iterator[None]:
    chatter = logging.getLogger("huggingface_hub")
    level = chatter.level
    chatter.setLevel(logging.CRITICAL)
    try:
        yield
    except Exception as error:  # the client raises its own, its HTTP library's and its Rust downloader's
        raise model_error(model, *_cause_and_remedy(error)) from error
    finally:
        chatter.setLevel(level)


def _cause_and_remedy(error: Exception) -> tuple[str, str]:
    from huggingface_hub import constants
    from huggingface_hub.errors import HFValidationError, OfflineModeIsEnabled

    status = getattr(getattr(error, "response", None), "status_code", None)
    if isinstance(error, HFValidationError):
        return "it is neither a folder nor a model's name", "Check the path"
    if isinstance(error, OfflineModeIsEnabled):
        return "it is not downloaded and HF_HUB_OFFLINE is set", "Unset that for one run"
    if status in (401, 403, 404):
        return f"the hub does not have it or refuses it (HTTP {status})", "Check the name (HF_TOKEN if it is private)"
    if status:
        return f"the hub answered HTTP {status}", "Try again later"
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"the disk that holds {constants.HF_HUB_CACHE} is full ({error.strerror})", "Free some space"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename} cannot be written ({error.strerror})", "Point HF_HOME at another folder"
    detail = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
    return f"it is not downloaded and the network is offline or failing ({detail})", "Connect and try again"
