"""A digest's state as tables, with the editor's names and merges applied."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from khabar.corpus.output.write import with_results
from khabar.digests.state import Edit, State
from khabar.editions.edition import Edition
from khabar.topic_model.result import described, reason_under, subtopic_table

BETWEEN_TERMS = "; "
_WRITTEN = pl.Schema(
    {"topic": pl.Int64(), "summary": pl.String(), "keywords": pl.List(pl.String), "phrases": pl.List(pl.String)}
)
_NO_LABELS = pl.Series(dtype=pl.Int64)


@dataclass(frozen=True)
class Tables:
    state: State

    @cached_property
    def everything(self) -> Edition:
        """Hidden topics too: the tables are the editor's own, unlike the report."""
        state = self.state
        merged = pl.col("topic").replace({topic: state.merged(topic) for topic in state.topic_ids})
        articles = state.articles.with_columns(merged, is_hidden=pl.col("topic").is_in(state.hidden).fill_null(False))
        catalogue = self.catalogue.with_columns(self._edited("name", pl.String).fill_null(self.catalogue["name"]))
        finer = self._subtopic_catalogue().with_columns(merged)
        return Edition(articles, catalogue, finer, state.quotes, state.analyser, self._written)

    @cached_property
    def edition(self) -> Edition:
        return self.everything.only(~pl.col("is_hidden"))

    @cached_property
    def catalogue(self) -> pl.DataFrame:
        """Each topic as the method found it."""
        parts = [
            described("topic", layer.model.descriptions, _NO_LABELS).with_columns(
                topic=pl.Series(layer.topic_ids, dtype=pl.Int64),
                wordings=pl.Series(
                    [[vars(w) for w in found.wordings] for found in layer.model.descriptions], dtype=Edition.WORDINGS
                ),
                typical_rows=pl.Series(layer.typical_rows, dtype=pl.List(pl.UInt32)),
            )
            for layer in self.state.layers
        ]
        return pl.concat(parts).drop("articles", "share").drop_nulls("topic").sort("topic")

    @cached_property
    def topics(self) -> pl.DataFrame:
        """Merged and empty topics are listed too, so that an edit can be undone."""
        edits = self.catalogue.select(
            "topic",
            self._edited("name", pl.String).fill_null(self.catalogue["name"]),
            self._edited("merge_into", pl.Int64),
            self._edited("hide", pl.Boolean),
        )
        listed = edits.join(
            self.everything.topics.drop("name", "wordings", "typical_rows", "keywords", "phrases"),
            on="topic",
            how="left",
        )
        listed = listed.join(self.catalogue.select("topic", "keywords", "phrases"), on="topic")
        listed = listed.update(self._written, on="topic")
        return listed.with_columns(pl.col("articles", "share", "stories").fill_null(0)).sort(
            "articles", "topic", descending=[True, False]
        )

    @cached_property
    def articles(self) -> pl.DataFrame:
        articles, names = self.everything.articles, self.everything.topic_catalogue
        finer = self.everything.subtopic_catalogue
        results = articles.select(
            "topic",
            pl.col("topic").replace_strict(names["topic"], names["name"], default=None).alias("topic_name"),
            "subtopic",
            pl.col("subtopic").replace_strict(finer["subtopic"], finer["name"], default=None).alias("subtopic_name"),
            "story",
            "copy_of",
            reason_under(self.state.layers[0].model),
        )
        return with_results(self.state.corpus, results)

    @cached_property
    def _written(self) -> pl.DataFrame:
        """An editor's keywords take the place of khabar's phrases too, as a report shows both in one list."""
        rows = []
        for topic, edit in self.state.edits.items():
            terms = {name: cell.split(BETWEEN_TERMS) for name, cell in edit.written.items() if name != "summary"}
            phrases = terms.get("phrases", [] if "keywords" in terms else None)
            rows.append((topic, edit.written.get("summary"), terms.get("keywords"), phrases))
        return pl.DataFrame(rows, _WRITTEN, orient="row")

    def _edited(self, field: str, kind: type[pl.DataType]) -> pl.Series:
        edits = (self.state.edits.get(topic, Edit()) for topic in self.catalogue["topic"])
        return pl.Series(field, [getattr(edit, field) for edit in edits], kind)

    def _subtopic_catalogue(self) -> pl.DataFrame:
        parts = []
        for layer in self.state.layers:
            own = subtopic_table(layer.model, _NO_LABELS).drop("articles", "share")
            topics = pl.Series("topic", layer.topic_ids, pl.Int64).gather(own["topic"])
            parts.append(own.with_columns(pl.col("subtopic", "theme") + layer.first_subtopic, topics))
        return pl.concat(parts).drop_nulls("topic")
