"""Groups of articles in batches that stand alone, so that memory stays bounded and any machine can take one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import polars as pl

from khabar.analysis.documents import Analyser
from khabar.summaries.preparation import prepare
from khabar.summaries.sentences import Sentences, split_groups

Groups = Sequence[Sequence[int]]

BATCH_LETTERS = 500_000  # Ctrl-C waits for the batches that have begun


@dataclass(frozen=True)
class Batch:
    articles: pl.DataFrame
    rows: list[int]  # where each of these articles stands among all
    groups: Groups
    languages: list[str]
    analyser: Analyser

    def __len__(self) -> int:
        return len(self.groups)

    def sentences(self) -> Sentences:
        found = split_groups(self.articles, self.groups, self.languages, self.analyser)
        return replace(found, table=found.table.with_columns(row=pl.Series(self.rows).gather(found.table["row"])))


def group_batches(
    articles: pl.DataFrame, groups: Groups, analyser: Analyser | None = None, most_letters: float | None = None
) -> Iterator[Batch]:
    """Every group in order, up to the last that has words, each kept to its commonest language."""
    prose = articles.select(pl.when(pl.col("text").str.contains(r"\p{L}")).then("text").otherwise("title")).to_series()
    has_words, letters = prose.str.contains(r"\p{L}").to_list(), prose.str.len_chars().to_list()
    if not any(has_words):
        return
    analyser, languages = prepare(articles, prose, analyser)
    waiting, size = [], 0
    for number, group in enumerate(groups, 1):
        rows = [int(row) for row in dict.fromkeys(group) if has_words[row]]
        commonest = Counter(languages[row] for row in rows).most_common(1)
        waiting.append([row for row in rows if languages[row] == commonest[0][0]])
        size += sum(letters[row] for row in waiting[-1])
        if size >= (most_letters or BATCH_LETTERS) or (size and number == len(groups)):
            used = sorted({row for rows in waiting for row in rows})
            place_of = {row: place for place, row in enumerate(used)}
            local = [[place_of[row] for row in rows] for rows in waiting]
            yield Batch(articles[used], used, local, [languages[row] for row in used], analyser)
            waiting, size = [], 0
