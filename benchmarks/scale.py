"""Time each command and its Python call, as whole processes with cold caches, on inputs of several sizes.

Several corpora are mixed in equal parts. Exits with 1 if a target is missed.
"""

import argparse
import itertools
import math
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from inputs import as_news, languages_of, recombined, thinned
from sklearn.metrics import adjusted_rand_score
from timing import KHABAR, timed
from verdict import Result, announce, is_short

ADDED = 1000
PEER_SAMPLE = 1000
# Each job as a command and as a Python call. `add` and `report` work on what `digest` leaves.
JOBS = {
    "topics": ("topics {} --out topics.parquet", "topics('{}').articles"),
    "stories": ("stories {} --out stories.parquet", "stories('{}').articles"),
    "summarize": ("summarize {} --out summaries.parquet", "summarize(Path('{}'))"),
    "clean": ("clean {} --out clean.parquet --overwrite", "clean('{}')"),
    "digest": ("digest {} --out command", "digest('{}', 'python')"),
    "add": ("add command more.parquet", "load('python').add('more.parquet').save()"),
    "report": ("report command --out brief.html", "load('python').report('brief.html')"),
}
# The most seconds and megabytes for a command on full articles in one language.
LIMITS = {
    ("digest", 200): (3, np.inf),
    ("topics", 100_000): (np.inf, 2000),
    ("digest", 100_000): (300, 2000),
    ("topics", 1_000_000): (900, 6000),
    ("digest", 1_000_000): (np.inf, 6000),
}
TIMES_EARLIER = {("digest", 100_000): 2, ("summarize", 100_000): 3}  # as fast as 0.1.0
ADD_SHARE = 0.25  # of the time to make a digest ten times the size of what is added

Verdicts = Iterator[tuple[bool, str]]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--label-column", default="label")
    parser.add_argument("--rows", nargs="+", type=int, default=[200, 5000, 100_000])
    parser.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--ways", nargs="+", choices=["command", "python"], default=["command", "python"])
    parser.add_argument("--format", choices=["parquet", "csv"], default="parquet")
    parser.add_argument("--rare", metavar="LABEL", help="make this label 1%% of the rows, and look for it in `topics`")
    parser.add_argument("--bertopic", action="store_true", help="compare `topics` with BERTopic's embedding time")
    parser.add_argument("--earlier", type=Path, metavar="SRC", help="the src folder of a khabar to time beside this")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the inputs and outputs there")
    options = parser.parse_args()
    results: dict[tuple[str, str], dict[int, Result]] = {}
    scores = {}
    verdicts = []
    embedding = 0.0
    print(f"{'rows':>9} {'job':10} {'way':8} {'seconds':>8} {'peak MB':>8} {'ARI':>6}")
    for rows in sorted(options.rows):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            source = f"in.{options.format}"
            labels, some = write_inputs(folder / source, rows, options)
            is_plain = np.unique_counts(languages_of(some)).counts.max() > 0.95 * len(some) and not is_short(some)
            for job, way in itertools.product(options.only, options.ways):
                result = results.setdefault((job, way), {})[rows] = run(job, way, folder, source)
                score = ""
                if (job, way) == ("topics", "command"):
                    topics = pl.read_parquet(folder / "topics.parquet", columns=["topic", "subtopic"]).fill_null(-1)
                    scores[rows] = adjusted_rand_score(labels, topics["topic"])
                    score = f"{scores[rows]:.3f}"
                    verdicts += rare_topic(topics, labels == options.rare) if options.rare else []
                    if options.bertopic and rows >= 50_000:
                        embedding = embedding or embedding_seconds(some, folder)
                        verdicts += against_bertopic(rows, embedding * rows / result.seconds)
                verdicts += within_limits(job, rows, result) if is_plain and way == "command" else []
                print(
                    f"{rows:9,} {job:10} {way:8} {result.seconds:8.1f} {result.megabytes:8.0f} {score:>6}", flush=True
                )
                if options.earlier and way == "command":
                    verdicts += against_earlier(job, rows, result, run_earlier(job, folder / source, options.earlier))
            if options.keep:
                shutil.copytree(folder, options.keep / str(rows), dirs_exist_ok=True)
    return announce([*verdicts, *growth(results, scores), *adding(results)])


def write_inputs(path: Path, rows: int, options: argparse.Namespace) -> tuple[pl.Series, pl.DataFrame]:
    """Return the labels, which khabar does not see, and a sample of the articles."""
    each = math.ceil((rows + ADDED) * (2 if options.rare else 1) / len(options.corpora))
    articles = as_news(pl.concat(recombined(corpus, options.label_column, each) for corpus in options.corpora))
    if options.rare:
        articles = thinned(articles, options.rare, 0.01)
    given = articles.drop("label").head(rows)
    if path.suffix == ".csv":
        given.write_csv(path)
    else:
        given.write_parquet(path, row_group_size=20_000)
    articles.drop("label").slice(rows, ADDED).write_parquet(path.with_name("more.parquet"))
    return articles["label"].head(rows), pl.DataFrame(given.select("title", "text").head(PEER_SAMPLE).to_dicts())


def run(job: str, way: str, folder: Path, source: str, **variables: str) -> Result:
    command, call = (words.format(source) for words in JOBS[job])
    words = (
        [KHABAR, *command.split()]
        if way == "command"
        else [sys.executable, "-c", f"from pathlib import Path; import khabar; khabar.{call}"]
    )
    return Result(*timed(words, folder, **variables))


def run_earlier(job: str, source: Path, package: Path) -> Result:
    """Run a command of an earlier khabar, in a folder of its own."""
    folder = source.parent / "earlier"
    if not folder.exists():
        folder.mkdir()
        shutil.copy(source.with_name("more.parquet"), folder)
    return run(job, "command", folder, str(source), PYTHONPATH=str(package.resolve()))


def against_earlier(job: str, rows: int, ours: Result, earlier: Result) -> Verdicts:
    print(f"{rows:9,} {job:10} {'earlier':8} {earlier.seconds:8.1f} {earlier.megabytes:8.0f}", flush=True)
    if wanted := TIMES_EARLIER.get((job, rows)):
        ratio = earlier.seconds / ours.seconds
        yield ratio >= wanted, f"{job} on {rows:,} rows {wanted} times as fast as the earlier khabar: {ratio:.2f}"


def adding(results: dict[tuple[str, str], dict[int, Result]]) -> Verdicts:
    added = results.get(("add", "command"), {}).get(10 * ADDED)
    made = results.get(("digest", "command"), {}).get(10 * ADDED)
    if added and made:
        share = added.seconds / made.seconds
        yield share <= ADD_SHARE, f"add of {ADDED:,} rows in {ADD_SHARE} of the digest's time: {share:.2f}"


def embedding_seconds(articles: pl.DataFrame, folder: Path) -> float:
    """For each article, with the model loaded: BERTopic's first step, and so a lower bound on its time."""
    articles.write_parquet(folder / "sample.parquet")
    script = Path(__file__).resolve().with_name("contestants.py")
    timed([sys.executable, script, "sentence-transformers", "sample.parquet", "sample.npz"], folder)
    return np.load(folder / "sample.npz")["encoding_seconds"] / len(articles)


def against_bertopic(rows: int, ratio: float) -> Verdicts:
    wanted = 120 if rows >= 100_000 else 80
    yield ratio >= wanted, f"topics on {rows:,} rows {wanted} times as fast as BERTopic's embedding: {ratio:.0f}"


def within_limits(job: str, rows: int, result: Result) -> Verdicts:
    if limits := LIMITS.get((job, rows)):
        holds = result.seconds <= limits[0] and result.megabytes <= limits[1]
        yield holds, f"{job} on {rows:,} rows within (seconds, MB) {limits}"


def rare_topic(topics: pl.DataFrame, is_rare: pl.Series) -> Verdicts:
    """It is found if one topic or subtopic has an F1 of a half with it."""
    f1 = 2 * pl.sum("is_rare") / (pl.len() + is_rare.sum())
    best = max(topics.with_columns(is_rare=is_rare).group_by(level).agg(f1=f1)["f1"].max() for level in topics.columns)
    yield best >= 0.5, f"{is_rare.sum():,} articles among {len(topics):,} are a topic or subtopic: F1 {best:.2f}"


def growth(results: dict[tuple[str, str], dict[int, Result]], scores: dict[int, float]) -> Verdicts:
    for (job, way), by_rows in results.items():
        for few, many in itertools.pairwise(by_rows):
            ratio = by_rows[many].seconds / by_rows[few].seconds
            yield (
                ratio <= 1.2 * many / few,
                f"{job} ({way}) on {many / few:g} times the rows: {ratio:.1f} times as long",
            )
    for few, many in itertools.pairwise(scores):
        change = scores[many] - scores[few]
        yield change >= -0.02, f"ARI falls by 0.02 at most from {few:,} rows to {many:,}: {change:+.3f}"


if __name__ == "__main__":
    raise SystemExit(main())
