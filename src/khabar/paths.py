"""Paths as users type them."""

import os
from pathlib import Path

AnyPath = str | os.PathLike[str]


def user_path(given: AnyPath) -> Path:
    """Read a leading `~` as the home folder, which Python and Windows' shells leave undone."""
    return Path(os.path.expanduser(given))  # noqa: PTH111 - Path.expanduser raises on a name such as ~draft.csv
