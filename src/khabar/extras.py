"""Packages that the core does without."""

from importlib.util import find_spec

from khabar.errors import ModelError


def require(extra: str, needer: str, *modules: str) -> None:
    """Refuse at once if a module is missing. Nothing is imported, since these take seconds to load."""
    for module in modules:
        if find_spec(module) is None:
            raise ModelError(f"{needer} needs the package {module}: run {_install_command(extra)}.")


def _install_command(extra: str) -> str:
    """Naming the packages themselves works from any folder, whether khabar came from a wheel, a URL or a clone."""
    from importlib.metadata import requires

    lines = (line.replace("'", '"').partition(";") for line in requires("khabar") or ())
    packages = " ".join(f'"{package.strip()}"' for package, _, marker in lines if f'extra == "{extra}"' in marker)
    in_clone = f'pip install ".[{extra}]"'
    # An editable install may be older than the extra.
    return f"pip install {packages} (or, in a clone of khabar, {in_clone})" if packages else in_clone
