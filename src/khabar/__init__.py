"""Topics, stories, summaries and a report from a pile of news, in any language."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

import lazy_loader

from khabar.telemetry import turn_off_telemetry
from khabar.text.language_model import JOBS_WITH_LANGUAGES, language_model

__version__ = "0.2.0"

turn_off_telemetry()  # here, so that it comes before any of khabar's imports, in a Ray worker too

# __init__.pyi lists the public names. Each loads on first use, so that `khabar --help` imports none of them.
_load_public_name, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    """Import a public name, or a module such as `khabar.errors`, when it is first used."""
    if name not in __all__ and name.isidentifier() and find_spec(f"{__name__}.{name}"):
        return import_module(f"{__name__}.{name}")
    if name in JOBS_WITH_LANGUAGES:
        language_model()  # it unpacks while the job's imports run
    return _load_public_name(name)
