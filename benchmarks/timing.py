"""One whole process on the clock, with cold caches."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

KHABAR = Path(sys.executable).with_name("khabar")
STOPWATCH = Path(__file__).resolve().with_name("stopwatch.py")


def timed(command: Sequence[str | Path], folder: Path | None = None, **variables: str) -> tuple[float, float]:
    """Its seconds and peak megabytes. A command that fails raises `ChildProcessError`, with its last lines."""
    # OPENBLAS_ settings can hold the peers to slower kernels.
    environment = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")} | variables
    with tempfile.TemporaryDirectory() as cache:
        environment |= {"KHABAR_CACHE_DIR": f"{cache}/khabar", "NUMBA_CACHE_DIR": f"{cache}/numba"}
        words = [sys.executable, "-S", STOPWATCH, *command]
        done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True, errors="replace")
    if not done.stdout.startswith("0 "):
        raise ChildProcessError("\n  ".join([" ".join(map(str, command)), *done.stderr.splitlines()[-8:]]))
    _, seconds, peak = map(float, done.stdout.split())
    return seconds, peak / 1e6
