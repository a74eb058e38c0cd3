"""What all the runs on one set of articles share, and the methods that every other is measured against."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from khabar.embed.encoder.hub_errors import WORDS_ALONE
from khabar.errors import InputError, KhabarError, ModelError
from khabar.experiments.judge import Judge
from khabar.experiments.outcome import BASELINE, DEFAULT, TOLD_COUNT, Outcome
from khabar.experiments.store import Store
from khabar.experiments.study import Study
from khabar.parallel import repeatable_arithmetic
from khabar.topic_model.find import find_topics
from khabar.topic_model.options import MAX_TOPICS, TopicOptions
from khabar.types import Corpus, Ints

Run = dict[str, Any]
REFUSALS = (InputError, ModelError, MemoryError)


def reason_for(error: Exception) -> str:
    if not isinstance(error, KhabarError):
        return "There is too little memory: give a smaller --size."
    return str(error).replace(WORDS_ALONE, "")  # in a bench, --embedder adds a method and replaces none


def timed_run(seed: int | None, group: Callable[[], Ints], judge: Callable[[Ints], Run]) -> Run:
    start, labels = time.perf_counter(), group()
    return {"seed": seed, "seconds": round(time.perf_counter() - start, 3)} | judge(labels)


@dataclass(frozen=True)
class Runner:
    study: Study
    seeds: Sequence[int]
    topics: int | None
    folder: Store

    @cached_property
    def store(self) -> Store:
        study = self.study
        return self.folder.within(study.sha256, study.cleaning and vars(study.cleaning), study.raw_text)

    @cached_property
    def judge(self) -> Judge:
        with repeatable_arithmetic():
            return Judge.of(self.study)

    @cached_property
    def count(self) -> int:
        """The one thing that methods learn of the categories. Without any, it is what khabar's default finds."""
        return self.topics or len(self.study.categories) or max(2, int(self._default(None).mean("clusters") or 2))

    def references(self) -> Iterator[Outcome]:
        yield self._default(None)
        if self.topics or self.study.categories:
            yield self._default(self.count)

        def guess(seed: int) -> Run:
            dealt = np.random.RandomState(seed).randint(self.count, size=len(self.study))
            return self.store.kept(
                [BASELINE, self.count, seed], lambda: timed_run(seed, dealt.copy, self.judge.verdict)
            )

        yield Outcome(BASELINE, {}, [guess(seed) for seed in self.seeds])

    def _default(self, count: int | None) -> Outcome:
        def group() -> Ints:
            corpus = Corpus.of(self.study.articles)
            found = find_topics(corpus, TopicOptions(count and min(count, MAX_TOPICS)))
            return found.assignments["topic"].fill_null(-1).to_numpy().astype(int)

        name = TOLD_COUNT if count else DEFAULT
        try:
            return Outcome(
                name, {}, [self.store.kept([name, count], lambda: timed_run(None, group, self.judge.verdict))]
            )
        except REFUSALS as error:
            return Outcome(name, reason=reason_for(error))
