"""Run a command, then print its exit status, seconds and peak bytes: `python stopwatch.py COMMAND...`.

A child's peak memory starts from its parent's, so the parent has to be this small process rather than the race.
"""

import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    start = time.perf_counter()
    status = subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=sys.stderr)
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(status, seconds, peak if sys.platform == "darwin" else peak * 1024)
