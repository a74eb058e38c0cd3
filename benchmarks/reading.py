"""Time the reader against plain Polars on a CSV of invented articles, each in a fresh process.

Usage: python benchmarks/reading.py [ROWS]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl

READERS = {
    "polars": ("import polars as pl", "pl.read_csv(path)"),
    "khabar": ("from khabar.corpus.read import read_corpus", "read_corpus(path)"),
    "khabar, in chunks": (
        "from khabar.corpus.read import read_chunks",
        "for _ in read_chunks(path, rows=20_000): pass",
    ),
}
SENTENCE = 'کراچی میں پیر کو تیز بارش ہوئی، اور حکام نے کہا کہ "مزید بارش" کا امکان ہے, جس سے سڑکیں بند ہو سکتی ہیں۔ '
RUNS = 3


def write_articles(path: Path, rows: int) -> None:
    number = pl.int_range(rows)
    pl.select(
        id=number,
        title=pl.format("کراچی میں بارش {}", number),
        text=pl.format("{} {}", number, pl.lit((SENTENCE * 5 + "\n") * 3)),
        date=(pl.datetime(2024, 1, 1) + pl.duration(minutes=number)).dt.to_string("%d/%m/%Y %H:%M"),
        source=pl.format("Outlet {}", number % 20),
        url=pl.format("https://example.com/{}", number),
    ).write_csv(path)


def measure(imports: str, statement: str, path: Path) -> float:
    """The least seconds of a few runs, from the first import to the result."""
    code = f"import time; start = time.perf_counter(); path = {os.fspath(path)!r}\n{imports}\n{statement}\n"
    code += "print(time.perf_counter() - start)"
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(RUNS))


def main() -> int:
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "articles.csv")
        write_articles(path, rows)
        print(f"{rows:,} articles, {path.stat().st_size / 1e6:.0f} MB")
        seconds = {name: measure(*reader, path) for name, reader in READERS.items()}
    for name, taken in seconds.items():
        print(f"{name:20}{taken:6.2f} s")
    budget = 2 * seconds["polars"] + 1
    print(f"{'budget':20}{budget:6.2f} s (twice Polars, plus a second)")
    return int(seconds["khabar"] > budget)


if __name__ == "__main__":
    sys.exit(main())
