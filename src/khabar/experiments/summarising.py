"""A grid of summarisers, from its first run to its report."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from khabar.corpus.output.write import write_table
from khabar.experiments import extracts
from khabar.experiments.comparison import Rescorer, compare, weighted_mean
from khabar.experiments.folds import Folds
from khabar.experiments.grid import Grid, expanded
from khabar.experiments.outcome import BASELINE, DEFAULT, Outcome, ranked, results_table, runs_table
from khabar.experiments.parts import Section, Table, score_bars, skipped_section
from khabar.experiments.result import Bench, run_record
from khabar.experiments.store import Store
from khabar.experiments.study import Study, check_enough
from khabar.metrics.rouge import KINDS
from khabar.summaries.tables import column_named
from khabar.train.summarizer_examples import read_examples
from khabar.types import Corpus

_MEASURES = ("precision", "recall", "f1", "accuracy")
_ROUGES = [kind + part for part in ("", "_precision", "_recall") for kind in KINDS]


def bench_summaries(corpus: Corpus, columns: list[str], grid: Grid, store: Store) -> Bench:
    rows = np.sort(np.random.RandomState(grid.seed).permutation(len(corpus))[: grid.size])
    corpus = replace(corpus, articles=corpus.articles[rows], original=corpus.original[rows])
    given = [column_named(corpus, name, "--reference-column").fill_null("") for name in columns]
    study = Study(corpus.articles, pl.select(pl.concat_str(given, separator="\0")).to_series())
    examples, record = read_examples(corpus, columns), run_record(study, grid)
    folds = Folds(examples, record["seeds"], grid.ratio, store.within(study.sha256))
    check_enough(len(folds.references))
    outcomes = [folds.outcome(spec) for spec in [DEFAULT, BASELINE, *expanded(grid.summarizers)]]
    order, skipped = ranked(outcomes, "rouge1"), [outcome for outcome in outcomes if not outcome.runs]
    scores = [*_ROUGES, "words", *_MEASURES, *(f"classifier_{name}" for name in _MEASURES)]
    results = results_table([*order, *skipped], scores)
    tested = [group for fold in folds.held_out for group in fold]
    weights = np.array([1 / len(fold) for fold in folds.held_out for _ in fold])

    def pooled(outcome: Outcome) -> list[Rescorer]:
        return [weighted_mean([score for run in outcome.runs for score in run["rouge1"]], weights)]

    answer, tests = compare(order, "rouge1", pooled, len(tested), "Each run is another fold of the articles")
    answer.append(
        f"{len(order)} methods each kept {folds.length.ratio:.0%} of the words, and were scored on {len(tested):,} "
        f"articles that they did not train on{f', and {len(skipped)} could not run' * bool(skipped)}."
    )
    sections = [
        _ranking(order, results.filter(status="ok")),
        replace(tests, parts=[*tests.parts, Table("runs", "Every run", runs_table(order), folded=True)]),
        extracts.error_section(folds, order, corpus.articles["id"]),
        extracts.training_section(order),
        extracts.corpus_section(examples, any(outcome.settings.get("trained") for outcome in order)),
        skipped_section(skipped),
    ]
    row_of = dict(examples.sentences.table.select("group", "row").rows())
    written: dict[str, Any] = {
        "id": corpus.articles["id"].gather([row_of[group] for group in tested]),
        "reference": [folds.references[group] for group in tested],
    } | {it.method: [text for run in it.runs for text in run["summaries"]] for it in order}
    exports: dict[str, Any] = {"summaries.csv": partial(write_table, pl.DataFrame(written))}
    return Bench(grid.title, answer, results, sections, record | {"ratio": folds.length.ratio}, exports)


def _ranking(order: list[Outcome], results: pl.DataFrame) -> Section:
    by_sentence = results.select("method", *_MEASURES, *(f"classifier_{name}" for name in _MEASURES))
    note = (
        "Methods are ranked by the F-measure of ROUGE-1, with clipped counts and at one length. Each run holds out "
        "another part of the articles. Per sentence, the first four scores are of what the summary took, and the "
        "classifier's are of what it rated above one half, at any length."
    )
    parts: list[Any] = [
        score_bars("ranking", "The mean of the runs, with their standard deviation", order, KINDS),
        Table("ranking", "Every method", results.select("method", "rouge1", "rouge1_sd", *KINDS[1:], "words")),
        Table("rouge", "Precision, recall and F", results.select("method", *_ROUGES), folded=True),
        Table("sentences", "Per sentence, weighted by the size of the two classes", by_sentence, folded=True),
    ]
    return Section("Ranking", note, parts)
