"""Fit the weights that decide whether two groups of articles are one event, and check them on corpora left out.

Usage: python benchmarks/fit_stories.py articles|embedded-headlines|headlines CORPUS[:WEIGHT] ...

Each corpus has a `story` column, in which an article that stands alone has a value of its own. The script prints the
weights for `story_model/tuning.py`, and each corpus's scores under weights that were fitted without it.
"""

import sys
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import scipy.sparse as sp
from sklearn.linear_model import LogisticRegression

from khabar.analysis.documents import analyse_corpus
from khabar.corpus.read import read_corpus
from khabar.corpus.sample import text_keys
from khabar.story_model import tuning
from khabar.story_model.events import event_odds, log_odds
from khabar.story_model.find import embed
from khabar.story_model.graph import best_partners
from khabar.story_model.groups import Reports
from khabar.story_model.options import StoryOptions
from khabar.story_model.pairs import dot_products
from khabar.story_model.stream import Stream, sorted_leads

# Each kind's present weights, and what is added to the fitted ones. A wrong merge is worse than a missed one, so full
# articles need a chance of about 0.6, or 0.7 without dates. Crowded headlines need less, as a story of hundreds must
# gather through many doubtful merges. These amounts were chosen with all the corpora in view.
ARTICLE_SHIFTS = {"bias": -0.8, "dated": 0.5, "log_days_apart": 0.2, "log_silence": -0.3, "undated_crowding": 0.75}
KINDS = {
    "articles": (tuning.ARTICLE_WEIGHTS, ARTICLE_SHIFTS),
    "embedded-headlines": (tuning.EMBEDDED_HEADLINE_WEIGHTS, {"crowding": 0.95}),
    "headlines": (tuning.HEADLINE_WEIGHTS, {"crowding": 0.65}),
}
UNDATED_WEIGHT = 0.3
EXAMPLES_A_CORPUS = 500  # the total weight of each, so that a large one does not outvote the rest


@dataclass(frozen=True)
class LabelledGroups(Reports):
    """Groups that also know the share of their articles that each true story has."""

    truth: sp.csr_array


def stream_of(corpus: pl.DataFrame, kind: str) -> tuple[Stream, np.ndarray]:
    columns = [name for name in ("title", "text", "date") if name in corpus.columns]
    if kind != "articles" and "title" in columns and "text" in columns:
        columns.remove("text")
    articles = read_corpus(corpus.select(columns)).articles
    documents = analyse_corpus(articles.with_columns(text_keys(articles), story=pl.lit(None, pl.Int64)))
    language = documents.analyser.languages[0]
    options = StoryOptions("auto" if kind == "embedded-headlines" else "tfidf")
    leads = sorted_leads(documents, documents.articles)
    positions = leads.articles["position"]
    embeddings = embed(documents, positions, options, {language: np.ones(len(documents), bool)})
    truth = corpus["story"].rank("dense").gather(positions).to_numpy().astype(int) - 1
    return Stream.of(documents, leads, language, np.arange(len(documents)), embeddings), truth


def thinned(corpus: pl.DataFrame) -> pl.DataFrame:
    """Drop articles until many stand alone, as in a real stream."""
    random = np.random.RandomState(0)
    stories = corpus["story"].rank("dense").to_numpy()
    chances = 0.1 + 0.9 * random.rand(stories.max() + 1) ** 2
    return corpus.filter(random.rand(len(corpus)) < chances[stories])


def decisions(stream: Stream, truth: np.ndarray, weights: dict[str, float]) -> pl.DataFrame:
    """Merge a little too far under those weights, and note each best pair with the share of it that is right."""
    stories = stream.of_reports(truth)
    one_hot = sp.csr_array((np.ones(len(stories), np.float32), (np.arange(len(stories)), stories)))
    reports = {field.name: getattr(stream.reports, field.name) for field in fields(Reports)}
    noted = []

    def score(groups: LabelledGroups, pairs: np.ndarray) -> np.ndarray:
        features = groups.compare(pairs) | groups.conflicts(pairs)
        odds = log_odds(features, weights) + 1
        partners, _ = best_partners(len(groups), pairs, odds)
        is_best = (partners[pairs] == pairs[::-1]).any(axis=0) & (odds > -3)
        sizes = groups.sizes[pairs]
        features |= {"right": dot_products(groups.truth, pairs), "weight": sizes.prod(axis=0) / sizes.sum(axis=0)}
        noted.append(pl.DataFrame(features).cast(pl.Float64).filter(is_best))
        return odds

    replace(stream, reports=LabelledGroups(**reports, truth=one_hot)).events(score)
    return pl.concat(noted).with_columns(pl.col("weight") / pl.sum("weight") * EXAMPLES_A_CORPUS)


def fit(examples: pl.DataFrame, kind: str) -> dict[str, float]:
    present, added = KINDS[kind]
    names = [name for name in present if name != "bias"]
    rows = np.tile(examples.select(names).to_numpy(), (2, 1))
    weights = np.concatenate([examples["weight"] * examples["right"], examples["weight"] * (1 - examples["right"])])
    model = LogisticRegression(max_iter=1000).fit(rows, np.repeat([1, 0], len(examples)), weights.clip(0))
    fitted = {"bias": model.intercept_[0], **dict(zip(names, model.coef_[0], strict=True))}
    return {name: round(float(weight + added.get(name, 0)), 2) for name, weight in fitted.items()}


def scores(truth: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    cells = pl.DataFrame({"truth": truth, "found": labels})
    both, true, found = (
        cells.select(pl.len().over(by)).to_series().to_numpy() for by in (cells.columns, *cells.columns)
    )
    precision = (both / found).mean()
    recall = (both / true).mean()
    found_scores = {
        "B-cubed F1": 2 * precision * recall / (precision + recall),
        "pair F1": 2 * (both - 1).sum() / (true + found - 2).sum(),
        "pair precision": (both - 1).sum() / (found - 1).sum(),
    }
    return {name: round(float(score), 3) for name, score in found_scores.items()}


def main(kind: str, *given: str) -> None:
    whole = {}
    examples = {}
    for argument in given:
        path, _, weight = argument.partition(":")
        corpus = read_corpus(Path(path)).original
        whole[path] = stream_of(corpus, kind)
        versions = [(whole[path], 1.0), (stream_of(thinned(corpus), kind), 1.0)]
        if kind == "articles" and "date" in corpus.columns:
            versions.append((stream_of(corpus.drop("date"), kind), UNDATED_WEIGHT))
        examples[path] = pl.concat(
            decisions(*version, KINDS[kind][0]).with_columns(pl.col("weight") * share * float(weight or 1))
            for version, share in versions
        )
    print(fit(pl.concat(examples.values()), kind))
    for path, (stream, truth) in whole.items():
        weights = fit(pl.concat(rows for other, rows in examples.items() if other != path), kind)
        labels = stream.events(partial(event_odds, weights=weights))
        print(f"{Path(path).stem}, left out: {scores(truth, labels)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
