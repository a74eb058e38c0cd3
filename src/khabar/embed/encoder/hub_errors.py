"""Why a model cannot be had, in one line that ends with the way out."""

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from khabar.errors import ModelError
from khabar.paths import user_path

WORDS_ALONE = ", or run on words alone with --embedder tfidf"


def model_error(model: str, cause: str, remedy: str) -> ModelError:
    return ModelError(f"Cannot use the model {model}: {cause}. {remedy}{WORDS_ALONE}.")


def damaged(model: str, file: Path) -> ModelError:
    if user_path(model).is_dir():
        return model_error(model, f"{file.name} is damaged", "Copy that file again")
    # The snapshot holds only links: the whole of the model's cache folder has to go.
    folder = next((parent for parent in file.parents if parent.name.startswith("models--")), file)
    return model_error(model, f"{file.name} is damaged", f"Delete {folder} to download it again")


@contextmanager
def failures_explained(model: str) -> Iterator[None]:
    chatter = logging.getLogger("huggingface_hub")
    level = chatter.level
    chatter.setLevel(logging.CRITICAL)
    try:
        yield
    except ModelError:
        raise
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
