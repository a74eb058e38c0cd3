"""Race khabar against BERTopic, Topeax and sentence-transformers, as whole processes with cold caches.

Exits with 1 if a contestant fails or a target is missed.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from contestants import MODEL
from timing import KHABAR, timed
from verdict import Result, announce, is_short, print_table, targets

from khabar.corpus.read import read_corpus
from khabar.errors import InputError, KhabarError
from khabar.parallel import core_count

HERE = Path(__file__).resolve().parent
OURS = ["help", "topics", "digest", "encoder"]
PEERS = ["sentence-transformers", "bertopic", "topeax"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="any file or folder that khabar reads")
    parser.add_argument("--label-column", help="the true topics, for ARI; no contestant sees them")
    parser.add_argument("--only", nargs="+", choices=OURS + PEERS, default=OURS + PEERS)
    parser.add_argument("--peers", metavar="PYTHON", help="a Python that has the peers (default: make .venv-peers)")
    options = parser.parse_args()

    articles, labels = read_articles(options.corpus, options.label_column)
    peers = options.peers
    if set(options.only) & set(PEERS):
        peers = peers or peers_environment()
        prepare(peers, f"import sentence_transformers as s; s.SentenceTransformer({MODEL!r})")
    if set(options.only) & {"topics", "digest", "encoder"}:
        fetch_both = "from khabar.embed.encoder import *; Encoder(MULTILINGUAL).space, Encoder(ENGLISH).space"
        prepare(sys.executable, fetch_both)

    print(f"{len(articles):,} articles, {core_count()} cores")
    results = {}
    for name in dict.fromkeys(options.only):
        print(f"Running {name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            if result := run(name, articles, Path(folder), peers):
                results[name] = result
    print_table(results, labels)
    return announce(targets(results, is_short(articles))) or int(results.keys() != set(options.only))


def read_articles(path: str, label_column: str | None) -> tuple[pl.DataFrame, np.ndarray | None]:
    """The usable articles with only the columns that khabar knows, and their labels as numbers (-1 for none)."""
    corpus = read_corpus(Path(path))
    usable = corpus.articles["reason"].is_null()
    roles = [role for role in corpus.articles.columns if corpus.columns.get(role) not in (None, label_column)]
    articles = corpus.articles.filter(usable).select(*dict.fromkeys(["text", *roles]))
    if label_column is None:
        return articles, None
    if label_column not in corpus.original.columns:
        raise InputError(f"{path} has no column {label_column!r}: choose one of {', '.join(corpus.original.columns)}.")
    labels = corpus.original[label_column].filter(usable).cast(pl.String)
    return articles, labels.rank("dense").cast(pl.Int64).fill_null(-1).to_numpy()


def peers_environment() -> str:
    folder = HERE.parent / ".venv-peers"
    wanted = HERE / "requirements.txt"
    python = str(folder / "bin" / "python")
    installed = folder / "requirements.txt"
    if not installed.exists() or installed.read_text() != wanted.read_text():
        print(f"Installing the peers into {folder}, once. With PyTorch they take several GB.", flush=True)
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", wanted], check=True)
        shutil.copy(wanted, installed)  # last, so that an interrupted install is taken up again
    return python


def prepare(python: str, code: str) -> None:
    """Download models before the clock starts."""
    done = subprocess.run([python, "-c", code], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{python} cannot load its model: " + done.stderr.strip().rpartition("\n")[2])


def run(name: str, articles: pl.DataFrame, folder: Path, peers: str) -> Result | None:
    source = folder / "articles.parquet"
    saved = folder / "result.npz"
    articles.write_parquet(source)
    commands: dict[str, list[str | Path]] = {
        "help": [KHABAR, "--help"],
        "topics": [KHABAR, "topics", source, "--out", folder / "topics.jsonl"],
        "digest": [KHABAR, "digest", source, "--out", folder / "digest"],
    }
    script: list[str | Path] = [
        peers if name in PEERS else sys.executable,
        HERE / "contestants.py",
        name,
        source,
        saved,
    ]
    try:
        cost = timed(commands.get(name, script), HF_HUB_OFFLINE="1")  # nobody is timed asking the hub for updates
    except ChildProcessError as error:
        print(f"{name} FAILED: {error}")
        return None
    return Result(*cost, **read_output(name, folder))


def read_output(name: str, folder: Path) -> dict:
    if name in ("topics", "digest"):
        topic = {"topic": pl.Int64()}
        if name == "topics":
            rows = pl.read_ndjson(folder / "topics.jsonl", schema=topic)
        else:
            rows = pl.read_csv(folder / "digest" / "articles.csv", columns=["topic"], schema_overrides=topic)
        return {"topics": rows["topic"].fill_null(-1).to_numpy()}
    return {} if name == "help" else {key: value[()] for key, value in np.load(folder / "result.npz").items()}


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (KhabarError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
