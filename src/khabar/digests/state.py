"""Everything that a digest knows. Its tables and its report are drawn from this alone."""

from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from khabar.analysis.documents import STRAY_SHARE, Analyser, Documents
from khabar.topic_model.model import Model
from khabar.topic_model.result import Topics
from khabar.types import Corpus, Ints

# Versions of the article at `row` that are not shown: those that were replaced, and teasers.
VERSIONS = pl.Schema(
    {
        "row": pl.UInt32(),
        "id": pl.String(),
        "title": pl.String(),
        "text": pl.String(),
        "date": pl.Datetime("us"),
        "source": pl.String(),
        "url": pl.String(),
    }
)


@dataclass(frozen=True)
class Layer:
    """A model, and the digest's ids for its topics. A layer after the first speaks only for some of them."""

    model: Model
    topic_ids: list[int | None]
    first_subtopic: int
    typical_rows: list[list[int]]

    @classmethod
    def of(cls, found: Topics, rows: Ints, topic_ids: list[int | None], first_subtopic: int) -> "Layer":
        """`rows` has the digest's row for each article of `found`."""
        return cls(found.model, topic_ids, first_subtopic, [rows[own].tolist() for own in found.typical_rows])

    @property
    def next_subtopic(self) -> int:
        return self.first_subtopic + len(self.model.subtopics.descriptions)

    def in_digest_terms(self, assignments: pl.DataFrame) -> pl.DataFrame:
        """Topic (null where this layer has no say), subtopic, language, and how sure the model is."""
        log_shares = np.log(np.nan_to_num(assignments["shares"].to_numpy(), nan=1).clip(1e-30))
        return assignments.select(
            topic=pl.Series(self.topic_ids, dtype=pl.Int64).gather(assignments["topic"]),
            subtopic=pl.col("subtopic").cast(pl.Int64) + self.first_subtopic,
            language="language",
            sureness=pl.Series(log_shares.max(axis=1) - log_shares.mean(axis=1), dtype=pl.Float32),
        )


@dataclass(frozen=True)
class Edit:
    """What an editor did to a topic's row in `topics.csv`."""

    name: str | None = None
    merge_into: int | None = None
    hide: bool = False
    notes: dict[str, str] = field(default_factory=dict)  # columns of their own
    written: dict[str, str] = field(default_factory=dict)  # a summary, keywords or phrases in place of khabar's


@dataclass(frozen=True)
class State:
    """`placed` has a row for each article: key, topic, subtopic, language, sureness, story, follows, copy_of and
    typicality, all but the key null where it is unusable. `quotes` has the sentences of each story's summary.
    """

    corpus: Corpus
    placed: pl.DataFrame
    layers: list[Layer]
    quotes: pl.DataFrame
    options: dict  # the TopicOptions that a refit repeats
    timezone: str | None
    edits: dict[int, Edit]
    replaced: list[tuple[str, int]]  # all that format 1 kept of a replaced text: its URL and its key in that format
    next_topic: int
    fitted_rows: int  # how many rows there were when the topics were last found
    has_grown: bool = False
    versions: pl.DataFrame = field(default_factory=VERSIONS.to_frame)
    analysis: Documents | None = None  # of the corpus, where this run has made it; it is never stored

    @property
    def documents(self) -> Documents:
        """`articles` with their analysis. A digest that was loaded makes it only for the slices that are taken."""
        documents = Documents(self.articles) if self.analysis is None else self.analysis.with_articles(self.articles)
        return documents.with_analyser(self.analyser)

    @property
    def analyser(self) -> Analyser:
        """The first model's, with the languages that came later."""
        first = self.layers[0].model.analyser
        later = {code: STRAY_SHARE for layer in self.layers for code in layer.model.analyser.languages}
        return replace(
            first,
            language_shares=first.language_shares
            | {code: share for code, share in later.items() if code not in first.languages},
        )

    @property
    def articles(self) -> pl.DataFrame:
        """The corpus's articles beside their assignments, with the topic that the model gave and a `row` number."""
        return self.corpus.articles.hstack(self.placed).with_row_index("row")

    @property
    def topic_ids(self) -> list[int]:
        return sorted(topic for layer in self.layers for topic in layer.topic_ids if topic is not None)

    def merged(self, topic: int) -> int:
        """The topic that this one is shown under."""
        while (into := self.edits.get(topic, Edit()).merge_into) is not None:
            topic = into
        return topic

    @property
    def hidden(self) -> list[int]:
        asked = {topic for topic, edit in self.edits.items() if edit.hide}
        return [topic for topic in self.topic_ids if topic in asked or self.merged(topic) in asked]


def updated(table: pl.DataFrame, rows: pl.Series, cells: pl.DataFrame, include_nulls: bool = False) -> pl.DataFrame:
    """`table` with `cells` written over those rows. A null cell changes nothing, unless `include_nulls`."""
    place = "\0row"  # the user's columns may have any other name
    changes = cells.with_columns(rows.alias(place))
    return table.with_row_index(place).update(changes, on=place, include_nulls=include_nulls).drop(place)
