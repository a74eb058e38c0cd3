"""Packages that the core does without."""

from importlib.util import find_spec

from khabar.errors import ModelError


def require(extra: str, feature: str, *modules: str) -> None:
    """Refuse at once if a module is missing. Nothing is imported, since these take seconds to load.

    Args:
        extra: The extra in `pyproject.toml` that installs the modules.
        feature: What needs them, as the subject of the error's sentence.
        modules: The names that they are imported by.
    """
    for module in modules:
        if find_spec(module) is None:
            raise ModelError(f"{feature} needs the package {module}: run {_install_command(extra)}.")


def _install_command(extra: str) -> str:
    """Write a command that names the extra's packages, and so works whether khabar came from a wheel or a clone."""
    from importlib.metadata import requires

    packages = []
    for requirement in requires("khabar") or ():
        package, _, marker = requirement.replace("'", '"').partition(";")
        if f'extra == "{extra}"' in marker:
            packages.append(f'"{package.strip()}"')
    in_clone = f'pip install ".[{extra}]"'
    # An editable install may be older than the extra.
    return f"pip install {' '.join(packages)} (or, in a clone of khabar, {in_clone})" if packages else in_clone
