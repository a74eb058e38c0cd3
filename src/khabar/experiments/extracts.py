"""What the summarisers learn from, and which sentences they get wrong."""

import json
from collections.abc import Sequence

import numpy as np
import polars as pl

from khabar.experiments.extras import loss_curves
from khabar.experiments.figures import curves
from khabar.experiments.folds import Folds
from khabar.experiments.mistakes import BEST, MISPLACED
from khabar.experiments.outcome import Outcome
from khabar.experiments.parts import Chart, Section, Table, chart
from khabar.summaries.features import rank_features
from khabar.train.summarizer_examples import Examples

PARTS = 10


def corpus_section(examples: Examples, with_features: bool) -> Section:
    sentences, labels = examples.sentences, examples.labels
    rows = pl.DataFrame({"group": sentences.groups, "words": sentences.words.lengths, "chosen": labels})
    per_article = rows.group_by("group").agg(
        sentences=pl.len(),
        words=pl.sum("words"),
        reference_sentences=pl.sum("chosen"),
        reference_words=pl.col("words").filter("chosen").sum(),
    )
    value, chosen = pl.col("value"), pl.col("chosen")
    counts = (
        per_article.drop("group").cast(pl.Int64).unpivot(variable_name="count").group_by("count", maintain_order=True)
    )
    spread = counts.agg(total=value.sum(), mean=value.mean(), fewest=value.min(), most=value.max())
    parts = [Table("corpus", "In all, and for each article", spread)]
    if with_features:
        long = (
            examples.features.cast(pl.Float64)
            .with_columns(chosen=labels)
            .unpivot(index="chosen", variable_name="feature")
        )
        means = long.group_by("feature", maintain_order=True).agg(
            mean=value.mean(), sd=value.std(), chosen=value.filter(chosen).mean(), others=value.filter(~chosen).mean()
        )
        parts.append(Table("features", "Each feature, and its mean in the reference's sentences and the others", means))
        parts.append(Table("feature_rankings", "Each feature's worth", rank_features(examples.features, labels)))
    note = "These describe the whole corpus. A learner ranks the features again, on its own training articles alone."
    return Section("The corpus", note, parts)


def training_section(order: Sequence[Outcome]) -> Section:
    trained = [outcome for outcome in order if outcome.settings.get("trained")]
    rows = [(it.method, run["seed"], json.dumps(run["settings"])) for it in trained for run in it.runs]
    tuned = pl.DataFrame(rows, ["method", "seed", "settings"], orient="row")
    parts: list[Table | Chart] = [Table("settings", "The settings that each run chose", tuned, True)] if rows else []
    best_of_kind = {it.method.partition("?")[0]: it for it in reversed(trained) if it.runs[0]["losses"]}
    for name, outcome in best_of_kind.items():
        losses = dict(zip(("training", "validation"), np.array(outcome.runs[0]["losses"]).T.tolist(), strict=True))
        parts.append(loss_curves(losses, f"{outcome.method}: cross-entropy in its first run", f"loss_{name}"))
    return Section("Training", "Settings and stopping are chosen on a fifth of each run's training articles.", parts)


def error_section(folds: Folds, order: Sequence[Outcome], ids: pl.Series) -> Section:
    table = folds.examples.sentences.table.with_row_index().with_columns(wanted=folds.examples.labels)
    place = pl.int_range(pl.len()).over("group") * PARTS // pl.len().over("group") + 1
    table = table.with_columns(id=ids.gather(table["row"]), place=place)
    table = table.filter(pl.col("group").is_in([group for fold in folds.held_out for group in fold]))
    shares, counts, parts = {"the references": _by_place(table, "wanted")}, [], []
    for rank, outcome in enumerate(order, 1):
        marked = table.with_columns(chosen=pl.col("index").is_in([it for run in outcome.runs for it in run["chosen"]]))
        wrong = marked.filter(pl.col("chosen") != pl.col("wanted"))
        counts.append((outcome.method, int(wrong["chosen"].sum()), int(wrong["wanted"].sum())))
        if rank <= BEST or rank == len(order):
            shares[outcome.method] = _by_place(marked, "chosen")
            kind = pl.when("chosen").then(pl.lit("false positive")).otherwise(pl.lit("false negative"))
            drawn = wrong[np.random.RandomState(folds.seeds[0]).permutation(len(wrong))[:MISPLACED]]
            rows = drawn.select("id", mistake=kind, tenth="place", sentence="text")
            parts.append(Table(f"mistakes_{rank}", f"{outcome.method}: {len(rows)} of {len(wrong):,}", rows, True))
    totals = pl.DataFrame(counts, ["method", "false_positives", "false_negatives"], orient="row")
    panels = {"Share of sentences chosen": shares}
    bias = chart("position", "Bias by position", curves, panels=panels, axis="Tenth of the article", stars={})
    note = "A false positive is chosen but not in the reference. Samples are from the three best and the weakest."
    return Section("Mistakes", note, [bias, Table("mistakes", "Sentences wrongly taken or left", totals, True), *parts])


def _by_place(table: pl.DataFrame, flag: str) -> tuple[list[int], list[float]]:
    shares = table.group_by("place").agg(pl.mean(flag)).sort("place")
    return shares["place"].to_list(), shares[flag].to_list()
