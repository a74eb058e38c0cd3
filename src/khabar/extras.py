"""Packages that the core does without."""

from importlib.util import find_spec

from khabar.errors import ModelError


def require(extra: str, needer: str, *modules: str) -> None:
    """Refuse at once if a module is missing. Nothing is imported, since these take seconds to load."""
    for module in modules:
        if find_spec(module) is None:
            raise ModelError(f'{needer} needs the package {module}: run pip install ".[{extra}]".')
