"""The commands, as functions."""

from contextlib import AbstractContextManager
from dataclasses import fields
from os import PathLike
from typing import Any, TypeVar

from khabar.corpus.options import ReadOptions
from khabar.corpus.read import read_corpus
from khabar.digests.digest import Digest
from khabar.parallel.hardware import running_on
from khabar.paths import user_path
from khabar.story_model.options import StoryOptions
from khabar.story_model.result import Stories, find_stories
from khabar.topic_model.find import find_topics
from khabar.topic_model.options import TopicOptions
from khabar.topic_model.result import Topics

Options = TypeVar("Options", ReadOptions, StoryOptions, TopicOptions)


def topics(source: Any, topics: int | None = None, *, vectors: Any = None, **options: Any) -> Topics:
    """Group articles by subject.

    `source` is a path, a list of paths, a list of texts, or a pandas or Polars frame. The options are the command's,
    with underscores: `text_column="body"`, `embedder="tfidf"`.
    """
    method = _take(TopicOptions, options, topics=topics)
    with _hardware(options):
        return find_topics(read_corpus(source, ReadOptions.of(options | {"needs_dates": False})), method, vectors)


def stories(source: Any, **options: Any) -> Stories:
    """Group the reports of each event. It takes the same sources as `topics`, and the command's options."""
    method = _take(StoryOptions, options)
    with _hardware(options):
        return find_stories(read_corpus(source, ReadOptions.of(options)), method)


def digest(
    source: Any,
    out: str | PathLike[str] | None = None,
    topics: int | None = None,
    *,
    overwrite: bool = False,
    **options: Any,
) -> Digest:
    """The main job. It takes what `topics` takes, and writes the report and tables to the folder `out` if given."""
    method, folder = _take(TopicOptions, options, topics=topics), None if out is None else user_path(out)
    with _hardware(options):
        return Digest.build(source, method, ReadOptions.of(options), folder, overwrite)


def load(folder: str | PathLike[str]) -> Digest:
    """The digest in a folder, with any edits that were made to its `topics.csv`."""
    return Digest.load(user_path(folder))


def _hardware(options: dict[str, Any]) -> AbstractContextManager[None]:
    return running_on(options.pop("ray", None), options.pop("device", None))


def _take(kind: type[Options], options: dict[str, Any], **given: Any) -> Options:
    return kind(**given, **{field.name: options.pop(field.name) for field in fields(kind) if field.name in options})
