"""Runs summarisers on folds of the articles. All get the same length, and are scored on the same held-out articles."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import polars as pl

from khabar.experiments.outcome import BASELINE, DEFAULT, Outcome
from khabar.experiments.runner import REFUSALS, Run, reason_for
from khabar.experiments.store import Store
from khabar.metrics.rouge import rouge, rouge_words
from khabar.parallel import repeatable_arithmetic, thread_map
from khabar.progress import log, task
from khabar.specs import Spec
from khabar.summaries.groups import Summary, summarise_sentences
from khabar.summaries.methods import find_method
from khabar.summaries.options import DEFAULT_METHOD, LEARNERS, RANKINGS, SCORERS, Length
from khabar.summaries.selection import Scores
from khabar.text.cleaning_options import check_names
from khabar.train.summarizer import fit_summarizer, sentence_measures
from khabar.train.summarizer_examples import Examples

Summarise = Callable[[int], tuple[dict[int, Summary], Run]]  # from a fold, the summaries and what training found
FEWEST_FOLDS = 5  # so that each run trains on 80% of the articles


def parse_summarizer(spec: str) -> tuple[str, str | None]:
    """The method, and the ranking that chooses a learner's features."""
    parsed = Spec.parse(spec)
    check_names([spec.partition("?")[0]], [DEFAULT_METHOD, *SCORERS, *LEARNERS], "A summarizer")
    options = {f"{name}={value}" for name, value in parsed.options.items()}
    known = [f"ranking={name}" for name in RANKINGS] if parsed.name in LEARNERS else ["no options"]
    check_names(options, known, f"An option of {parsed.name}")
    return parsed.name, parsed.options.get("ranking")


@dataclass(frozen=True)
class Folds:
    examples: Examples
    seeds: list[int]
    ratio: float | None
    store: Store

    @cached_property
    def references(self) -> dict[int, str]:
        """Of several raters' extracts, the sentences that at least two chose."""
        texts, labels, groups = (
            self.examples.sentences.table["text"],
            self.examples.labels,
            self.examples.sentences.groups,
        )
        agreed = {int(group): " ".join(texts.filter(labels & (groups == group))) for group in np.unique(groups)}
        given = self.examples.references
        return {group: text if len(given[group]) > 1 and text else given[group][0] for group, text in agreed.items()}

    @cached_property
    def length(self) -> Length:
        """The one thing that an untrained method learns of the references: their median share of the text."""
        sentences = self.examples.sentences
        words = np.bincount(sentences.groups, sentences.words.lengths)[list(self.references)].clip(1)
        shares = [len(found) for found in rouge_words(list(self.references.values()))] / words
        return Length(self.ratio or round(float(np.median(shares).clip(0.01, 1)), 2))

    @cached_property
    def held_out(self) -> list[list[int]]:
        shuffled = np.random.RandomState(self.seeds[0]).permutation(list(self.references))
        parts = np.array_split(shuffled, min(len(shuffled), max(FEWEST_FOLDS, len(self.seeds))))
        return [sorted(part.tolist()) for part in parts[: len(self.seeds)]]

    def outcome(self, spec: str) -> Outcome:
        name, ranking = (DEFAULT_METHOD, None) if spec in (DEFAULT, BASELINE) else parse_summarizer(spec)
        untrained = cache(partial(self._untrained, spec, name))
        summarise: Summarise = (
            partial(self._trained, name, ranking) if name in LEARNERS else lambda fold: (untrained(), {})
        )

        def run(fold: int) -> Run:
            key = [spec, self.seeds[fold], self.held_out[fold], self.length.ratio]
            return self.store.kept(key, partial(self._run, fold, summarise))

        # PyTorch has one seed for all threads.
        each: Any = thread_map if LEARNERS.get(name, "network") != "network" else map
        try:
            with repeatable_arithmetic(), task(f"Summarising with {spec}"):
                runs = list(each(run, range(len(self.held_out))))
        except REFUSALS as error:
            log.warning(f"Skipped {spec}: {reason_for(error)}")
            return Outcome(spec, reason=reason_for(error))
        return Outcome(spec, {} if spec in (DEFAULT, BASELINE) else {"trained": name in LEARNERS}, runs)

    def _untrained(self, spec: str, name: str) -> dict[int, Summary]:
        sentences = self.examples.sentences
        lots = Scores(np.random.RandomState(self.seeds[0]).random(len(sentences)))
        worth = lots if spec == BASELINE else find_method(name)(sentences, self.length)
        return summarise_sentences(sentences, worth, self.length)

    def _trained(self, name: str, ranking: str | None, fold: int) -> tuple[dict[int, Summary], Run]:
        examples, groups = self.examples, self.examples.sentences.groups
        tested = np.isin(groups, self.held_out[fold])
        fit = fit_summarizer(examples, name, ranking, self.seeds[fold], among=~tested)
        chances = fit.model.score_features(examples.features, groups)
        measures = sentence_measures(examples.labels[tested], chances[tested] > 0.5)
        scores = {f"classifier_{measure}": value for measure, value in measures.items()}
        about = {"scores": scores, "losses": fit.losses, "settings": fit.settings}
        return summarise_sentences(examples.sentences, Scores(chances), self.length), about

    def _run(self, fold: int, summarise: Summarise) -> Run:
        start, groups, table = time.perf_counter(), self.held_out[fold], self.examples.sentences.table
        summaries, about = summarise(fold)
        seconds, texts = round(time.perf_counter() - start, 3), [str(summaries[group]) for group in groups]
        quoted = {quote[:3] for group in groups for quote in summaries[group].sentences}
        chosen = np.array([place in quoted for place in table.select("row", "field", "start").rows()])
        tested = np.isin(self.examples.sentences.groups, groups)
        found = rouge(texts, [self.references[group] for group in groups])
        found = found.with_columns(words=pl.Series([len(words) for words in rouge_words(texts)]))
        scores = found.mean().row(0, named=True) | sentence_measures(self.examples.labels[tested], chosen[tested])
        each = {"rouge1": found["rouge1"].to_list(), "summaries": texts, "chosen": np.flatnonzero(chosen).tolist()}
        return about | each | {"seed": self.seeds[fold], "seconds": seconds, "scores": scores | about.get("scores", {})}
