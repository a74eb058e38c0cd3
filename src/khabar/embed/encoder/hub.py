"""A model's files, from a folder or the Hugging Face cache. Only a file that is missing causes a network call."""

import errno
import logging
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from khabar import progress
from khabar.corpus.output.own_tables import checksum
from khabar.errors import ModelError
from khabar.paths import user_path

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.safetensors"
WORDS_ALONE = ", or run on words alone with --embedder tfidf"


class Pin(NamedTuple):
    commit: str
    weights_sha256: str


# The default models. Saved digests depend on their vectors, so they must not follow a change on the hub.
PINS = {
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": Pin(
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"
    ),
    "sentence-transformers/all-MiniLM-L6-v2": Pin(
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"
    ),
}


def required_file(model: str, name: str) -> Path:
    if file := optional_file(model, name):
        return file
    raise model_error(model, f"it has no {name}", f"Choose a model with {CONFIG}, {TOKENIZER} and {WEIGHTS}")


def optional_file(model: str, name: str) -> Path | None:
    """Find the file on this disk, downloading it if need be. None means that the model has no such file."""
    folder = user_path(model)
    if folder.is_dir():
        return folder / name if (folder / name).is_file() else None

    from huggingface_hub import try_to_load_from_cache

    with _failures_explained(model):
        commit = commit_of(model)
        cached = try_to_load_from_cache(model, name, revision=commit)
        if cached is None:
            return _download(model, name, commit)
    return Path(cached) if isinstance(cached, str) else None


def commit_of(model: str) -> str | None:
    """Choose the one commit that all of a model's files come from. None means a folder, or the hub's newest."""
    if user_path(model).is_dir():
        return None
    pin = PINS.get(model)
    if pin is None:
        config = _cached(model, CONFIG)  # the first file that is fetched
        return config.parent.name if config else None
    # Most commits change only a model's card. One that is here already, with the pinned weights, needs no download.
    weights = _cached(model, WEIGHTS, pin.commit) or _cached(model, WEIGHTS)
    if weights and weights.parent.name != pin.commit and _cached_sha256(weights) == pin.weights_sha256:
        return weights.parent.name
    return pin.commit


def _cached(model: str, name: str, commit: str | None = None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    file = try_to_load_from_cache(model, name, revision=commit)
    return Path(file) if isinstance(file, str) else None


def sha256(file: Path) -> str:
    """Give a file's hash, without reading it if the hub's cache has named it by its hash."""
    return _promised_sha256(file) or checksum(file)


_cached_sha256 = cache(sha256)  # in the hub's cache, a path never changes its content


def _promised_sha256(file: Path) -> str | None:
    name = file.readlink().name if file.is_symlink() else ""
    return name if re.fullmatch("[0-9a-f]{64}", name) else None


def _download(model: str, name: str, revision: str | None) -> Path | None:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError, RemoteEntryNotFoundError

    config = _cached(model, CONFIG, revision)
    size = 0
    is_weights = name.endswith(".safetensors")
    try:
        # Unlike the download, this call does not retry, so being offline is known at once.
        # An absent file goes on to the download, which notes it in the cache so that later runs do not ask.
        with suppress(RemoteEntryNotFoundError):
            size = get_hf_file_metadata(hf_hub_url(model, name, revision=revision)).size or 0
        folder = Path(constants.HF_HUB_CACHE)
        folder.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(folder).free < size:
            raise OSError(errno.ENOSPC, f"{size / 1e6:.0f} MB do not fit")
        if is_weights:
            progress.log.warning("Downloading %s (%.0f MB), once, into %s.", model, size / 1e6, folder)
        with _download_bar(size if is_weights else None) as bar:
            file = Path(hf_hub_download(model, name, revision=revision, tqdm_class=bar))
    except RemoteEntryNotFoundError:
        return None
    except HfHubHTTPError as error:
        # A mirror's 404 does not say what is missing. The model's settings came from it, so it is this file.
        if config is None or error.response.status_code != 404 or is_weights:
            raise
        absence = config.parents[2] / ".no_exist" / str(revision) / name
        absence.parent.mkdir(parents=True, exist_ok=True)
        absence.touch()
        return None
    if _promised_sha256(file) and sha256(file) != checksum(file):  # the client checks only the length
        file.resolve().unlink()
        file.unlink()
        raise model_error(model, f"{name} was damaged on the way", "Try again")
    return file


@contextmanager
def _download_bar(size: int | None) -> Iterator[Any]:
    """Make a tqdm class that prints nothing. Given a size, it advances a task instead."""
    from huggingface_hub.utils import tqdm

    with progress.task("Downloading the model", size) if size else nullcontext(lambda steps: None) as advance:

        class Bar(tqdm):
            def __init__(self, *args: Any, **options: Any) -> None:
                super().__init__(*args, **{**options, "disable": True})

            def update(self, n: float | None = 1) -> None:
                advance(int(n or 0))

            def update_transfer(self, n: float | None = 1) -> None:
                """Do nothing, which stops a Xet download from counting its bytes on a second bar."""

        yield Bar


def model_error(model: str, cause: str, remedy: str) -> ModelError:
    """Say why a model cannot be used, in one line that ends with the way out."""
    return ModelError(f"Cannot use the model {model}: {cause}. {remedy}{WORDS_ALONE}.")


def damaged(model: str, file: Path) -> ModelError:
    """Say how to replace a damaged file.

    The snapshot holds only links: the whole of the model's cache folder has to go.
    """
    if user_path(model).is_dir():
        return model_error(model, f"{file.name} is damaged", "Copy that file again")
    folder = next((parent for parent in file.parents if parent.name.startswith("models--")), file)
    return model_error(model, f"{file.name} is damaged", f"Delete {folder} to download it again")


@contextmanager
def _failures_explained(model: str) -> Iterator[None]:
    hub_log = logging.getLogger("huggingface_hub")
    level = hub_log.level
    hub_log.setLevel(logging.CRITICAL)
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # the client raises its own, its HTTP library's and its Rust downloader's
        raise model_error(model, *_cause_and_remedy(error)) from error
    finally:
        hub_log.setLevel(level)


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
