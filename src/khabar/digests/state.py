"""Everything that a digest knows. Its tables and its report are drawn from this alone."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from khabar.analysis.cache import AnalysisCache
from khabar.analysis.documents import STRAY_SHARE, Analyser, Documents
from khabar.corpus.shelf import whole_parts
from khabar.digests.decisions import Decisions
from khabar.digests.tuning import TUNING
from khabar.embed.choice import languages_to_embed
from khabar.section_model.options import SectionOptions
from khabar.summaries.quotes import DISPUTES
from khabar.topic_model.edits import Edit, merge_path
from khabar.topic_model.keywords import Description
from khabar.topic_model.model import Model
from khabar.topic_model.options import TopicOptions
from khabar.topic_model.result import Topics
from khabar.types import Corpus, Ints

_VERSION_COLUMNS = ("row", "id", "title", "text", "date", "source", "url")
VERSIONS = pl.Schema(dict.fromkeys(_VERSION_COLUMNS, pl.String) | {"row": pl.UInt32, "date": pl.Datetime("us")})

STORY_COLUMNS = {
    "story": pl.Int64,
    "follows": pl.Int64,
    "copy_of": pl.String,
    "typicality": pl.Float64,
    "headline_score": pl.Float64,
    "affair": pl.Int64,
    "affair_name": pl.String,
}


@dataclass(frozen=True)
class Layer:
    """A topic model within a digest. Topics that `add` finds later come as further layers.

    Attributes:
        model: The fitted model.
        topic_ids: For each of the model's topics, its id in the digest, or None if the digest does not use it.
        first_subtopic: The digest's id for the model's first subtopic.
        typical_rows: For each of the model's topics, the digest's rows of its most typical articles.
    """

    model: Model
    topic_ids: list[int | None]
    first_subtopic: int
    typical_rows: list[list[int]]

    @classmethod
    def of(cls, topics: Topics, rows: Ints, topic_ids: list[int | None], first_subtopic: int) -> "Layer":
        """Make a layer of the topics that were found in those rows of the digest."""
        return cls(topics.model, topic_ids, first_subtopic, [rows[typical].tolist() for typical in topics.typical_rows])

    @classmethod
    def first(cls, topics: Topics, rows: Ints) -> "Layer":
        """Make the layer of a new digest, in which each topic's number is its id."""
        return cls.of(topics, rows, list(range(len(topics.model.descriptions))), first_subtopic=0)

    def in_digest_terms(self, assignments: pl.DataFrame) -> pl.DataFrame:
        """Turn the model's assignments into topic (null where it is not used), subtopic, language, confidence, fit."""
        log_shares = np.log(np.nan_to_num(assignments["shares"].to_numpy(), nan=1).clip(1e-30))
        return assignments.select(
            topic=pl.Series(self.topic_ids, dtype=pl.Int64).gather(assignments["topic"]),
            subtopic=pl.col("subtopic").cast(pl.Int64) + self.first_subtopic,
            language="language",
            confidence=pl.Series(log_shares.max(axis=1) - log_shares.mean(axis=1), dtype=pl.Float32),
            fit="fit",
        )


@dataclass(frozen=True)
class Correction:
    """An entry in the log of an editor's corrections.

    Attributes:
        kind: What sort of correction it is.
        details: What it applies to and what it says, in values that JSON can hold.
        time: When it was made.
        sequence: Its number in the stored log, from 1. It is None until the entry is stored, as a save does.
    """

    kind: str
    details: dict[str, Any]
    time: datetime = field(default_factory=lambda: datetime.now(UTC))
    sequence: int | None = None


@dataclass(frozen=True)
class State:
    """A digest's articles, its results and an editor's changes.

    Attributes:
        corpus: Every row that was read, usable or not.
        assignments: For each row its key, page, topic, subtopic, language, confidence, fit, section and
            `STORY_COLUMNS`. All but the key and the page are null where the row is unusable.
        layers: The topic models, the first one first.
        quotes: The sentences of each story's summary.
        options: The `TopicOptions` that a refit repeats.
        timezone: Where the digest's days end.
        next_topic: The id that a new topic will get. No id is ever used twice.
        fitted_rows: How many rows there were when the topics were last found.
        section_options: The sections to choose from, and the languages to give them in.
        edits: The editor's changes to topics that format 1 stored. The log of corrections starts from these.
        has_grown: Whether articles were added after the first run.
        has_given_topics: Whether the topics are those of a saved model, which only a refit replaces.
        disputes: The sentences in which a story's outlets disagree on a number.
        versions: The versions of the article at `row` that are not shown: those that were replaced, and teasers.
        replaced_texts: All that format 1 kept of a replaced text, which is its URL and its key in that format.
        corrections: The log of the editor's corrections, oldest first.
        is_whole: Whether it has its models' weights and the user's columns, which a `Snapshot`'s lacks.
        analysis: The texts that this run has analysed, which is never stored. A large digest's articles have no `text`
            until this is asked for it.
    """

    corpus: Corpus
    assignments: pl.DataFrame
    layers: list[Layer]
    quotes: pl.DataFrame
    options: dict
    timezone: str | None
    next_topic: int
    fitted_rows: int
    section_options: SectionOptions = field(default_factory=SectionOptions)
    edits: dict[int, Edit] = field(default_factory=dict)
    has_grown: bool = False
    has_given_topics: bool = False
    disputes: pl.DataFrame = field(default_factory=pl.Schema(DISPUTES).to_frame)
    versions: pl.DataFrame = field(default_factory=VERSIONS.to_frame)
    replaced_texts: list[list] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)
    is_whole: bool = True
    analysis: AnalysisCache = field(default_factory=AnalysisCache)

    def documents(self, articles: pl.DataFrame) -> Documents:
        """Give some of the articles with their analysis. Each text is tokenised once, when it is first needed."""
        return self.analysis.documents(articles, self.analyser)

    def documents_in_parts(self, articles: pl.DataFrame) -> Iterator[Documents]:
        """Do the same for any number of articles. If they are on disk and fill several windows, none is kept."""
        if self.analysis.shelf and len(articles) > 2 * TUNING.window_rows:
            return (Documents(part, self.analyser) for part in self.analysis.in_parts(articles))
        return iter([self.documents(articles)])

    def corpus_parts(self) -> Iterator[Corpus]:
        """Go through the corpus in parts that have their texts."""
        return whole_parts(self.corpus, self.analysis.shelf)

    @property
    def analyser(self) -> Analyser:
        """The first model's analyser, with the languages that came later."""
        first = self.layers[0].model.analyser
        codes = [code for layer in self.layers for code in layer.model.analyser.languages]
        later_shares = {code: STRAY_SHARE for code in codes if code not in first.languages}
        return replace(first, language_shares=first.language_shares | later_shares)

    @property
    def articles(self) -> pl.DataFrame:
        """The corpus's articles beside their assignments, with a `row` number. No edit is applied."""
        return self.corpus.articles.hstack(self.assignments).with_row_index("row")

    @property
    def usable(self) -> pl.DataFrame:
        """Those of `articles` that have text to work on."""
        return self.articles.filter(pl.col("reason").is_null())

    @property
    def topic_options(self) -> TopicOptions:
        """The options for finding further topics. A digest that began with the encoder keeps to it."""
        first = self.layers[0].model
        if recipe := first.space.recipe:
            had_encoder = recipe.is_automatic and not recipe.is_light
        else:  # a large corpus drops its encoder once the sample is read
            had_encoder = bool(languages_to_embed(first.analyser.languages, is_short=False))
        return TopicOptions(**self.options, keeps_encoder=had_encoder)

    @property
    def topic_descriptions(self) -> dict[int, Description]:
        """What its model says of each topic, by id."""
        pairs = (pair for layer in self.layers for pair in zip(layer.topic_ids, layer.model.descriptions, strict=True))
        return {topic: description for topic, description in pairs if topic is not None}

    @property
    def topic_names(self) -> dict[int, str]:
        """The name that its model gave to each topic, by id."""
        return {topic: description.name for topic, description in self.topic_descriptions.items()}

    @property
    def next_subtopic(self) -> int:
        return max(layer.first_subtopic + len(layer.model.subtopics.descriptions) for layer in self.layers)

    @cached_property
    def decisions(self) -> Decisions:
        """What the editor's corrections come to."""
        log = [(correction.kind, correction.details) for correction in self.corrections]
        return Decisions.of(log, self.edits, self.topic_names)

    @property
    def hidden(self) -> list[int]:
        """The topics that an editor hid, and those that are merged into one of them."""
        return [topic for topic in self.topic_names if self.edit(topic).hide or self.edit(self.merged(topic)).hide]

    @property
    def edited(self) -> list[int]:
        """The topics that an editor changed, or merged another into."""
        return sorted({*self.decisions.topics, *map(self.merged, self.decisions.topics)})

    def edit(self, topic: int) -> Edit:
        return self.decisions.topics.get(topic, Edit())

    def merged(self, topic: int) -> int:
        """Follow the merges to the topic that this one is shown under."""
        return merge_path(self.decisions.topics, topic)[-1]


def with_cells(table: pl.DataFrame, rows: pl.Series, cells: pl.DataFrame, with_nulls: bool = False) -> pl.DataFrame:
    """Write `cells` over those rows of a table. A null cell changes nothing, unless `with_nulls` is set."""
    index = "\0row"  # the user's columns may have any other name
    changes = cells.with_columns(rows.alias(index))
    return table.with_row_index(index).update(changes, on=index, include_nulls=with_nulls).drop(index)
