"""A digest's state as tables and as an edition, with the editor's corrections applied."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from khabar.corpus.output.write import own_names, with_results
from khabar.corpus.table import BATCH_ROWS
from khabar.digests.corrections.corrected import Corrected
from khabar.digests.corrections.placing import is_hidden
from khabar.digests.state import State
from khabar.editions.edition import BETWEEN_TERMS, Edition, with_name
from khabar.editions.naming import without_unused_terms
from khabar.story_model.table import one_spelling
from khabar.story_model.timing import with_timing
from khabar.topic_model.result import described, reason_under, subtopic_table

_TERMS = pl.List(pl.String)
_WRITTEN = pl.Schema({"topic": pl.Int64(), "summary": pl.String(), "keywords": _TERMS, "phrases": _TERMS})
_NO_LABELS = pl.Series(dtype=pl.Int64)


@dataclass(frozen=True)
class Tables:
    state: State

    @cached_property
    def corrected(self) -> Corrected:
        return Corrected(self.state)

    @cached_property
    def everything(self) -> Edition:
        """All the articles, even hidden ones: the tables are the editor's own, unlike the report."""
        state = self.state
        merged = pl.col("topic").replace({topic: state.merged(topic) for topic in state.topic_names})
        outlets = one_spelling(state.articles["source"])
        articles = self.timed(self.corrected.articles.with_columns(merged, outlets, is_hidden=is_hidden(state)))
        subtopics = self._subtopic_catalogue().with_columns(merged)
        topics = self._topic_catalogue()
        written = self._written()
        sections = state.section_options.catalogue
        return Edition(
            articles,
            sections,
            topics,
            subtopics,
            self.corrected.quotes,
            self.corrected.disputes,
            written,
            state.analyser,
            state.analysis,
            story_edits=state.decisions.stories,
        )

    @cached_property
    def edition(self) -> Edition:
        """What a report may show."""
        shown = self.everything.only(~pl.col("is_hidden"))
        return shown if shown is self.everything else without_unused_terms(shown)

    @cached_property
    def topics(self) -> pl.DataFrame:
        """Every topic, even one that is merged or empty, so that an edit can be undone."""
        catalogue = self.everything.topic_catalogue
        edits = [self.state.edit(topic) for topic in catalogue["topic"]]
        merge_into = pl.Series("merge_into", [edit.merge_into for edit in edits], pl.Int64)
        hide = pl.Series("hide", [edit.hide for edit in edits], pl.Boolean)
        results = self.everything.topics.select("topic", "articles", "share", "stories", "summary", "trend", "typical")
        table = catalogue.select("topic", "name", merge_into, hide, "is_leftovers").join(
            results, on="topic", how="left"
        )
        table = table.join(catalogue.select("topic", "keywords", "phrases"), on="topic")
        table = table.join(self.everything.topics.select("topic", "main_section"), on="topic", how="left")
        table = table.update(self.everything.written, on="topic")
        table = table.with_columns(pl.col("articles", "share", "stories").fill_null(0))
        return table.sort("is_leftovers", "articles", "topic", descending=[False, True, False]).drop("is_leftovers")

    @cached_property
    def articles(self) -> pl.DataFrame:
        return pl.concat(self.article_parts())

    def article_parts(self) -> Iterator[pl.DataFrame]:
        """Give `articles` in parts, each of which fetches its texts only when it is reached."""
        results = self._results()
        names = own_names(self.state.corpus, results.columns)
        parts = zip(self.state.corpus_parts(), results.iter_slices(BATCH_ROWS), strict=True)
        return (with_results(part, some, names) for part, some in parts)

    def _results(self) -> pl.DataFrame:
        edition = self.everything
        topic = with_name("topic", edition.topic_catalogue)
        subtopic = with_name("subtopic", edition.subtopic_catalogue)
        reason = reason_under(self.state.layers[0].model)
        results = edition.articles.select(*topic, *subtopic, "story", "copy_of", "affair", "section", reason)
        hidden = edition.articles.select(
            hidden=pl.col("story").is_in(self.state.decisions.hidden_stories).fill_null(False)
        )
        return results.hstack(hidden) if hidden["hidden"].any() else results

    def timed(self, articles: pl.DataFrame) -> pl.DataFrame:
        """Time the corrected articles. A server does so only for the stories that have changed."""
        return with_timing(articles)

    def _written(self) -> pl.DataFrame:
        """List the editor's own words. Their keywords replace khabar's phrases too, as a report shows both as one."""
        rows = []
        for topic, edit in self.state.decisions.topics.items():
            terms = {name: cell.split(BETWEEN_TERMS) for name, cell in edit.written.items() if name != "summary"}
            phrases = terms.get("phrases", [] if "keywords" in terms else None)
            rows.append((topic, edit.written.get("summary"), terms.get("keywords"), phrases))
        return pl.DataFrame(rows, _WRITTEN, orient="row")

    def _topic_catalogue(self) -> pl.DataFrame:
        parts = []
        for layer in self.state.layers:
            descriptions = layer.model.descriptions
            model_names = [[wording.name for wording in description.wordings] for description in descriptions]
            part = described("topic", descriptions, _NO_LABELS).with_columns(
                topic=pl.Series(layer.topic_ids, dtype=pl.Int64),
                model_names=pl.Series(model_names, dtype=_TERMS),
                is_leftovers=pl.Series([description.is_leftovers for description in descriptions]),
                typical_rows=pl.Series(layer.typical_rows, dtype=pl.List(pl.UInt32)),
            )
            parts.append(part.drop("articles", "share"))
        catalogue = pl.concat(parts).drop_nulls("topic").sort("topic")
        edited_names = pl.Series("name", [self.state.edit(topic).name for topic in catalogue["topic"]], pl.String)
        is_leftovers = catalogue["is_leftovers"] & edited_names.is_null()  # an editor who names them sees a subject
        return catalogue.with_columns(edited_names.fill_null(catalogue["name"]), is_leftovers)

    def _subtopic_catalogue(self) -> pl.DataFrame:
        parts = []
        for layer in self.state.layers:
            part = subtopic_table(layer.model, _NO_LABELS).drop("articles", "share")
            topics = pl.Series("topic", layer.topic_ids, pl.Int64).gather(part["topic"])
            parts.append(part.with_columns(pl.col("subtopic", "theme") + layer.first_subtopic, topics))
        return pl.concat(parts).drop_nulls("topic")
