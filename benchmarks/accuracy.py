"""Score khabar's defaults beside its peers, on Parquet files with `title` or `text`, and the task's answers.

The answers are in `label` for topics, `story` for stories, and `summary` for summaries, where a `story` column groups
the articles of one summary. khabar sees none of them. The peers need `pip install -r benchmarks/requirements.txt`.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
import rivals
from fit_stories import scores as story_scores
from sklearn.metrics import adjusted_rand_score

import khabar
from khabar.metrics.rouge import rouge, rouge_words

Scores = tuple[dict[str, float], dict[str, float]]  # khabar's, and the peers'


def topics(corpus: pl.DataFrame) -> Scores:
    truth = corpus["label"].to_list()
    given = corpus.select("^(title|text)$")
    count = len(set(truth))
    ours = {"khabar": khabar.topics(given).labels, "khabar, count given": khabar.topics(given, count).labels}

    def scored(labels_by_method: dict) -> dict[str, float]:
        return {name: adjusted_rand_score(truth, list(map(str, labels))) for name, labels in labels_by_method.items()}

    return scored(ours), scored(rivals.topic_labels(given, count))


def stories(corpus: pl.DataFrame) -> Scores:
    truth = corpus["story"].to_list()

    def b_cubed(labels: list) -> float:
        return story_scores(np.array(truth), np.array(list(map(str, labels))))["B-cubed F1"]

    ours = b_cubed(khabar.stories(corpus.select("^(title|text|date)$")).labels)
    cuts = rivals.story_cuts(corpus.select("^(title|text)$"))
    return {"khabar": ours}, {name: max(map(b_cubed, cuts[name])) for name in cuts}


def summaries(corpus: pl.DataFrame) -> Scores:
    """Score summaries at the references' median length: in words for groups, and else as a share of the text."""
    is_grouped = "story" in corpus.columns
    tasks = corpus.group_by("story" if is_grouped else pl.int_range(pl.len()), maintain_order=True).agg(
        pl.col("text").str.join("\n\n"), pl.first("summary")
    )
    wanted, whole = (np.array([len(words) for words in rouge_words(tasks[name])]) for name in ("summary", "text"))
    given = corpus.select("^(title|text|story)$")
    if is_grouped:
        budgets = np.full(len(tasks), int(np.median(wanted)))
        ours = khabar.summarize(given, group_by="story", words=int(budgets[0]))
    else:
        ratio = round(float(np.median(wanted / whole)), 2)
        budgets = ratio * whole
        ours = khabar.summarize(given, ratio=ratio)

    def score(extracts: list[str]) -> float:
        return rouge(extracts, tasks["summary"]).select("rouge1", "rouge2").to_numpy().mean()

    peers = rivals.extracts(tasks["text"].to_list(), budgets, ours[0].language)
    return {"khabar": score(ours.table["summary"].to_list())}, {name: score(peers[name]) for name in peers}


def main() -> int:
    tasks = {task.__name__: task for task in (topics, stories, summaries)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("corpora", nargs="+", type=Path)
    options = parser.parse_args()
    rows = []
    for path in options.corpora:
        ours, peers = tasks[options.task](pl.read_parquet(path))
        rows.append(ours | {"best peer": max(peers.values())} | peers)
        show(path.stem, rows[-1])
    means = pl.DataFrame(rows).mean().row(0, named=True)
    show("mean", means)
    return int(means["khabar"] < means["best peer"])


def show(name: str, scores: dict[str, float]) -> None:
    print(f"{name:24}", " | ".join(f"{method} {score:.3f}" for method, score in scores.items()), flush=True)


if __name__ == "__main__":
    raise SystemExit(main())
