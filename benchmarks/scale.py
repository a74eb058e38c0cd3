"""Time each command and its Python call, as whole processes with cold caches, on inputs of several sizes.

Give one corpus, or several to mix their languages. Exits with 1 if ten times the rows take over twelve times as long.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl
from inputs import as_news, recombined
from sklearn.metrics import adjusted_rand_score

KHABAR, STOPWATCH = Path(sys.executable).with_name("khabar"), Path(__file__).with_name("stopwatch.py")
ADDED = 200
# Each job as a command and as a Python call. `add` and `report` work on what `digest` leaves.
JOBS = {
    "topics": ("topics in.parquet --out topics.parquet", "topics('in.parquet').articles"),
    "stories": ("stories in.parquet --out stories.parquet", "stories('in.parquet').articles"),
    "summarize": ("summarize in.parquet --out summaries.parquet", "summarize('in.parquet')"),
    "clean": ("clean in.parquet --out clean.parquet --overwrite", "clean('in.parquet')"),
    "digest": ("digest in.parquet --out command", "digest('in.parquet', 'python')"),
    "add": ("add command more.parquet", "load('python').add('more.parquet').save()"),
    "report": ("report command --out brief.html", "load('python').report('brief.html')"),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--label-column", default="label")
    parser.add_argument("--rows", nargs="+", type=int, default=[200, 5000, 100_000])
    parser.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--ways", nargs="+", choices=["command", "python"], default=["command", "python"])
    options = parser.parse_args()
    seconds: dict[tuple[str, str], dict[int, float]] = {}
    print(f"{'rows':>9} {'job':10} {'way':8} {'seconds':>8} {'peak MB':>8} {'ARI':>6}")
    for rows in options.rows:
        with tempfile.TemporaryDirectory() as name:
            labels = write_inputs(Path(name), options.corpora, options.label_column, rows)
            for job, way in itertools.product(options.only, options.ways):
                took, peak = run(job, way, Path(name))
                seconds.setdefault((job, way), {})[rows] = took
                score = ""
                if (job, way) == ("topics", "command"):
                    found = pl.read_parquet(Path(name, "topics.parquet"), columns=["topic"])["topic"].fill_null(-1)
                    score = f"{adjusted_rand_score(labels, found):.3f}"
                print(f"{rows:9,} {job:10} {way:8} {took:8.1f} {peak / 1e6:8.0f} {score:>6}", flush=True)
    steps = [pair for times in seconds.values() for pair in itertools.pairwise(sorted(times.items()))]
    return int(any(slow / quick > 1.2 * many / few for (few, quick), (many, slow) in steps))


def write_inputs(folder: Path, corpora: list[str], label_column: str, rows: int) -> pl.Series:
    each = -(-(rows + ADDED) // len(corpora))
    articles = as_news(pl.concat(recombined(corpus, label_column, each) for corpus in corpora))
    articles.drop("label").head(rows).write_parquet(folder / "in.parquet", row_group_size=20_000)
    articles.drop("label").slice(rows, ADDED).write_parquet(folder / "more.parquet")
    return articles["label"].head(rows)


def run(job: str, way: str, folder: Path) -> tuple[float, float]:
    command, call = JOBS[job]
    words = [KHABAR, *command.split()] if way == "command" else [sys.executable, "-c", f"import khabar; khabar.{call}"]
    environment = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}
    with tempfile.TemporaryDirectory() as cache:
        environment["KHABAR_CACHE_DIR"] = cache
        done = subprocess.run(
            [sys.executable, "-S", STOPWATCH, *words], cwd=folder, env=environment, capture_output=True, text=True
        )
    status, took, peak = map(float, done.stdout.split())
    if status:
        sys.exit(f"{job} failed: {done.stderr[-2000:]}")
    return took, peak


if __name__ == "__main__":
    raise SystemExit(main())
