"""A corpus in, a digest out."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import polars as pl

from khabar import progress
from khabar.corpus.write import write_table
from khabar.digest.folder import ARTICLES, REPORT, TOPICS, replacing_folder
from khabar.report.page import render_report
from khabar.topics.find import find_topics
from khabar.topics.options import TopicOptions
from khabar.topics.result import Topics
from khabar.types import Corpus


@dataclass(frozen=True, repr=False)
class Digest:
    found: Topics

    @property
    def topics(self) -> pl.DataFrame:
        return self.found.topics

    @property
    def subtopics(self) -> pl.DataFrame:
        return self.found.subtopics

    @property
    def articles(self) -> pl.DataFrame:
        return self.found.articles

    def save(self, folder: str | PathLike[str], overwrite: bool = False) -> Path:
        """Write the report and the tables, and return the report's path."""
        with progress.task("Writing the report"), replacing_folder(Path(folder), overwrite) as draft:
            write_table(self.articles, draft / ARTICLES)
            write_table(self.topics.with_columns(pl.col(pl.List(pl.String)).list.join("; ")), draft / TOPICS)
            (draft / REPORT).write_text(render_report(self.found), "utf-8")
        return Path(folder) / REPORT

    def __repr__(self) -> str:
        return f"A digest of {self.found!r}"


def build_digest(corpus: Corpus, options: TopicOptions) -> Digest:
    return Digest(find_topics(corpus, options))
